import { type Content, decodedMedia } from "../canvas/media";
import { Assets } from "../content/assets";
import type { Tree } from "../content/tree";
import { BLANK_PLAN, type Draft } from "../model/draft";
import { cellsWithin, mapBounds } from "../model/hex";
import { Kinds } from "../model/kinds";
import { isMade, sheetOf } from "../model/made";
import { Terrain } from "../model/terrain";
import type { Box } from "../model/vec";
import type { LevelId, Plan } from "../protocol/generated";
import { drawCells, drawOverview, isSeenFromAfar, overviewOf } from "./terrain-layer";

/** For a made level of which only the paint is known. */
function planAround(paint: Draft["paint"]): Plan {
  let [columns, rows] = BLANK_PLAN.size;
  for (const [[column, row]] of paint.values()) {
    [columns, rows] = [Math.max(columns, column + 1), Math.max(rows, row + 1)];
  }
  return { ...BLANK_PLAN, size: [columns, rows] };
}

/** Clears the pen's canvas, and fits `box` into it with a margin. Gives the scale. */
export function frame(pen: CanvasRenderingContext2D, box: Box): number {
  const [{ width, height }, wide, high] = [pen.canvas, box.right - box.left, box.bottom - box.top];
  const scale = 0.88 * Math.min(width / wide, height / high);
  pen.reset();
  pen.translate(width / 2, height / 2);
  pen.scale(scale, scale);
  pen.translate(-box.left - wide / 2, -box.top - high / 2);
  return scale;
}

/** Draws a level's tiles to fit `canvas`. It fetches no picture but theirs. */
export async function drawPreview(
  canvas: HTMLCanvasElement,
  tree: Tree,
  level: LevelId,
  paint: Draft["paint"] = new Map(),
  plan: Plan = planAround(paint),
): Promise<void> {
  const drawing = new AbortController();
  const assets = new Assets(tree, decodedMedia, drawing.signal);
  await draw(canvas, tree, level, paint, plan, assets).finally(() => drawing.abort());
}

async function draw(
  canvas: HTMLCanvasElement,
  tree: Tree,
  level: LevelId,
  paint: Draft["paint"],
  plan: Plan,
  assets: Content["assets"],
): Promise<void> {
  const [catalogue, listed] = await Promise.all([tree.catalogue(), tree.sheet(level)]);
  const sheet = isMade(level) ? sheetOf(level, plan, catalogue) : listed;
  const pen = canvas.getContext("2d");
  if (!sheet || !pen) return;
  const kinds = new Kinds(catalogue);
  const terrain = new Terrain(sheet, kinds);
  const visible = mapBounds(sheet.width, sheet.height);
  const cells = cellsWithin(visible, sheet.width, sheet.height);
  const used = new Set(Array.from(cells, (cell) => terrain.tile(cell, paint, new Map())));
  const tiles = catalogue.tiles.filter(({ id }) => used.has(id));
  await Promise.all(tiles.map(({ sprite }) => assets.load(sprite)));

  const scale = frame(pen, visible);
  const ground = { content: { assets, kinds, terrain }, paint, changes: new Map() };
  if (isSeenFromAfar(scale)) drawOverview(pen, overviewOf(ground));
  else drawCells({ pen, scale }, ground, cellsWithin(visible, sheet.width, sheet.height));
}
