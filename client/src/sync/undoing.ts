import { Bench, inverse, type Write } from "../model/writes";
import type { Op, StreamId } from "../protocol/generated";
import type { Landing, Pending, Place, Replica } from "./replica";
import { type Direction, Stacks } from "./stacks";

/** How many designs keep their stacks. The one that was left longest ago goes first. */
const MAX_PLACES = 32;
const MAX_RESTORES = 16;

export interface Desk {
  /** Makes as many edits as the operations need, or none if it refuses them. */
  post(ops: Op[]): Pending[];
  /** Leaves these edits their ids, and no operations. */
  empty(edits: readonly Pending[]): void;
  tell(text: string): void;
}

function shortfall(direction: Direction, isAnyDone: boolean): string {
  const done = direction === "undo" ? "undone" : "redone";
  return isAnyDone
    ? `Only part of that was ${done}. Someone else has changed the rest since.`
    : `That can't be ${done}. Someone else has changed it since.`;
}

/** This page's undo and redo, for every design that it has edited. */
export class Undoing {
  private readonly places = new Map<string, Stacks>();
  /** Undos that were expected to work in full, and may yet meet an edit that was on its way. */
  private readonly hopes = new WeakMap<Pending, { direction: Direction; edits: Pending[] }>();
  private restores: StreamId[] = [];

  constructor(
    private readonly replica: Replica,
    private readonly desk: Desk,
  ) {}

  get here(): Stacks {
    const key = keyOf(this.replica.place);
    const stacks = this.places.get(key) ?? new Stacks();
    this.places.delete(key);
    this.places.set(key, stacks);
    for (const old of [...this.places.keys()].slice(0, -MAX_PLACES)) this.places.delete(old);
    return stacks;
  }

  turn(direction: Direction): void {
    const stacks = this.here;
    const gesture = stacks.peek(direction);
    if (!gesture) return;
    const ops = inverse(gesture.changes);
    const foreseen = new Bench(this.replica.shown).apply(ops);
    const isWhole = foreseen.length === ops.length && !gesture.isPartial;
    const edits = foreseen.length > 0 ? this.desk.post(ops) : [];
    if (foreseen.length > 0 && edits.length === 0) return;
    if (!isWhole || edits.length === 0) this.desk.tell(shortfall(direction, edits.length > 0));

    // An edit that never left need not write over what friends have done meanwhile. Its undo goes
    // all the same, since another tab may have sent it whole.
    const unsent = gesture.pending.filter(({ wasSent }) => !wasSent);
    if (isWhole && edits.length > 0 && unsent.length > 0) {
      stacks.turn(direction, [foreseen]);
      this.desk.empty(unsent);
      return;
    }
    stacks.turn(direction, edits);
    if (isWhole) for (const edit of edits) this.hopes.set(edit, { direction, edits });
  }

  /** The server will make an edit in this page's name. */
  expect(stream: StreamId): void {
    this.restores = [...this.restores, stream].slice(-MAX_RESTORES);
  }

  landed({ edit, pending, writes }: Landing, isOwn: boolean): void {
    if (isOwn && pending) this.ownLanded(pending, writes ?? pending.writes);
    else if (writes && this.restores.includes(edit.id.stream)) this.here.record(writes);
    else if (writes) this.here.overwritten(writes);
  }

  rejected(pending: Pending): void {
    this.places.get(keyOf(pending.edit))?.rejected(pending);
  }

  clear(): void {
    this.places.clear();
  }

  private ownLanded(pending: Pending, writes: readonly Write[]): void {
    this.places.get(keyOf(pending.edit))?.landed(pending, writes);
    const hope = this.hopes.get(pending);
    if (!hope || writes.length >= pending.edit.ops.length) return;
    this.desk.tell(shortfall(hope.direction, writes.length > 0 || hope.edits.length > 1));
    for (const edit of hope.edits) this.hopes.delete(edit);
  }
}

function keyOf({ level, design }: Place): string {
  return `${level} ${design}`;
}
