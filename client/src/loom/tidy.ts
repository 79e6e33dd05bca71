import { type Box, boxAround, grow, overlaps, type Vec } from "../model/vec";
import { extentOf } from "./hit";
import { join, layer, type Node } from "./layering";
import { GRID, type Layout, type Stone, snap } from "./layout";
import { boxAroundBoxes } from "./space";

/** The widest caption fits a column. */
const COLUMN = 11 * GRID;
const GAP = GRID;
/** Room for a thread that runs back over the stones. */
const ARCH = 3 * GRID;
/** A longer chain goes on in a band below. */
const MOST_COLUMNS = 48;
/** Pieces that no thread joins are stacked at least this high, before the next stack is begun. */
const LEAST_STACK = 36 * GRID;

interface Member extends Node {
  readonly stone: Stone;
}

/** Whole cells, so that stones which are apart stay so when they are snapped to the grid. */
function inCells(length: number): number {
  return Math.ceil(length / GRID) * GRID;
}

function graphOf(layout: Layout, stones: readonly Stone[]): Member[] {
  const members = new Map<string, Member>();
  for (const stone of stones.toSorted((a, b) => a.y - b.y || a.x - b.x)) {
    const { top, bottom } = extentOf(stone);
    const [above, below] = [inCells(stone.y - top), inCells(bottom - stone.y + GAP)];
    members.set(stone.id, { stone, above, below, y: stone.y, column: 0, ins: [], outs: [] });
  }
  for (const { thread, curve } of layout.strands) {
    const [from, to] = [members.get(thread.from), members.get(thread.to)];
    if (!from || !to || from === to) continue;
    join(from, to, curve[0].y - from.stone.y - (curve[3].y - to.stone.y));
  }
  return [...members.values()];
}

/** The groups that threads join, each in the order of `members`. */
function piecesOf(members: readonly Member[]): Member[][] {
  const [pieces, homes] = [[] as Member[][], new Map<Node, Member[]>()];
  for (const member of members) {
    const home = homes.get(member) ?? [];
    if (home.push(member) > 1) continue;
    pieces.push(home);
    const reached = new Set<Node>([member]);
    for (const node of reached) {
      homes.set(node, home);
      for (const link of [...node.ins, ...node.outs]) reached.add(link.node);
    }
  }
  return pieces;
}

/** One piece, with the top of its first column at 0, 0. */
function drawn(piece: readonly Member[]): { places: [Stone, Vec][]; size: Vec } {
  layer(piece);
  const runsBack = piece.some(({ column, outs }) => outs.some(({ node }) => node.column < column));
  const top =
    piece.reduce((least, { y, above }) => Math.min(least, snap(y) - above), Infinity) -
    (runsBack ? ARCH : 0);
  const band = piece.reduce((most, { y, below }) => Math.max(most, snap(y) + below - top), 0);
  const columns = piece.reduce((most, { column }) => Math.max(most, column + 1), 0);
  const places = piece.map(({ stone, column, y }): [Stone, Vec] => {
    const down = Math.floor(column / MOST_COLUMNS) * band;
    return [stone, { x: (column % MOST_COLUMNS) * COLUMN, y: snap(y) - top + down }];
  });
  const bands = Math.ceil(columns / MOST_COLUMNS);
  return { places, size: { x: Math.min(columns, MOST_COLUMNS) * COLUMN, y: bands * band } };
}

/** How far down the places must go to cover none of the things that stay. */
function clearance(places: ReadonlyMap<Stone, Vec>, staying: readonly Box[]): number {
  const boxes = [...places].map(([stone, at]) => grow(extentOf({ ...stone, ...at }), GAP / 2));
  const whole = boxAroundBoxes(boxes);
  const within = staying.filter((box) => overlaps(box, whole));
  if (!within.some((box) => boxes.some((own) => overlaps(own, box)))) return 0;
  let down = 0;
  for (const box of staying.toSorted((a, b) => a.top - b.top)) {
    if (!overlaps(box, { ...whole, top: whole.top + down, bottom: whole.bottom + down })) continue;
    down = inCells(box.bottom - whole.top + GAP);
  }
  return down;
}

/** New places for stones, at which signals flow from left to right. Their top left corner stays. */
export function tidied(layout: Layout, stones: readonly Stone[]): Map<Stone, Vec> {
  const pieces = piecesOf(graphOf(layout, stones)).map(drawn);
  const area = pieces.reduce((sum, { size }) => sum + size.x * size.y, 0);
  const tallest = Math.max(LEAST_STACK, Math.sqrt(area));
  const places = new Map<Stone, Vec>();
  let [left, top, width] = [0, 0, 0];
  for (const { places: own, size } of pieces) {
    if (top > 0 && top + size.y > tallest) [left, top, width] = [left + width, 0, 0];
    for (const [stone, { x, y }] of own) places.set(stone, { x: left + x, y: top + y });
    [top, width] = [top + size.y + GAP, Math.max(width, size.x)];
  }

  const move = (by: Vec): void => {
    for (const [stone, { x, y }] of places) places.set(stone, { x: x + by.x, y: y + by.y });
  };
  const [was, is] = [boxAround(stones), boxAround(places.values())];
  move({ x: snap(was.left) - is.left, y: snap(was.top) - is.top });
  const others = layout.resting.stones.filter((stone) => !places.has(stone)).map(extentOf);
  move({ x: 0, y: clearance(places, [...others, ...layout.resting.notes.map(({ box }) => box)]) });
  return places;
}
