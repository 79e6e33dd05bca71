import type { Area, Cell, Facing } from "../protocol/generated";
import { type Box, distance, type Vec } from "./vec";

/** A cell's size in map units, which is a tile's picture's. */
export const HEX_WIDTH = 112;
export const HEX_HEIGHT = 128;
export const ROW_HEIGHT = 96;

export const FACINGS: readonly Facing[] = [
  "east",
  "south-east",
  "south-west",
  "west",
  "north-west",
  "north-east",
];

export type CellKey = number;

export function cellKey([column, row]: Cell): CellKey {
  return row * 0x10000 + column;
}

export function centreOf([column, row]: Cell): Vec {
  return { x: (column + (row & 1) / 2) * HEX_WIDTH, y: row * ROW_HEIGHT };
}

/** The cell under a point. It may lie off the map. */
export function cellAt(point: Vec): Cell {
  const inRow = (row: number): Cell => [Math.round(point.x / HEX_WIDTH - (row & 1) / 2) + 0, row];
  const row = Math.floor(point.y / ROW_HEIGHT);
  const [above, below] = [inRow(row), inRow(row + 1)];
  return distance(centreOf(above), point) <= distance(centreOf(below), point) ? above : below;
}

export function mapBounds(width: number, height: number): Box {
  return {
    left: -HEX_WIDTH / 2,
    top: -HEX_HEIGHT / 2,
    right: (width - (height > 1 ? 0 : 0.5)) * HEX_WIDTH,
    bottom: (height - 1) * ROW_HEIGHT + HEX_HEIGHT / 2,
  };
}

/** The cells within an area's range of its middle. They may lie off the map. */
export function* cellsOfArea([column, row, range]: Area): Generator<Cell> {
  for (let down = -range; down <= range; down++) {
    const first = column - (row >> 1) + ((row + down) >> 1) - range - Math.min(0, down);
    const count = 2 * range + 1 - Math.abs(down);
    for (let across = 0; across < count; across++) yield [first + across, row + down];
  }
}

/** The cells of a map that may show within `box`. */
export function* cellsWithin(box: Box, width: number, height: number): Generator<Cell> {
  const firstColumn = Math.max(0, Math.floor(box.left / HEX_WIDTH) - 1);
  const lastColumn = Math.min(width - 1, Math.ceil(box.right / HEX_WIDTH));
  const lastRow = Math.min(height - 1, Math.ceil(box.bottom / ROW_HEIGHT));
  for (let row = Math.max(0, Math.floor(box.top / ROW_HEIGHT)); row <= lastRow; row++) {
    for (let column = firstColumn; column <= lastColumn; column++) yield [column, row];
  }
}
