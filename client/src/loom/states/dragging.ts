import type { Pointer, State } from "../../canvas/tool";
import type { Vec } from "../../model/vec";
import type { Editor } from "../editor";
import { snap } from "../layout";

/** Carries the selection. The design changes only when it is let go, in one edit. */
export class Dragging implements State {
  readonly cursor = "grabbing";
  private by: Vec = { x: 0, y: 0 };

  constructor(
    private readonly editor: Editor,
    private readonly start: Vec,
  ) {}

  move({ world }: Pointer): undefined {
    const by = { x: snap(world.x - this.start.x), y: snap(world.y - this.start.y) };
    if (by.x === this.by.x && by.y === this.by.y) return;
    this.by = by;
    this.editor.shift.value = { ...by, runes: this.editor.runes.value };
  }

  up(): undefined {
    this.editor.moveSelection(this.by);
  }

  leave(): void {
    this.editor.shift.value = undefined;
  }
}
