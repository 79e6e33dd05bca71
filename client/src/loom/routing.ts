// Bends threads round the stones in their way. One that ran under a stone would seem tied to it.

import { type Box, contains, distance, type Vec } from "../model/vec";
import type { Thread } from "../protocol/generated";
import { TITLE } from "./caption";
import { pointAlong } from "./curves";
import type { Curve, Stone } from "./layout";

/** Gives the least bend of a thread's curve that clears every stone, or if none does, the curve. */
export type Router = (plain: Curve, thread: Thread) => Curve;

/** Every edit routes all threads anew, so a design with more than this keeps its plain curves. */
export const MOST_ROUTED = 600;
const LONGEST = 2400;
const STRIDE = 14;
const CELL = 128;
/** Around a stone: its ports to each side, and above a memory its tablet. */
const BERTH = { side: 48, top: 10, tablet: 28 };
/** A thread starts among its own stones' ports, and need only keep out from under them. */
const OWN_HALF_WIDTH = 32;
/** A bent thread leaves its port steeply, to clear the very next stone. */
const BENT_REACH = 44;
const DEPTHS = [-56, 56, -88, 88, -120, 120, -160, 160, -210, 210, -280, 280];
/** How far down each end's handle is pulled: both alike, and failing that, one alone. */
const BENDS = [
  ...DEPTHS.map((depth) => [depth, depth] as const),
  ...DEPTHS.flatMap((depth) => [[depth, 0] as const, [0, depth] as const]),
];

interface Obstacle extends Box {
  readonly stone: Stone;
}

function obstacleOf(stone: Stone): Obstacle {
  const { x, y, height, kind } = stone;
  const top = y - height / 2 - (kind?.family === "memory" ? BERTH.tablet : BERTH.top);
  const bottom = y + height / 2 + TITLE.height;
  return { stone, left: x - BERTH.side, right: x + BERTH.side, top, bottom };
}

/** Cells far apart may share a key, which costs only a needless check. */
function keyOf(column: number, row: number): number {
  return ((column & 0x3fff) << 14) | (row & 0x3fff);
}

function gridOf(stones: readonly Stone[]): Map<number, Obstacle[]> {
  const grid = new Map<number, Obstacle[]>();
  for (const obstacle of stones.map(obstacleOf)) {
    const { left, top, right, bottom } = obstacle;
    for (let column = Math.floor(left / CELL); column * CELL <= right; column++) {
      for (let row = Math.floor(top / CELL); row * CELL <= bottom; row++) {
        const key = keyOf(column, row);
        if (!grid.get(key)?.push(obstacle)) grid.set(key, [obstacle]);
      }
    }
  }
  return grid;
}

function blocks(obstacle: Obstacle, at: Vec, { from, to }: Thread): boolean {
  const { stone } = obstacle;
  if (!contains(obstacle, at)) return false;
  if (stone.id !== from && stone.id !== to) return true;
  return Math.abs(at.x - stone.x) < OWN_HALF_WIDTH && Math.abs(at.y - stone.y) < stone.height / 2;
}

export function routerAmong(stones: readonly Stone[]): Router {
  const grid = gridOf(stones);
  const isClear = (curve: Curve, thread: Thread): boolean => {
    const [a, b, c, d] = curve;
    const strides = Math.ceil((distance(a, b) + distance(b, c) + distance(c, d)) / STRIDE);
    for (let stride = 1; stride < strides; stride++) {
      const at = pointAlong(curve, stride / strides);
      const near = grid.get(keyOf(Math.floor(at.x / CELL), Math.floor(at.y / CELL)));
      if (near?.some((obstacle) => blocks(obstacle, at, thread))) return false;
    }
    return true;
  };
  return (plain, thread) => {
    const [from, handle, , to] = plain;
    if (distance(from, to) > LONGEST || isClear(plain, thread)) return plain;
    const reach = to.x > from.x ? BENT_REACH : handle.x - from.x;
    for (const [first, last] of BENDS) {
      const leaving = { x: from.x + reach, y: from.y + first };
      const bent: Curve = [from, leaving, { x: to.x - reach, y: to.y + last }, to];
      if (isClear(bent, thread)) return bent;
    }
    return plain;
  };
}
