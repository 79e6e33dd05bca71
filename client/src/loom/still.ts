import { computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals-core";
import { Camera } from "../canvas/camera";
import { bindInput } from "../canvas/input";
import type { Content } from "../canvas/media";
import { Panning } from "../canvas/panning";
import { mountLayers } from "../canvas/surface";
import { Tool } from "../canvas/tool";
import type { Draft } from "../model/draft";
import { boxAround, grow } from "../model/vec";
import { layOut, STONE } from "./layout";
import type { Weave } from "./weave";
import { weaveLayers } from "./weave-layers";

/** A design that is not running, to pan and zoom over. */
export class StillLoom implements Weave {
  readonly layout = computed(() => layOut(this.draft, this.content.value?.kinds));
  readonly scene = signal(undefined);
  readonly flaws = signal(new Map());
  readonly wisps = signal(1);
  readonly chosenStrands = signal([]);

  constructor(
    private readonly draft: Draft,
    readonly content: ReadonlySignal<Content | undefined>,
  ) {}

  /** Returns the function that takes it down. */
  mount(host: HTMLElement): () => void {
    const camera = new Camera(0.02, 2.5);
    const tool = new Tool(() => ({ down: (pointer) => new Panning(camera, pointer) }));
    const stops = [
      mountLayers(host, camera, weaveLayers(this)),
      bindInput(host, camera, tool),
      effect(() => {
        const { stones } = this.layout.value;
        if (camera.size.value.x === 0 || stones.size === 0 || camera.steered) return;
        untracked(() => camera.fit(grow(boxAround(stones.values()), STONE * 1.25), 24, 1));
      }),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }
}
