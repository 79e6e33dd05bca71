import type { Pointer, State } from "../../canvas/tool";
import type { Draft } from "../../model/draft";
import type { Vec } from "../../model/vec";
import type { Op, Point } from "../../protocol/generated";
import { opsToMove, opsToSplice, strandUnder } from "../commands";
import type { Editor } from "../editor";
import { type Stone, snap, stoneOf } from "../layout";
import { Copying } from "./copying";

/** How far a drag has come, on the grid. Shift keeps it level or upright. */
export function travel(start: Vec, { world, shift }: Pointer): Vec {
  const [x, y] = [snap(world.x - start.x), snap(world.y - start.y)];
  if (!shift) return { x, y };
  return Math.abs(x) >= Math.abs(y) ? { x, y: 0 } : { x: 0, y };
}

/** Takes back the moves that friends have made since `before`, so that nothing jumps in the hand. */
function pinned(before: Draft, runes: Iterable<string>, notes: Iterable<string>) {
  type Placed = ReadonlyMap<string, { at: Point }>;
  const back = (op: "move-rune" | "move-note", ids: Iterable<string>, was: Placed, is: Placed) =>
    [...ids].flatMap((id): Op[] => {
      const [at, now] = [was.get(id)?.at, is.get(id)?.at];
      return at && now && (at[0] !== now[0] || at[1] !== now[1]) ? [{ op, id, at }] : [];
    });
  return (draft: Draft): Op[] => [
    ...back("move-rune", runes, before.runes, draft.runes),
    ...back("move-note", notes, before.notes, draft.notes),
  ];
}

/** Carries the selection. The design changes only when it is let go, in one edit. */
export class Dragging implements State {
  readonly cursor = "grabbing";
  readonly roams = true;
  private by: Vec = { x: 0, y: 0 };
  /** A lone rune without threads may be dropped into one. */
  private isLoose = false;

  constructor(
    private readonly editor: Editor,
    private readonly start: Vec,
  ) {}

  enter(): void {
    const { editor } = this;
    const [draft, id] = [editor.room.draft.value, editor.onlyStone.value?.id];
    const threads = [...draft.threads.values()];
    this.isLoose = id !== undefined && !threads.some(({ from, to }) => from === id || to === id);
    editor.pretence.value = pinned(draft, editor.runes.value, editor.notes.value);
  }

  move(pointer: Pointer): State | undefined {
    const { editor } = this;
    if (pointer.alt) return new Copying(editor, this.start);
    const by = travel(this.start, pointer);
    if (by.x !== this.by.x || by.y !== this.by.y) {
      this.by = by;
      editor.shift.value = { ...by, runes: editor.runes.value, notes: editor.notes.value };
    }
    const stone = pointer.mod ? undefined : this.looseStone();
    const splits = stone && strandUnder(editor, stone);
    editor.sketch.value = stone && splits && { type: "splice", stone, splits };
    return undefined;
  }

  up(): undefined {
    const { editor, by } = this;
    if (by.x === 0 && by.y === 0) return;
    const [ops, sketch] = [opsToMove(editor, by), editor.sketch.value];
    if (sketch?.type === "splice")
      ops.push(...opsToSplice(editor, sketch.stone, sketch.splits.thread));
    editor.room.edit(ops);
  }

  leave(): void {
    const { shift, sketch, pretence } = this.editor;
    for (const shown of [shift, sketch, pretence]) shown.value = undefined;
  }

  private looseStone(): Stone | undefined {
    const stone = this.isLoose ? this.editor.onlyStone.value : undefined;
    if (!stone) return undefined;
    return stoneOf(stone.id, stone.rune, stone.kind, {
      x: stone.x + this.by.x,
      y: stone.y + this.by.y,
    });
  }
}
