// What each operation writes, whether that still stands, and what takes it back.
//
// A plain operation gives one property one value. Every other comes down to plain ones, in
// `Bench.carryOut`. A new plain operation needs a case in `Bench.present`, in `Bench.write` and in
// `marks.ts`, and can then be undone. `src/model/writes.rs` is this file's twin.

import type { Op, Property, RuneId, Thread } from "../protocol/generated";
import { type Draft, placesAWisp, type ThreadKey, threadKey, wispStarts } from "./draft";
import { cellKey } from "./hex";
import { Marks, type Plain } from "./marks";
import { isSame, Lazy } from "./values";

export interface Write {
  readonly did: Plain;
  /** Gives the property the value that it had before. */
  readonly back: Plain;
}

export function isChange({ did, back }: Write): boolean {
  return !isSame(did, back);
}

/** The edit that takes `changes` back, wherever they still stand. */
export function inverse(changes: readonly Write[]): Op[] {
  return changes.map((change): Op => ({ op: "undo", ...change })).reverse();
}

/** Whether it changes the overlay, and not the design. */
export function affectsTheMap(op: Op): boolean {
  if (op.op === "undo") return affectsTheMap(op.back);
  return /^(paint|place|set-level|add-wisp|clear-overlay|\w+-actor)$/.test(op.op);
}

export function applyOps(draft: Draft, ops: readonly Op[]): Draft {
  const bench = new Bench(draft);
  bench.apply(ops);
  return bench.draft;
}

/** Applies edits as the server does, but for its limits, and leaves the draft it starts from. */
export class Bench {
  private readonly runes;
  private readonly threads;
  private readonly notes;
  private readonly paint;
  private readonly actors;
  private readonly pieces;
  private plan;
  /** The threads on each rune, found once, so that a large deletion stays linear. */
  private ties: Map<RuneId, Map<ThreadKey, Thread>> | undefined;
  /**
   * What an undo found changed. A gesture may have passed through the very value that a friend then
   * chose, so its earlier writes there must not be taken to stand.
   */
  private fallen = new Marks();
  private writes: Write[] = [];

  constructor(draft: Draft) {
    this.runes = new Lazy(draft.runes);
    this.threads = new Lazy(draft.threads);
    this.notes = new Lazy(draft.notes);
    this.paint = new Lazy(draft.paint);
    this.actors = new Lazy(draft.actors);
    this.pieces = new Lazy(draft.pieces);
    this.plan = draft.plan;
  }

  /** Take it last: a later edit would change it. */
  get draft(): Draft {
    return {
      runes: this.runes.read,
      threads: this.threads.read,
      notes: this.notes.read,
      paint: this.paint.read,
      actors: this.actors.read,
      plan: this.plan,
      pieces: this.pieces.read,
    };
  }

  /** Gives all that the edit wrote, in order, even where the value stayed as it was. */
  apply(ops: readonly Op[]): Write[] {
    this.writes = [];
    this.fallen = new Marks();
    for (const op of ops) this.carryOut(op);
    return this.writes;
  }

  private carryOut(op: Op): void {
    const actors = this.actors.read;
    switch (op.op) {
      case "undo": {
        // The server rejects an undo that holds any other kind.
        const did = op.did as Plain;
        if (!this.fallen.meets(did) && this.stands(did)) this.carryOut(op.back);
        else this.fallen.mark(did);
        break;
      }
      case "add-rune":
        if (!this.runes.read.has(op.id)) this.write(op);
        break;
      case "add-note":
        if (!this.notes.read.has(op.id)) this.write(op);
        break;
      case "remove-rune":
        for (const thread of this.threadsOn(op.id).values()) {
          this.write({ op: "remove-thread", thread });
        }
        this.write(op);
        break;
      case "add-wisp": {
        const { claim, numbers, cells, facing } = op;
        const id = numbers.map((number) => `wisp-${number}`).find((it) => !actors.get(it));
        const starts = wispStarts(actors).map(cellKey);
        const at = cells.find((cell) => !starts.includes(cellKey(cell))) ?? cells[0];
        if (!id || !at) break;
        const actor = { kind: "wisp", at, facing, settings: {}, claim };
        this.write({ op: "drop-actor", id, actor });
        break;
      }
      case "remove-actor": {
        // A dropped creature leaves nothing behind. A wisp's id may hide one of the level's.
        const hidden = placesAWisp(op.id) || !actors.get(op.id);
        this.write({ op: "reset-actor", id: op.id, hidden });
        break;
      }
      case "clear-overlay":
        for (const [at] of this.paint.read.values()) this.write({ op: "paint", at, tile: null });
        for (const id of actors.keys()) this.write({ op: "reset-actor", id, hidden: false });
        for (const id of this.pieces.read.keys()) this.write({ op: "place", id, piece: null });
        break;
      default:
        this.write(op);
    }
  }

  /** A rune stands only while it is bare, or taking it back would take a friend's thread too. */
  private stands(did: Plain): boolean {
    const isTied = did.op === "add-rune" && this.threadsOn(did.id).size > 0;
    return !isTied && isSame(this.present(did), did);
  }

