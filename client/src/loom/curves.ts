import { type Box, clamp, type Vec } from "../model/vec";
import type { Curve } from "./layout";

/** How far a piece may be from straight, in the loom's units. */
const TOLERANCE = 1;
const DEEPEST = 12;

function middle(a: Vec, b: Vec): Vec {
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
}

/** Routing calls this very often, so it takes no array apart. */
export function pointAlong(curve: Curve, t: number): Vec {
  const u = 1 - t;
  const a = u * u * u;
  const b = 3 * u * u * t;
  const c = 3 * u * t * t;
  const d = t * t * t;
  return {
    x: a * curve[0].x + b * curve[1].x + c * curve[2].x + d * curve[3].x,
    y: a * curve[0].y + b * curve[1].y + c * curve[2].y + d * curve[3].y,
  };
}

export function distanceToSegment(at: Vec, a: Vec, b: Vec): number {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const t = clamp(((at.x - a.x) * dx + (at.y - a.y) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return Math.sqrt((a.x + dx * t - at.x) ** 2 + (a.y + dy * t - at.y) ** 2);
}

function sideOf(at: Vec, a: Vec, b: Vec): number {
  return Math.sign((b.x - a.x) * (at.y - a.y) - (b.y - a.y) * (at.x - a.x));
}

export function segmentsCross(a: Vec, b: Vec, c: Vec, d: Vec): boolean {
  return sideOf(c, a, b) !== sideOf(d, a, b) && sideOf(a, c, d) !== sideOf(b, c, d);
}

/**
 * Visits the straight pieces of a curve that may pass through a box. A curve lies within its four
 * points, so one that is far away is dismissed after a few halvings, however long it is.
 */
export function eachPiece(curve: Curve, box: Box, visit: (from: Vec, to: Vec) => void): void {
  const halve = (a: Vec, b: Vec, c: Vec, d: Vec, depth: number): void => {
    if (Math.min(a.y, b.y, c.y, d.y) > box.bottom || Math.max(a.y, b.y, c.y, d.y) < box.top) return;
    if (Math.min(a.x, b.x, c.x, d.x) > box.right || Math.max(a.x, b.x, c.x, d.x) < box.left) return;
    const isStraight =
      distanceToSegment(b, a, d) < TOLERANCE && distanceToSegment(c, a, d) < TOLERANCE;
    if (isStraight || depth === DEEPEST) {
      visit(a, d);
      return;
    }
    const ab = middle(a, b);
    const bc = middle(b, c);
    const cd = middle(c, d);
    const abc = middle(ab, bc);
    const bcd = middle(bc, cd);
    const half = middle(abc, bcd);
    halve(a, ab, abc, half, depth + 1);
    halve(half, bcd, cd, d, depth + 1);
  };
  halve(curve[0], curve[1], curve[2], curve[3], 0);
}
