import { effect, type ReadonlySignal, untracked } from "@preact/signals-core";
import { panAtEdges } from "../canvas/edge-pan";
import { bindInput, pointerOf } from "../canvas/input";
import type { Room } from "../canvas/room";
import { mountLayers } from "../canvas/surface";
import { type Pointer, Tool } from "../canvas/tool";
import { contains, grow } from "../model/vec";
import type { Name } from "../protocol/generated";
import { askMenuAt } from "./asking";
import { Editor } from "./editor";
import { gestureLayer } from "./gesture-layer";
import { STONE } from "./layout";
import { presenceLayer } from "./presence-layer";
import { selectionLayer } from "./selection-layer";
import { Carrying } from "./states/carrying";
import { Resting } from "./states/resting";
import { weaveLayers } from "./weave-layers";

/** The loom on the screen: an editor, its tool and its layers. */
export class Loom {
  readonly editor: Editor;
  readonly tool: Tool;
  host: HTMLElement | undefined;
  /** Whether this page's player has put a hand to the design on show. */
  private isTouched = false;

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
    const layers = [
      ...weaveLayers(editor, room.breakpoints),
      selectionLayer(editor),
      gestureLayer(editor),
      presenceLayer(editor),
    ];
    this.host = host;
    const listening = new AbortController();
    const touch = (): void => {
      this.isTouched = true;
    };
    for (const type of ["pointerdown", "keydown"]) {
      host.addEventListener(type, touch, { capture: true, signal: listening.signal });
    }
    const stops = [
      () => listening.abort(),
      mountLayers(host, camera, layers),
      bindInput(host, camera, this.tool, {
        scrolls: true,
        held: ({ world }) => askMenuAt(editor, world, editor.hitAt(world, true)),
      }),
      panAtEdges(host, camera, this.tool),
      // The loom may move or change under a pointer that is still.
      effect(() => {
        void [camera.pose.value, editor.settled.value];
        untracked(() => this.aimAgain());
      }),
      effect(() => {
        if (!room.place.value.level) return;
        untracked(() => {
          this.tool.cancel();
          // Words that are being typed are not thrown away.
          const asked = editor.prompt.value?.type;
          if (asked !== "note" && asked !== "label") editor.prompt.value = undefined;
          this.isTouched = false;
          editor.select();
          editor.fit();
        });
      }),
      // A spectator's view keeps up with the design. An editor's never moves under their hand, and
      // until they join in, only when friends weave out of sight.
      effect(() => {
        const { stones } = editor.settled.value;
        if (stones.size === 0 || camera.size.value.x === 0 || camera.steered) return;
        const mayEdit = room.mayEdit.value;
        untracked(() => {
          const view = grow(camera.visible, -STONE / 2);
          const isHidden = (): boolean => [...stones.values()].some((it) => !contains(view, it));
          if (!mayEdit || (!this.isTouched && isHidden())) editor.fit();
        });
      }),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }

  /** Gives up one thing at a time: a gesture, a prompt, a mode, and then the selection. */
  letGo(): void {
    const { prompt, mode } = this.editor;
    if (!(this.tool.state instanceof Resting)) this.tool.cancel();
    else if (prompt.value) prompt.value = undefined;
    else if (mode.value) mode.value = undefined;
    else this.editor.select();
  }

  holdSpace(spaceBar: Editor["spaceBar"]): void {
    this.editor.spaceBar = spaceBar;
    if (this.host) this.host.style.cursor = this.tool.state.cursor ?? "";
  }

  private aimAgain(): void {
    const { tool, editor } = this;
    const isHovering = tool.state instanceof Resting && editor.pointer.value;
    if (!tool.last || !(tool.state.roams || isHovering)) return;
    tool.handle("move", { ...tool.last, world: editor.camera.toWorld(tool.last.screen) });
  }

  pointer(event: MouseEvent): Pointer | undefined {
    return this.host && pointerOf(this.host, this.editor.camera, event);
  }

  /** Takes over a press that began on the palette. */
  carry(kind: Name, press: PointerEvent): void {
    const start = this.pointer(press);
    if (!start) return;
    this.isTouched = true;
    this.tool.enter(new Carrying(this.editor, kind, start));
    const gesture = new AbortController();
    const follow = (event: PointerEvent): void => {
      const pointer = this.pointer(event);
      if (!pointer || event.pointerId !== press.pointerId) return;
      if (event.type === "pointercancel") this.tool.cancel();
      else this.tool.handle(event.type === "pointerup" ? "up" : "move", pointer);
      if (event.type === "pointerup") this.host?.focus({ preventScroll: true });
      if (event.type === "pointermove") return;
      gesture.abort();
      this.tool.away();
    };
    for (const type of ["pointermove", "pointerup", "pointercancel"] as const) {
      addEventListener(type, follow, { signal: gesture.signal });
    }
  }
}
