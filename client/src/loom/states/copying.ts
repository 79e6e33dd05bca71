import type { Pointer, State } from "../../canvas/tool";
import { opsToLay } from "../../model/fragment";
import type { Vec } from "../../model/vec";
import type { Op } from "../../protocol/generated";
import { chosenFragment, opsToMove } from "../commands";
import { type Editor, idsAdded } from "../editor";
import { Dragging, travel } from "./dragging";

/** With Alt held, a drag carries a copy, which is only a pretence until it is let go. */
export class Copying implements State {
  readonly cursor = "copy";
  readonly roams = true;
  private readonly copy: readonly Op[];
  /** The selection to go back to, unless the copy is laid. */
  private originals: readonly ReadonlySet<string>[] | undefined;
  private by: Vec = { x: 0, y: 0 };

  constructor(
    private readonly editor: Editor,
    private readonly start: Vec,
  ) {
    this.copy = opsToLay(chosenFragment(editor));
    this.originals = [editor.runes.value, editor.threads.value, editor.notes.value];
  }

  enter(): void {
    const { editor, copy } = this;
    editor.pretence.value = () => copy;
    editor.select(idsAdded(copy, "add-rune"), [], idsAdded(copy, "add-note"));
  }

  move(pointer: Pointer): State | undefined {
    const { editor } = this;
    if (!pointer.alt) return new Dragging(editor, this.start);
    const by = travel(this.start, pointer);
    if (by.x === this.by.x && by.y === this.by.y) return undefined;
    this.by = by;
    editor.shift.value = { ...by, runes: editor.runes.value, notes: editor.notes.value };
    return undefined;
  }

  up(): undefined {
    const { editor, by } = this;
    if (by.x === 0 && by.y === 0) return;
    editor.room.edit([...this.copy, ...opsToMove(editor, by)]);
    this.originals = undefined;
  }

  leave(): void {
    const { editor, originals } = this;
    editor.shift.value = undefined;
    editor.pretence.value = undefined;
    if (originals) editor.select(...originals);
  }
}
