import { effect, type ReadonlySignal, untracked } from "@preact/signals-core";
import { bindInput, pointerOf } from "../canvas/input";
import type { Room } from "../canvas/room";
import { mountLayers } from "../canvas/surface";
import { type Pointer, Tool } from "../canvas/tool";
import type { Name } from "../protocol/generated";
import { Editor } from "./editor";
import { gestureLayer } from "./gesture-layer";
import { Carrying } from "./states/carrying";
import { Resting } from "./states/resting";
import { weaveLayers } from "./weave-layers";

/** The loom on the screen: an editor, its tool and its layers. */
export class Loom {
  readonly editor: Editor;
  readonly tool: Tool;
  host: HTMLElement | undefined;

  constructor(
    private readonly room: Room,
    ownWisp: ReadonlySignal<number | undefined>,
  ) {
    this.editor = new Editor(room, ownWisp);
    this.tool = new Tool(() => new Resting(this.editor));
  }

  /** Returns the function that takes it down. */
  mount(host: HTMLElement): () => void {
    const { editor, room } = this;
    const { camera } = editor;
    const layers = [...weaveLayers(editor, room.breakpoints), gestureLayer(editor)];
    this.host = host;
    const stops = [
      mountLayers(host, camera, layers),
      bindInput(host, camera, this.tool),
      effect(() => {
        if (!room.level.value) return;
        untracked(() => {
          this.tool.cancel();
          editor.select();
          editor.fit();
        });
      }),
      // A spectator's view keeps up with the design. An editor's never moves under their hand.
      effect(() => {
        const inView = editor.layout.value.stones.size > 0 && camera.size.value.x > 0;
        if (inView && !room.mayEdit.value && !camera.steered) untracked(() => editor.fit());
      }),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }

  /** Gives up the gesture under way, or without one, the selection. */
  letGo(): void {
    if (this.tool.state instanceof Resting) this.editor.select();
    else this.tool.cancel();
  }

  pointer(event: MouseEvent): Pointer | undefined {
    return this.host && pointerOf(this.host, this.editor.camera, event);
  }

  /** Takes over a press that began on the palette. */
  carry(kind: Name, press: PointerEvent): void {
    const start = this.pointer(press);
    if (!start) return;
    this.tool.enter(new Carrying(this.editor, kind, start));
    const gesture = new AbortController();
    const follow = (event: PointerEvent): void => {
      const pointer = this.pointer(event);
      if (!pointer || event.pointerId !== press.pointerId) return;
      if (event.type === "pointercancel") this.tool.cancel();
      else this.tool.handle(event.type === "pointerup" ? "up" : "move", pointer);
      if (event.type === "pointerup") this.host?.focus({ preventScroll: true });
      if (event.type !== "pointermove") gesture.abort();
    };
    for (const type of ["pointermove", "pointerup", "pointercancel"] as const) {
      addEventListener(type, follow, { signal: gesture.signal });
    }
  }
}
