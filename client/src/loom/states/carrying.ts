import { type Pointer, type State, strayed } from "../../canvas/tool";
import { contains } from "../../model/vec";
import type { Name } from "../../protocol/generated";
import { newStone, place, strandUnder } from "../commands";
import type { Editor } from "../editor";
import type { Strand } from "../layout";

/** Brings a new rune from the palette. A mere click puts it wherever there is room. */
export class Carrying implements State {
  private moved = false;
  private splits: Strand | undefined;

  constructor(
    private readonly editor: Editor,
    private readonly kind: Name,
    private readonly start: Pointer,
  ) {}

  move(pointer: Pointer): undefined {
    const { editor, kind } = this;
    // A hand that clicks in passing slips as far as a finger does.
    this.moved ||= strayed({ ...this.start, touch: true }, pointer);
    const stone = newStone(editor, kind, pointer.world, "");
    this.splits = pointer.mod ? undefined : strandUnder(editor, stone);
    editor.sketch.value = { type: "stone", kind, at: stone, splits: this.splits };
  }

  up({ world }: Pointer): undefined {
    const { editor, kind } = this;
    if (!this.moved) place(editor, kind);
    else if (contains(editor.camera.visible, world)) {
      place(editor, kind, world, { replaces: this.splits?.thread });
    }
  }

  leave(): void {
    this.editor.sketch.value = undefined;
  }
}
