import { DRAG_THRESHOLD, type Pointer, type State } from "../../canvas/tool";
import { contains, distance } from "../../model/vec";
import type { Name } from "../../protocol/generated";
import type { Editor } from "../editor";
import { snap } from "../layout";

/** Brings a new rune from the palette. A mere click puts it wherever there is room. */
export class Carrying implements State {
  private moved = false;

  constructor(
    private readonly editor: Editor,
    private readonly kind: Name,
    private readonly start: Pointer,
  ) {}

  move({ screen, world }: Pointer): undefined {
    this.moved ||= distance(screen, this.start.screen) >= 2 * DRAG_THRESHOLD;
    const at = { x: snap(world.x), y: snap(world.y) };
    this.editor.sketch.value = { type: "stone", kind: this.kind, at };
  }

  up({ world }: Pointer): undefined {
    if (!this.moved) this.editor.place(this.kind);
    else if (contains(this.editor.camera.visible, world)) this.editor.place(this.kind, world);
  }

  leave(): void {
    this.editor.sketch.value = undefined;
  }
}