  /**
   * The operation that gives the property which `op` writes the value that it has now.
   * There is none if the property is one of a rune or note that is gone.
   */
  private present(op: Plain): Plain | undefined {
    const runes = this.runes.read;
    switch (op.op) {
      case "add-rune":
      case "remove-rune": {
        const rune = runes.get(op.id);
        return rune ? { op: "add-rune", id: op.id, rune } : { op: "remove-rune", id: op.id };
      }
      case "move-rune": {
        const rune = runes.get(op.id);
        return rune && { ...op, at: rune.at };
      }
      case "set-rune": {
        const settings = runes.get(op.id)?.settings;
        if (!settings) return undefined;
        // A setting may well be called `constructor`.
        const value = Object.hasOwn(settings, op.setting) ? settings[op.setting] : undefined;
        return { ...op, value: value ?? null };
      }
      case "mute-rune": {
        const rune = runes.get(op.id);
        return rune && { ...op, muted: rune.muted ?? false };
      }
      case "label-rune": {
        const rune = runes.get(op.id);
        return rune && { ...op, label: rune.label ?? null };
      }
      case "add-note":
      case "remove-note": {
        const note = this.notes.read.get(op.id);
        return note ? { op: "add-note", id: op.id, note } : { op: "remove-note", id: op.id };
      }
      case "move-note": {
        const note = this.notes.read.get(op.id);
        return note && { ...op, at: note.at };
      }
      case "write-note": {
        const note = this.notes.read.get(op.id);
        return note && { ...op, text: note.text };
      }
      case "add-thread":
      case "remove-thread": {
        const { thread } = op;
        if (!runes.has(thread.from) || !runes.has(thread.to)) return undefined;
        const isThere = this.threads.read.has(threadKey(thread));
        return { op: isThere ? "add-thread" : "remove-thread", thread };
      }
      case "paint":
        return { ...op, tile: this.paint.read.get(cellKey(op.at))?.[1] ?? null };
      case "drop-actor":
      case "reset-actor": {
        const actor = this.actors.read.get(op.id);
        if (actor) return { op: "drop-actor", id: op.id, actor };
        return { op: "reset-actor", id: op.id, hidden: actor === null };
      }
      case "set-level":
        return { ...op, to: { key: op.to.key, value: this.plan[op.to.key] } as Property };
      case "place":
        return { ...op, piece: this.pieces.read.get(op.id) ?? null };
    }
  }

  private write(op: Plain): void {
    const back = this.present(op);
    if (!back) return;
    this.writes.push({ did: op, back });
    switch (op.op) {
      case "add-rune":
        this.runes.write.set(op.id, op.rune);
        break;
      case "remove-rune":
        this.runes.write.delete(op.id);
        break;
      case "move-rune":
        this.runes.change(op.id, (rune) => ({ ...rune, at: op.at }));
        break;
      case "set-rune":
        this.runes.change(op.id, (rune) => {
          const { [op.setting]: _, ...others } = rune.settings;
          const settings = op.value === null ? others : { ...others, [op.setting]: op.value };
          return { ...rune, settings };
        });
        break;
      case "mute-rune":
        this.runes.change(op.id, ({ muted: _, ...it }) => (op.muted ? { ...it, muted: true } : it));
        break;
      case "label-rune":
        this.runes.change(op.id, ({ label: _, ...it }) =>
          op.label === null ? it : { ...it, label: op.label },
        );
        break;
      case "add-note":
        this.notes.write.set(op.id, op.note);
        break;
      case "move-note":
        this.notes.change(op.id, (note) => ({ ...note, at: op.at }));
        break;
      case "write-note":
        this.notes.change(op.id, (note) => ({ ...note, text: op.text }));
        break;
      case "remove-note":
        this.notes.write.delete(op.id);
        break;
      case "add-thread":
        this.threads.write.set(threadKey(op.thread), op.thread);
        this.tie(op.thread);
        break;
      case "remove-thread": {
        const key = threadKey(op.thread);
        this.threads.write.delete(key);
        for (const end of [op.thread.from, op.thread.to]) this.ties?.get(end)?.delete(key);
        break;
      }
      case "paint":
        if (op.tile) this.paint.write.set(cellKey(op.at), [op.at, op.tile]);
        else this.paint.write.delete(cellKey(op.at));
        break;
      case "drop-actor":
        this.actors.write.set(op.id, op.actor);
        break;
      case "reset-actor":
        if (op.hidden) this.actors.write.set(op.id, null);
        else this.actors.write.delete(op.id);
        break;
      case "set-level":
        this.plan = { ...this.plan, [op.to.key]: op.to.value };
        break;
      case "place":
        if (op.piece) this.pieces.write.set(op.id, op.piece);
        else this.pieces.write.delete(op.id);
        break;
      default:
        op satisfies never;
    }
  }

  private threadsOn(id: RuneId): ReadonlyMap<ThreadKey, Thread> {
    if (!this.ties) {
      this.ties = new Map();
      for (const thread of this.threads.read.values()) this.tie(thread);
    }
    return this.ties.get(id) ?? new Map();
  }

  private tie(thread: Thread): void {
    if (!this.ties) return;
    for (const end of [thread.from, thread.to]) {
      this.ties.set(end, (this.ties.get(end) ?? new Map()).set(threadKey(thread), thread));
    }
  }
}
