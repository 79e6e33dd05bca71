import { Marks } from "../model/marks";
import { isChange, type Write } from "../model/writes";
import type { Pending } from "./replica";

export const MAX_GESTURES = 200;
/** In both stacks together. The newest gesture stays, however large. */
const MAX_WRITES = 200_000;
const MAX_PARTS = 2_000;
const MAX_MARKS = 100_000;

export type Direction = "undo" | "redo";

/** One edit of a gesture. */
interface Part {
  /** Until it lands, its writes are a prediction, and nobody has written after it. */
  pending: Pending | undefined;
  changes: readonly Write[];
  /** The stacks' clock when it landed. */
  landed: number;
  /** How many of its changes were dropped for someone else's. */
  lost: number;
}

export interface Gesture {
  /** Those that may still be taken back, oldest first. */
  readonly changes: readonly Write[];
  /** Someone else has written over others. */
  readonly isPartial: boolean;
  readonly pending: readonly Pending[];
}

/** One person's undo and redo for one design of one level. */
export class Stacks {
  private readonly stacks: Record<Direction, Part[][]> = { undo: [], redo: [] };
  private readonly awaited = new WeakMap<Pending, Part>();
  private clock = 0;
  /** When someone else last wrote each property. */
  private written = new Marks();
  private merge: string | undefined;

  has(direction: Direction): boolean {
    return this.stacks[direction].length > 0;
  }

  /** Notes a fresh edit: a pending one, or the writes of one that has landed. */
  record(edit: Pending | readonly Write[], merge?: string): void {
    const last = merge !== undefined && merge === this.merge ? this.stacks.undo.at(-1) : undefined;
    if (!last && !("edit" in edit ? edit.writes : edit).some(isChange)) return;
    if (last && last.length < MAX_PARTS) last.push(this.partOf(edit));
    else this.stacks.undo.push([this.partOf(edit)]);
    this.stacks.redo = [];
    this.merge = merge;
    this.trim();
  }

  peek(direction: Direction): Gesture | undefined {
    const parts = this.stacks[direction].at(-1);
    if (!parts) return undefined;
    for (const part of parts) this.dropOverwritten(part);
    return {
      changes: parts.flatMap((part) => part.pending?.writes.filter(isChange) ?? part.changes),
      isPartial: parts.some(({ lost }) => lost > 0),
      pending: parts.flatMap(({ pending }) => pending ?? []),
    };
  }

  /** Takes the top gesture off, and puts the edits that took it back on the other stack. */
  turn(direction: Direction, edits: readonly (Pending | readonly Write[])[]): void {
    this.stacks[direction].pop();
    this.merge = undefined;
    const other = this.stacks[direction === "undo" ? "redo" : "undo"];
    if (edits.length > 0) other.push(edits.map((edit) => this.partOf(edit)));
  }

  landed(pending: Pending, writes: readonly Write[]): void {
    const part = this.awaited.get(pending);
    if (part) Object.assign(part, this.partOf(writes));
  }

  rejected(pending: Pending): void {
    const part = this.awaited.get(pending);
    if (!part) return;
    if (this.stacks.undo.at(-1)?.every((other) => other === part)) this.merge = undefined;
    for (const direction of ["undo", "redo"] as const) {
      this.stacks[direction] = this.stacks[direction]
        .map((parts) => parts.filter((other) => other !== part))
        .filter((parts) => parts.length > 0);
    }
  }

  /** Someone else's writes are only marked, so that they cost the same however deep the stacks. */
  overwritten(writes: readonly Write[]): void {
    if (!this.has("undo") && !this.has("redo")) return;
    this.clock++;
    for (const { did } of writes) this.written.mark(did, this.clock);
    if (this.written.size <= MAX_MARKS) return;
    for (const part of this.parts()) this.dropOverwritten(part);
    this.written = new Marks();
  }

  private partOf(edit: Pending | readonly Write[]): Part {
    const isPending = "edit" in edit;
    const part = {
      pending: isPending ? edit : undefined,
      changes: isPending ? [] : edit.filter(isChange),
      landed: this.clock,
      lost: 0,
    };
    if (isPending) this.awaited.set(edit, part);
    return part;
  }

  private dropOverwritten(part: Part): void {
    const changes = part.changes.filter(({ did }) => !this.written.meets(did, part.landed));
    part.lost += part.changes.length - changes.length;
    part.changes = changes;
  }

  private parts(): Part[] {
    return [...this.stacks.undo, ...this.stacks.redo].flat();
  }

  private trim(): void {
    const weigh = (parts: readonly Part[]): number =>
      parts.reduce((sum, part) => sum + 1 + (part.pending?.writes ?? part.changes).length, 0);
    const { undo } = this.stacks;
    let weight = weigh(this.parts());
    while (undo.length > MAX_GESTURES || (undo.length > 1 && weight > MAX_WRITES)) {
      weight -= weigh(undo.shift() ?? []);
    }
  }
}
