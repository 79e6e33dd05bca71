import type {
  Cell,
  Design,
  Dropped,
  Op,
  Overlay,
  PlacementId,
  Rune,
  RuneId,
  Thread,
  Tile,
} from "../protocol/generated";
import { type CellKey, cellKey } from "./hex";

export type ThreadKey = string;

/** What edits change: a design and an overlay. A map keeps its identity until an op touches it. */
export interface Draft {
  readonly runes: ReadonlyMap<RuneId, Rune>;
  readonly threads: ReadonlyMap<ThreadKey, Thread>;
  readonly paint: ReadonlyMap<CellKey, readonly [Cell, Tile]>;
  readonly actors: ReadonlyMap<PlacementId, Dropped | null>;
}

export const LOOM_REACH = 1_000_000;
const MAX_WISPS = 32;

/** No id holds a space, so no two threads share a key. */
export function threadKey({ from, output, to, input }: Thread): ThreadKey {
  return `${from} ${output} ${to} ${input}`;
}

export function draftOf(design: Design, overlay: Overlay): Draft {
  return {
    runes: new Map(Object.entries(design.runes)),
    threads: new Map(design.threads.map((thread) => [threadKey(thread), thread])),
    paint: new Map(overlay.tiles.map((painted) => [cellKey(painted[0]), painted])),
    actors: new Map(Object.entries(overlay.actors)),
  };
}

export const EMPTY_DRAFT = draftOf({ runes: {}, threads: [] }, { tiles: [], actors: {} });

/** A map that is copied when it is first written to. */
class Lazy<K, V> {
  private copy: Map<K, V> | undefined;

  constructor(private readonly original: ReadonlyMap<K, V>) {}

  get read(): ReadonlyMap<K, V> {
    return this.copy ?? this.original;
  }

  get write(): Map<K, V> {
    this.copy ??= new Map(this.original);
    return this.copy;
  }
}

function placesAWisp(id: PlacementId): boolean {
  return Number(/^wisp-([1-9]\d*)$/.exec(id)?.[1]) <= MAX_WISPS;
}

/** Where the wisps that editors have put down start. */
export function wispStarts(actors: Draft["actors"]): Cell[] {
  return [...actors.values()].flatMap((actor) => (actor?.kind === "wisp" ? [actor.at] : []));
}

/** The number that the `add-wisp` with this claim has come to. */
export function claimedWisp({ actors }: Draft, claim: string): number | undefined {
  for (const [id, actor] of actors) if (actor?.claim === claim) return Number(id.slice(5));
  return undefined;
}

/** Does as the server does. Limits are the server's to enforce: it rejects what breaks one. */
export function applyOps(draft: Draft, ops: Iterable<Op>): Draft {
  const runes = new Lazy(draft.runes);
  const threads = new Lazy(draft.threads);
  const paint = new Lazy(draft.paint);
  const actors = new Lazy(draft.actors);

  // Threads of removed runes go in one pass, so that deleting a large selection stays linear.
  const removed = new Set<RuneId>();
  const sweep = (): void => {
    if (removed.size === 0) return;
    for (const [key, { from, to }] of threads.read) {
      if (removed.has(from) || removed.has(to)) threads.write.delete(key);
    }
    removed.clear();
  };
  const change = (id: RuneId, how: (rune: Rune) => Rune): void => {
    const rune = runes.read.get(id);
    if (rune) runes.write.set(id, how(rune));
  };

  for (const op of ops) {
    switch (op.op) {
      case "add-rune":
        if (removed.has(op.id)) sweep();
        if (!runes.read.has(op.id)) runes.write.set(op.id, op.rune);
        break;
      case "remove-rune":
        if (runes.write.delete(op.id)) removed.add(op.id);
        break;
      case "move-rune":
        change(op.id, (rune) => ({ ...rune, at: op.at }));
        break;
      case "set-rune":
        change(op.id, (rune) => {
          const { [op.setting]: _, ...others } = rune.settings;
          const settings = op.value === null ? others : { ...others, [op.setting]: op.value };
          return { ...rune, settings };
        });
        break;
      case "add-thread":
        if (runes.read.has(op.thread.from) && runes.read.has(op.thread.to)) {
          threads.write.set(threadKey(op.thread), op.thread);
        }
        break;
      case "remove-thread":
        threads.write.delete(threadKey(op.thread));
        break;
      case "paint":
        if (op.tile) paint.write.set(cellKey(op.at), [op.at, op.tile]);
        else paint.write.delete(cellKey(op.at));
        break;
      case "drop-actor":
        actors.write.set(op.id, op.actor);
        break;
      case "add-wisp": {
        const { claim, numbers, cells, facing } = op;
        const id = numbers.map((number) => `wisp-${number}`).find((it) => !actors.read.get(it));
        const starts = wispStarts(actors.read).map(cellKey);
        const at = cells.find((cell) => !starts.includes(cellKey(cell))) ?? cells[0];
        if (id && at) actors.write.set(id, { kind: "wisp", at, facing, settings: {}, claim });
        break;
      }
      case "remove-actor":
        // A dropped creature leaves nothing behind. A wisp's id may hide one of the level's.
        if (!placesAWisp(op.id) && actors.read.get(op.id)) actors.write.delete(op.id);
        else actors.write.set(op.id, null);
        break;
      case "clear-overlay":
        paint.write.clear();
        actors.write.clear();
        break;
    }
  }
  sweep();
  return { runes: runes.read, threads: threads.read, paint: paint.read, actors: actors.read };
}
