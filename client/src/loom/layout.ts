import type { Draft, ThreadKey } from "../model/draft";
import type { Kinds } from "../model/kinds";
import { type OutputKey, outputKey } from "../model/run-view";
import { type Box, boxAround, type Vec } from "../model/vec";
import type { Name, Rune, RuneId, RuneKind, Thread } from "../protocol/generated";
import { wrapped } from "./lettering";
import { MOST_ROUTED, type Router, routerAmong } from "./routing";

export const STONE = 64;
export const GRID = 16;
export const NOTE = { width: 192, padding: 12, size: 13, line: 18, mostLines: 40 };
const PORT_REACH = 40;
const PORT_PITCH = 24;
/** When a drag stretches more threads than this, they find their way only once it ends. */
const MOST_ROUTED_IN_HAND = 24;

export type Side = "input" | "output";

export interface Port extends Vec {
  readonly rune: RuneId;
  readonly side: Side;
  readonly name: Name;
}

export interface Stone extends Vec {
  readonly id: RuneId;
  readonly rune: Rune;
  /** Undefined when the rules no longer have it. */
  readonly kind: RuneKind | undefined;
  readonly height: number;
  readonly input: readonly Port[];
  readonly output: readonly Port[];
}

/** A cubic curve's four points. */
export type Curve = readonly [Vec, Vec, Vec, Vec];

/** A thread as it lies on the loom. */
export interface Strand {
  readonly key: ThreadKey;
  readonly thread: Thread;
  readonly source: OutputKey;
  readonly curve: Curve;
  readonly bounds: Box;
}

/** A note as it lies on the loom. Its point is its top left corner. */
export interface Slip extends Vec {
  readonly id: string;
  readonly text: string;
  readonly box: Box;
  readonly lines: readonly string[];
}

/** What is drawn as one picture. */
export interface Part {
  readonly stones: readonly Stone[];
  readonly strands: readonly Strand[];
  readonly notes: readonly Slip[];
}

export interface Layout {
  readonly stones: ReadonlyMap<RuneId, Stone>;
  readonly strands: readonly Strand[];
  readonly notes: ReadonlyMap<string, Slip>;
  /** The outputs that make each stone shine: its own, or if it has none, those that feed it. */
  readonly lamps: ReadonlyMap<RuneId, readonly OutputKey[]>;
  /** All that no drag moves. It keeps its identity while one goes on. */
  readonly resting: Part;
  readonly drag?: {
    /** Where it lay before the drag, so it keeps its identity too. */
    readonly carried: Part;
    readonly by: Vec;
    /** The threads between the two parts, as they lie now. */
    readonly stretched: readonly Strand[];
  };
}

/** Runes and notes in the middle of a drag. */
export interface Shift extends Vec {
  readonly runes: ReadonlySet<RuneId>;
  readonly notes?: ReadonlySet<string>;
}

export function snap(value: number): number {
  return Math.round(value / GRID) * GRID + 0;
}

export function curveBetween(from: Vec, to: Vec): Curve {
  const back = Math.max(0, from.x - to.x);
  const reach = Math.min(160, Math.max(36, Math.abs(to.x - from.x) / 2, back && 60 + back / 2));
  // A thread that runs back on the level would hide behind its own stones, so it arches over.
  const lift = back > 0 && Math.abs(to.y - from.y) < STONE ? STONE * 1.4 : 0;
  return [from, { x: from.x + reach, y: from.y - lift }, { x: to.x - reach, y: to.y - lift }, to];
}

export function stoneOf(
  id: RuneId,
  rune: Rune,
  kind: RuneKind | undefined,
  { x, y }: Vec,
  names: Record<Side, readonly Name[]> = { input: kind?.inputs ?? [], output: kind?.outputs ?? [] },
): Stone {
  const ports = (side: Side): Port[] =>
    names[side].map((name, index, { length }) => ({
      rune: id,
      side,
      name,
      x: x + (side === "input" ? -PORT_REACH : PORT_REACH),
      y: y + (index - (length - 1) / 2) * PORT_PITCH,
    }));
  const most = Math.max(names.input.length, names.output.length);
  const height = Math.max(STONE, most * PORT_PITCH + 16);
  return { id, rune, kind, x, y, height, input: ports("input"), output: ports("output") };
}

function slipOf(id: string, text: string, { x, y }: Vec): Slip {
  const lines = wrapped(text, NOTE.size, NOTE.width - 2 * NOTE.padding, NOTE.mostLines);
  const bottom = y + lines.length * NOTE.line + 2 * NOTE.padding;
  return { id, text, x, y, lines, box: { left: x, top: y, right: x + NOTE.width, bottom } };
}

function strandOf(
  { key, thread, source }: Pick<Strand, "key" | "thread" | "source">,
  from: Vec,
  to: Vec,
  route: Router | undefined,
): Strand {
  const plain = curveBetween(from, to);
  const curve = route?.(plain, thread) ?? plain;
  return { key, thread, source, curve, bounds: boxAround(curve) };
}

