import { computed, effect, signal, untracked } from "@preact/signals-core";
import { Camera } from "../canvas/camera";
import { bindInput } from "../canvas/input";
import type { Room } from "../canvas/room";
import { mountLayers } from "../canvas/surface";
import { Tool } from "../canvas/tool";
import { mapBounds } from "../model/hex";
import type { Cell } from "../protocol/generated";
import { actorLayer } from "./actor-layer";
import { EffectLayer } from "./effect-layer";
import { Looking } from "./looking";
import { terrainLayer } from "./terrain-layer";

/** The map on the screen. */
export class MapView {
  readonly camera = new Camera(0.008, 2);
  readonly hover = signal<Cell | undefined>(undefined);
  host: HTMLElement | undefined;

  constructor(private readonly room: Room) {}

  fit(): void {
    const terrain = this.room.stage.scene.value?.content.terrain;
    if (terrain) this.camera.fit(mapBounds(terrain.width, terrain.height), 12, 0.9);
  }

  /** Returns the function that takes it down. */
  mount(host: HTMLElement): () => void {
    const { room, camera } = this;
    const effects = new EffectLayer(room, this.hover);
    const content = computed(() => room.stage.scene.value?.content);
    let level: string | undefined;
    this.host = host;
    const stops = [
      mountLayers(host, camera, [terrainLayer(room), actorLayer(room), effects]),
      bindInput(host, camera, new Tool(() => new Looking(room, camera, this.hover))),
      room.stage.events.listen((event) => effects.show(event)),
      // The map stays fitted to its pane and its file, until someone steers.
      effect(() => {
        const arrived = level !== content.value?.level;
        level = content.value?.level;
        if (camera.size.value.x > 0 && (arrived || !camera.steered)) untracked(() => this.fit());
      }),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }
}
