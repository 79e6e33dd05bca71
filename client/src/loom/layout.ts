import type { Draft, ThreadKey } from "../model/draft";
import type { Kinds } from "../model/kinds";
import { type OutputKey, outputKey } from "../model/run-view";
import type { Box, Vec } from "../model/vec";
import type { Name, Rune, RuneId, RuneKind, Thread } from "../protocol/generated";

export const STONE = 64;
export const GRID = 16;
const PORT_REACH = 40;
const PORT_PITCH = 24;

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

export interface Layout {
  readonly stones: ReadonlyMap<RuneId, Stone>;
  readonly strands: readonly Strand[];
}

/** Runes in the middle of a drag. */
export interface Shift extends Vec {
  readonly runes: ReadonlySet<RuneId>;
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

export function pointAlong([a, b, c, d]: Curve, t: number): Vec {
  const u = 1 - t;
  const [wa, wb, wc, wd] = [u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t];
  return {
    x: wa * a.x + wb * b.x + wc * c.x + wd * d.x,
    y: wa * a.y + wb * b.y + wc * c.y + wd * d.y,
  };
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

export function layOut(draft: Draft, kinds: Kinds | undefined, shift?: Shift): Layout {
  const stones = new Map<RuneId, Stone>();
  for (const [id, rune] of draft.runes) {
    const by = shift?.runes.has(id) ? shift : { x: 0, y: 0 };
    const at = { x: rune.at[0] + by.x, y: rune.at[1] + by.y };
    stones.set(id, stoneOf(id, rune, kinds?.runes.get(rune.kind), at));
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

  const strands: Strand[] = [];
  for (const [key, thread] of draft.threads) {
    const from = stones.get(thread.from)?.output.find(({ name }) => name === thread.output);
    const to = stones.get(thread.to)?.input.find(({ name }) => name === thread.input);
    if (!from || !to) continue;
    const curve = curveBetween(from, to);
    const bounds = {
      left: Math.min(from.x, curve[2].x),
      right: Math.max(to.x, curve[1].x),
      top: Math.min(curve[1].y, curve[2].y),
      bottom: Math.max(from.y, to.y),
    };
    strands.push({ key, thread, source: outputKey(thread.from, thread.output), curve, bounds });
  }
  return { stones, strands };
}
