// Finding room on the loom.

import { LOOM_REACH } from "../model/draft";
import {
  type Box,
  boxAround,
  clamp,
  contains,
  distance,
  grow,
  overlaps,
  type Vec,
} from "../model/vec";
import type { Point } from "../protocol/generated";
import { extentOf, stonesIn } from "./hit";
import { GRID, type Layout, STONE, snap } from "./layout";

/** Room for a stone, its words and its threads. */
export const BERTH = { x: 10 * GRID, y: 9 * GRID };
const MOST_RINGS = 12;

/** The nearest place on the grid that a design may hold. */
export function pointOf({ x, y }: Vec): Point {
  return [clamp(snap(x), -LOOM_REACH, LOOM_REACH), clamp(snap(y), -LOOM_REACH, LOOM_REACH)];
}

export function boxAroundBoxes(boxes: readonly Box[]): Box {
  return boxAround(
    boxes.flatMap(({ left, top, right, bottom }) => [
      { x: left, y: top },
      { x: right, y: bottom },
    ]),
  );
}

/** Whether a stone at `at`, with so much room to each side, would touch nothing. */
function isFree(layout: Layout, { x, y }: Vec, room: Vec): boolean {
  const box = { left: x - room.x, right: x + room.x, top: y - room.y, bottom: y + room.y };
  return (
    !stonesIn(layout, grow(box, STONE)).some((stone) => overlaps(extentOf(stone), box)) &&
    !layout.resting.notes.some((note) => overlaps(note.box, box))
  );
}

const TIGHT = { x: STONE / 2, y: STONE / 2 };
const ROOMY = { x: BERTH.x - STONE, y: STONE };

/** `at` itself if a stone fits there, or else the nearest place with room, rather down than up. */
export function roomNear(layout: Layout, at: Vec): Vec {
  if (isFree(layout, at, TIGHT)) return at;
  const ways: Vec[] = [];
  for (let down = MOST_RINGS; down >= -MOST_RINGS; down--) {
    for (let across = MOST_RINGS; across >= -MOST_RINGS; across--) {
      ways.push({ x: at.x + across * BERTH.x, y: at.y + down * BERTH.y });
    }
  }
  ways.sort((a, b) => distance(a, at) - distance(b, at));
  return ways.find((way) => isFree(layout, way, ROOMY)) ?? at;
}

/**
 * A place that crowds nothing: the next in view in reading order, after `last` if there is one.
 * If the view is full it lies to the right, the way that signals flow.
 */
export function roomInView(layout: Layout, visible: Box, last?: Vec): Vec {
  const { left, top, right, bottom } = grow(visible, -STONE * 1.5);
  const first = { x: left, y: Math.min(top + STONE, (top + bottom) / 2) };
  const places: Vec[] = [];
  const addRow = ({ x, y }: Vec, end: number): void => {
    for (let across = 0; across < MOST_RINGS && x + across * BERTH.x <= end; across++) {
      places.push({ x: x + across * BERTH.x, y });
    }
  };
  const after = last && contains(visible, last) ? { x: last.x + BERTH.x, y: last.y } : undefined;
  if (after) addRow(after, right);
  for (let down = 0; down < MOST_RINGS; down++) {
    const y = (after ? after.y + BERTH.y : first.y) + down * BERTH.y;
    if (y < bottom) addRow({ x: left, y }, right);
  }
  addRow(after ?? first, Infinity);
  return places.find((at) => isFree(layout, at, ROOMY)) ?? roomNear(layout, after ?? first);
}
