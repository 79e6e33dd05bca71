import type { ActorId, Cell, Held, Name, RuneId } from "../protocol/generated";
import { outputKey } from "./run-view";
import type { Reel, Stretch, Tape } from "./tape";

/** How many steps back a wisp's trail goes. */
export const TRAIL_STEPS = 64;

/** One row of a timing diagram: a port of a rune, or one of its memories. */
export interface Lane {
  readonly rune: RuneId;
  readonly type: "port" | "memory";
  readonly name: Name;
}

/** Undefined where the page lacks the step, or the rune took no part. */
export type Level = boolean | Held | undefined;

/** A cell that a wisp came to, and the last step in which it was there. */
export interface Footprint {
  readonly at: Cell;
  step: number;
}

/** A lane's level after each of a reel's steps, up to the last that is wanted. */
function* levelsIn(
  { start, steps }: Reel,
  { rune, type, name }: Lane,
  last: number,
): Generator<Level> {
  const output = outputKey(rune, name);
  const number = type === "port" ? start.numberOf(output) : start.memoryNumber(rune, name);
  let level: Level = type === "port" ? start.lit.has(output) : start.held.get(rune)?.[name];
  if (number === undefined || start.flaws.has(rune)) level = undefined;
  yield level;
  for (const { flips, held } of steps.slice(1, last - start.step + 1)) {
    if (typeof level === "boolean") level = level !== !!flips?.some((port) => port === number);
    else if (level !== undefined) level = held?.find(([it]) => it === number)?.[1] ?? level;
    yield level;
  }
}

/** A lane's level after each step of a stretch. */
export function waveOf(tape: Tape, lane: Lane, stretch: Stretch): Level[] {
  const wave: Level[] = Array(Math.max(0, stretch.last - stretch.first + 1)).fill(undefined);
  for (const [reel, { first, last }] of tape.parts(stretch)) {
    const levels = [...levelsIn(reel, lane, last)].slice(first - reel.start.step);
    wave.splice(first - stretch.first, levels.length, ...levels);
  }
  return wave;
}

/** Each stretch of a wave in which it stays the same, by its indices. */
export function plateausOf(wave: readonly Level[]): { level: Level; from: number; to: number }[] {
  const plateaus: { level: Level; from: number; to: number }[] = [];
  for (const [index, level] of wave.entries()) {
    const last = plateaus.at(-1);
    if (last && String(last.level) === String(level)) last.to = index + 1;
    else plateaus.push({ level, from: index, to: index + 1 });
  }
  return plateaus;
}

/** By wisp, where it has lately been up to a step, oldest first. One that starts again has none. */
export function trailsOf(tape: Tape, step: number): Map<number, Footprint[]> {
  const trails = new Map<number, Footprint[]>();
  const stretch = { first: Math.max(0, step - TRAIL_STEPS), last: step };
  for (const [{ start, steps }, { first, last }] of tape.parts(stretch)) {
    const wisps = new Map<ActorId, { wisp: number; at: Cell }>();
    for (const { id, wisp, at } of start.actors.values()) if (wisp) wisps.set(id, { wisp, at });
    for (const [index, next] of steps.slice(0, last - start.step + 1).entries()) {
      if (index > 0) {
        for (const id of next.gone ?? []) wisps.delete(id);
        for (const { id, wisp, at } of next.actors ?? []) if (wisp) wisps.set(id, { wisp, at });
        for (const [id, column, row] of next.moves ?? []) {
          const mover = wisps.get(id);
          if (mover) mover.at = [column, row];
        }
      }
      if (next.step < first) continue;
      for (const event of next.events ?? []) {
        if (event.type === "fate" && !next.ending) trails.delete(event.wisp);
      }
      for (const { wisp, at } of wisps.values()) {
        const trail = trails.get(wisp) ?? [];
        const latest = trail.at(-1);
        if (latest?.at[0] === at[0] && latest.at[1] === at[1]) latest.step = next.step;
        else trail.push({ at, step: next.step });
        trails.set(wisp, trail);
      }
    }
  }
  return trails;
}
