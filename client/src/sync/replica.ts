import { type Draft, draftOf, EMPTY_DRAFT } from "../model/draft";
import { affectsTheMap, Bench, type Write } from "../model/writes";
import type { DesignId, Edit, EditId, LevelId, Snapshot } from "../protocol/generated";
import { idKey, type Letter } from "./outbox";

/** An edit that the server has not answered. */
export interface Pending extends Letter {
  /** Of its message. */
  readonly bytes: number;
  /** What it is expected to write, as far as this page knows the room. */
  writes: readonly Write[];
  wasSent: boolean;
}

/** An edit in its place in the server's order. */
export interface Landing {
  readonly edit: Edit;
  /** Unknown for an edit to a level or design that the room has left. */
  readonly writes: readonly Write[] | undefined;
  readonly pending: Pending | undefined;
}

export interface Place {
  readonly level: LevelId;
  readonly design: DesignId;
}

/** What the server has confirmed, with the unanswered edits laid over it. */
export class Replica {
  shown: Draft = EMPTY_DRAFT;
  place: Place = { level: "", design: "" };
  private confirmed: Draft = EMPTY_DRAFT;
  private readonly waiting = new Map<string, Pending>();

  /** In the order in which they are sent. */
  get pending(): Pending[] {
    return [...this.waiting.values()];
  }

  find(id: EditId): Pending | undefined {
    return this.waiting.get(idKey(id));
  }

  add(edits: readonly Pending[]): void {
    for (const pending of edits) this.waiting.set(idKey(pending.edit.id), pending);
    this.layOver(this.shown, edits);
  }

  /** Gives the pending edits that the snapshot shows to have been answered. */
  reset(snapshot: Snapshot): Pending[] {
    this.place = { level: snapshot.level, design: snapshot.design_id };
    this.confirmed = draftOf(snapshot.design, snapshot.overlay);
    const applied = new Map(Object.entries(snapshot.applied));
    const answered = this.pending.filter(({ edit }) => {
      return edit.id.seq <= (applied.get(edit.id.stream) ?? 0);
    });
    this.withdraw(answered);
    return answered;
  }

  /** Takes edits in the server's order, pending ones among them. */
  confirm(edits: readonly Edit[]): Landing[] {
    const expected = this.waiting.values();
    const bench = new Bench(this.confirmed);
    let asForeseen = true;
    const landings = edits.map((edit) => {
      const pending = this.find(edit.id);
      // One tab may have emptied an edit that another sent whole.
      const isWhole = pending?.edit.ops.length === edit.ops.length;
      asForeseen &&= isWhole && pending === expected.next().value;
      this.waiting.delete(idKey(edit.id));
      return { edit, pending, writes: this.applyHere(bench, edit) };
    });
    this.confirmed = bench.draft;
    if (!asForeseen) this.rebase();
    return landings;
  }

  /** Forgets edits that were rejected, or that the confirmed state holds already. */
  withdraw(edits: readonly Pending[]): void {
    for (const { edit } of edits) this.waiting.delete(idKey(edit.id));
    this.rebase();
  }

  rebase(): void {
    this.layOver(this.confirmed, this.pending);
  }

  private layOver(draft: Draft, edits: readonly Pending[]): void {
    const bench = new Bench(draft);
    for (const pending of edits) {
      pending.writes = this.applyHere(bench, pending.edit) ?? pending.writes;
    }
    this.shown = bench.draft;
  }

  /** An edit may be for a level or design that the room has left. A level's designs share its map. */
  private applyHere(bench: Bench, { level, design, ops }: Edit): readonly Write[] | undefined {
    if (level !== this.place.level) return undefined;
    if (design === this.place.design) return bench.apply(ops);
    bench.apply(ops.filter(affectsTheMap));
    return undefined;
  }
}