function layOutAtRest(draft: Draft, kinds: Kinds | undefined): Layout {
  const stones = new Map<RuneId, Stone>();
  for (const [id, rune] of draft.runes) {
    stones.set(
      id,
      stoneOf(id, rune, kinds?.runes.get(rune.kind), { x: rune.at[0], y: rune.at[1] }),
    );
  }

  // A port that the rules have lost stays on the stone for as long as a thread is tied to it.
  const keepPort = (id: RuneId, side: Side, name: Name): void => {
    const stone = stones.get(id);
    if (!stone || stone[side].some((port) => port.name === name)) return;
    const names = {
      input: stone.input.map((port) => port.name),
      output: stone.output.map((port) => port.name),
    };
    names[side].push(name);
    stones.set(id, stoneOf(id, stone.rune, stone.kind, stone, names));
  };
  for (const { from, output, to, input } of draft.threads.values()) {
    keepPort(from, "output", output);
    keepPort(to, "input", input);
  }

  const route = draft.threads.size <= MOST_ROUTED ? routerAmong([...stones.values()]) : undefined;
  const strands: Strand[] = [];
  for (const [key, thread] of draft.threads) {
    const from = stones.get(thread.from)?.output.find(({ name }) => name === thread.output);
    const to = stones.get(thread.to)?.input.find(({ name }) => name === thread.input);
    const source = outputKey(thread.from, thread.output);
    if (from && to) strands.push(strandOf({ key, thread, source }, from, to, route));
  }

  const notes = new Map<string, Slip>();
  for (const [id, { text, at }] of draft.notes)
    notes.set(id, slipOf(id, text, { x: at[0], y: at[1] }));
  const resting = { stones: [...stones.values()], strands, notes: [...notes.values()] };
  return { stones, strands, notes, lamps: lampsOf(resting), resting };
}

function lampsOf({ stones, strands }: Part): Layout["lamps"] {
  const lamps = new Map(
    stones.map(({ id, output }) => [id, output.map(({ name }) => outputKey(id, name))]),
  );
  const unfed = new Set(stones.filter(({ output }) => output.length === 0).map(({ id }) => id));
  for (const { thread, source } of strands)
    if (unfed.has(thread.to)) lamps.get(thread.to)?.push(source);
  return lamps;
}

/** Remembers the last result of `make` for an owner, while `keys` stay the same. */
function remembered<Result>(): (owner: object, keys: unknown[], make: () => Result) => Result {
  const last = new WeakMap<object, { keys: unknown[]; result: Result }>();
  return (owner, keys, make) => {
    const known = last.get(owner);
    if (known?.keys.every((key, index) => key === keys[index])) return known.result;
    const result = make();
    last.set(owner, { keys, result });
    return result;
  };
}

interface Split {
  readonly resting: Part;
  readonly carried: Part;
  readonly between: readonly Strand[];
  readonly route: Router | undefined;
}

function split({ stones, strands, notes }: Part, shift: Shift): Split {
  const endsMoved = ({ thread }: Strand): number =>
    Number(shift.runes.has(thread.from)) + Number(shift.runes.has(thread.to));
  const part = (moves: boolean): Part => ({
    stones: stones.filter(({ id }) => shift.runes.has(id) === moves),
    strands: strands.filter((strand) => endsMoved(strand) === (moves ? 2 : 0)),
    notes: notes.filter(({ id }) => (shift.notes?.has(id) ?? false) === moves),
  });
  const between = strands.filter((strand) => endsMoved(strand) === 1);
  const resting = part(false);
  const isRouted = strands.length <= MOST_ROUTED && between.length <= MOST_ROUTED_IN_HAND;
  const route = isRouted ? routerAmong(resting.stones) : undefined;
  return { resting, carried: part(true), between, route };
}

/** Drawing needs only `drag`. The rest is worked out if someone asks. */
function shifted(rest: Layout, { resting, carried, between, route }: Split, by: Shift): Layout {
  const move = <Point extends Vec>(at: Point): Point => ({ ...at, x: at.x + by.x, y: at.y + by.y });
  const moveEnd = (at: Vec, rune: RuneId): Vec =>
    by.runes.has(rune) ? { x: at.x + by.x, y: at.y + by.y } : at;
  const moveStrand = (strand: Strand): Strand => {
    const { curve, thread } = strand;
    if (!by.runes.has(thread.from) && !by.runes.has(thread.to)) return strand;
    if (by.runes.has(thread.from) && by.runes.has(thread.to)) {
      const moved: Curve = [move(curve[0]), move(curve[1]), move(curve[2]), move(curve[3])];
      return { ...strand, curve: moved, bounds: boxAround(moved) };
    }
    return strandOf(strand, moveEnd(curve[0], thread.from), moveEnd(curve[3], thread.to), route);
  };
  const moveStone = (stone: Stone): Stone => ({
    ...move(stone),
    input: stone.input.map(move),
    output: stone.output.map(move),
  });
  const notes = new Map(rest.notes);
  for (const note of carried.notes) notes.set(note.id, slipOf(note.id, note.text, move(note)));
  let stones: Map<RuneId, Stone> | undefined;
  let strands: Strand[] | undefined;
  return {
    get stones() {
      if (stones) return stones;
      stones = new Map(rest.stones);
      for (const stone of carried.stones) stones.set(stone.id, moveStone(stone));
      return stones;
    },
    get strands() {
      strands ??= rest.strands.map(moveStrand);
      return strands;
    },
    notes,
    lamps: rest.lamps,
    resting,
    drag: { carried, by, stretched: between.map(moveStrand) },
  };
}

const [layouts, splits] = [remembered<Layout>(), remembered<Split>()];

export function layOut(draft: Draft, kinds: Kinds | undefined, shift?: Shift): Layout {
  const rest = layouts(draft.runes, [draft.threads, draft.notes, kinds], () =>
    layOutAtRest(draft, kinds),
  );
  if (!shift) return rest;
  const parts = splits(rest, [shift.runes, shift.notes], () => split(rest.resting, shift));
  return shifted(rest, parts, shift);
}
