// Finding room on the loom.

import { LOOM_REACH } from "../model/draft";
import { type Box, boxAround, clamp, distance, grow, overlaps, type Vec } from "../model/vec";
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

/** The first place in view, in reading order, that crowds nothing. */
export function roomInView(layout: Layout, visible: Box): Vec {
  const { left, top, right, bottom } = grow(visible, -STONE * 1.5);
  const last = { x: left + MOST_RINGS * BERTH.x, y: top + MOST_RINGS * BERTH.y };
  for (let y = top + STONE; y < Math.min(bottom, last.y); y += BERTH.y) {
    for (let x = left; x < Math.min(right, last.x); x += BERTH.x) {
      if (isFree(layout, { x, y }, ROOMY)) return { x, y };
    }
  }
  return roomNear(layout, { x: (left + right) / 2, y: (top + bottom) / 2 });
}
