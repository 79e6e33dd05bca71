import type { Note, NoteId, Op, Point, Rune, RuneId, Thread } from "../protocol/generated";
import { type Draft, LOOM_REACH } from "./draft";
import { randomHex } from "./random";
import { type Box, boxAround, clamp, type Vec } from "./vec";

/** A piece of a design. Its ids mean something only within it, and each thread joins two of its runes. */
export interface Fragment {
  readonly runes: ReadonlyMap<RuneId, Rune>;
  readonly threads: readonly Thread[];
  readonly notes: readonly Note[];
}

/** Those runes and notes, and the threads between them. With no ids, the whole design. */
export function fragmentOf(
  draft: Draft,
  runeIds?: Iterable<RuneId>,
  noteIds: Iterable<NoteId> = runeIds ? [] : draft.notes.keys(),
): Fragment {
  const runes = new Map<RuneId, Rune>();
  for (const id of runeIds ?? draft.runes.keys()) {
    const rune = draft.runes.get(id);
    if (rune) runes.set(id, rune);
  }
  return {
    runes,
    threads: [...draft.threads.values()].filter(({ from, to }) => runes.has(from) && runes.has(to)),
    notes: [...noteIds].flatMap((id) => draft.notes.get(id) ?? []),
  };
}

export function isEmpty({ runes, notes }: Fragment): boolean {
  return runes.size + notes.length === 0;
}

/** Around the places of its runes and notes. */
export function boxOf({ runes, notes }: Fragment): Box {
  return boxAround([...runes.values(), ...notes].map(({ at: [x, y] }) => ({ x, y })));
}

/**
 * Adds a copy under fresh ids, with its middle at `at`, or else where it was. It moves by whole
 * multiples of `grid`, so that what was lined up stays so.
 */
export function opsToLay(fragment: Fragment, at?: Vec, grid = 1): Op[] {
  const { left, top, right, bottom } = boxOf(fragment);
  const shift = (to: number | undefined, least: number, most: number) => {
    const by = to === undefined ? 0 : Math.round((to - (least + most) / 2) / grid) * grid;
    return clamp(by, -LOOM_REACH - least, LOOM_REACH - most);
  };
  const [dx, dy] = [shift(at?.x, left, right), shift(at?.y, top, bottom)];
  const moved = ([x, y]: Point): Point => [x + dx, y + dy];

  // Runes act in the order of their ids, so the copies keep the order of the originals.
  const [stem, old] = [randomHex(5), inOrder(fragment)];
  const width = old.length.toString(36).length;
  const ids = new Map(old.map(([id], n) => [id, stem + n.toString(36).padStart(width, "0")]));
  const fresh = (id: RuneId) => ids.get(id) ?? id;
  return [
    ...old.map(
      ([id, rune]): Op => ({
        op: "add-rune",
        id: fresh(id),
        rune: { ...rune, at: moved(rune.at) },
      }),
    ),
    ...fragment.threads.map(
      (it): Op => ({ op: "add-thread", thread: { ...it, from: fresh(it.from), to: fresh(it.to) } }),
    ),
    ...fragment.notes.map(
      (note, n): Op => ({ op: "add-note", id: stem + n, note: { ...note, at: moved(note.at) } }),
    ),
  ];
}

/** Its runes, by id. */
export function inOrder({ runes }: Fragment): [RuneId, Rune][] {
  return [...runes].sort(([a], [b]) => (a < b ? -1 : 1));
}
