import { DRAG_THRESHOLD, type Pointer, type State } from "../../canvas/tool";
import type { ThreadKey } from "../../model/draft";
import { boxAround, distance, overlaps } from "../../model/vec";
import type { RuneId } from "../../protocol/generated";
import type { Editor } from "../editor";
import { boundsOf } from "../hit";

/** Adds the stones in a box to the selection. A click on a thread adds or removes that. */
export class Boxing implements State {
  readonly cursor = "crosshair";
  private readonly before: ReadonlySet<RuneId>;

  constructor(
    private readonly editor: Editor,
    private readonly start: Pointer,
    private readonly thread: ThreadKey | undefined,
  ) {
    this.before = editor.runes.value;
  }

  move({ world }: Pointer): undefined {
    const { editor } = this;
    const box = boxAround([this.start.world, world]);
    const stones = [...editor.layout.value.stones.values()];
    const inside = stones.filter((stone) => overlaps(box, boundsOf(stone))).map(({ id }) => id);
    editor.sketch.value = { type: "box", box };
    editor.select([...this.before, ...inside], editor.threads.value);
  }

  up({ screen }: Pointer): undefined {
    if (!this.thread || distance(screen, this.start.screen) >= DRAG_THRESHOLD) return;
    const threads = new Set(this.editor.threads.value);
    if (!threads.delete(this.thread)) threads.add(this.thread);
    this.editor.select(this.before, threads);
  }

  leave(): void {
    this.editor.sketch.value = undefined;
  }
}
