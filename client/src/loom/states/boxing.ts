import type { Pointer, State } from "../../canvas/tool";
import { boxAround, overlaps, type Vec } from "../../model/vec";
import type { Editor } from "../editor";
import { stonesIn } from "../hit";

/** Selects the stones and notes that a box touches. Given up, it leaves the selection as it was. */
export class Boxing implements State {
  readonly cursor = "crosshair";
  readonly roams = true;
  private readonly before: readonly ReadonlySet<string>[];
  private isDone = false;

  constructor(
    private readonly editor: Editor,
    private readonly start: Vec,
    private readonly adds: boolean,
  ) {
    this.before = [editor.runes.value, editor.threads.value, editor.notes.value];
  }

  move({ world }: Pointer): undefined {
    const { editor } = this;
    const [layout, box] = [editor.settled.value, boxAround([this.start, world])];
    const notes = layout.resting.notes.filter((note) => overlaps(note.box, box));
    const inside = [stonesIn(layout, box), [], notes];
    for (const [index, chosen] of [editor.runes, editor.threads, editor.notes].entries()) {
      const ids = new Set(this.adds ? this.before[index] : []);
      for (const { id } of inside[index] ?? []) ids.add(id);
      const was = chosen.value;
      if (ids.size !== was.size || [...ids].some((id) => !was.has(id))) chosen.value = ids;
    }
    editor.sketch.value = { type: "box", box };
  }

  up(): undefined {
    this.isDone = true;
    this.editor.mode.value = undefined;
  }

  leave(): void {
    if (!this.isDone) this.editor.select(...this.before);
    this.editor.sketch.value = undefined;
  }
}
