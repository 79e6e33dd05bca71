// A set of the properties that operations write. `src/model/marks.rs` is this file's twin.

import type { Op } from "../protocol/generated";
import { threadKey } from "./draft";

/** An operation that gives one property one value. */
export type Plain = Exclude<Op, { op: "add-wisp" | "remove-actor" | "clear-overlay" | "undo" }>;

/** Names a property, and the one that it is a part of, if any. */
function propertyOf(op: Plain): readonly [name: string, whole?: string] {
  switch (op.op) {
    case "add-rune":
    case "remove-rune":
      return [`rune ${op.id}`];
    case "move-rune":
      return [`at ${op.id}`, `rune ${op.id}`];
    case "set-rune":
      return [`setting ${op.id} ${op.setting}`, `rune ${op.id}`];
    case "mute-rune":
      return [`muted ${op.id}`, `rune ${op.id}`];
    case "label-rune":
      return [`label ${op.id}`, `rune ${op.id}`];
    case "add-note":
    case "remove-note":
      return [`note ${op.id}`];
    case "move-note":
      return [`note-at ${op.id}`, `note ${op.id}`];
    case "write-note":
      return [`text ${op.id}`, `note ${op.id}`];
    case "add-thread":
    case "remove-thread":
      return [`thread ${threadKey(op.thread)}`];
    case "paint":
      return [`cell ${op.at}`];
    case "drop-actor":
    case "reset-actor":
      return [`actor ${op.id}`];
    case "set-level":
      return [`level ${op.to.key}`];
    case "place":
      return [`piece ${op.id}`];
  }
}

/** When each property was last marked. */
export class Marks {
  private readonly marked = new Map<string, number>();
  private readonly markedWithin = new Map<string, number>();

  get size(): number {
    return this.marked.size;
  }

  mark(op: Plain, time = 1): void {
    const [name, whole] = propertyOf(op);
    this.marked.set(name, time);
    if (whole) this.markedWithin.set(whole, time);
  }

  /** Whether what `op` writes, a part of it, or the whole it is a part of was marked after `time`. */
  meets(op: Plain, time = 0): boolean {
    if (this.size === 0) return false;
    const [name, whole = name] = propertyOf(op);
    const times = [this.marked.get(name), this.marked.get(whole), this.markedWithin.get(name)];
    return times.some((marked = 0) => marked > time);
  }
}
