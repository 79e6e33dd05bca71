import { type Content, decodedMedia, pictureOf } from "../canvas/media";
import { Assets } from "../content/assets";
import type { Tree } from "../content/tree";
import { BLANK_PLAN, type Draft } from "../model/draft";
import { cellsWithin, centreOf, HEX_HEIGHT, HEX_WIDTH, mapBounds } from "../model/hex";
import { Kinds } from "../model/kinds";
import { isMade, sheetOf } from "../model/made";
import { Terrain } from "../model/terrain";
import type { Box } from "../model/vec";
import type { Cell, LevelId, Name, Plan } from "../protocol/generated";
import { drawCells, drawOverview, isSeenFromAfar, overviewOf, traceHex } from "./terrain-layer";

/** For a kind that the rules no longer have. */
const UNKNOWN_COLOUR = "#3a4a4e";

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

export function spriteOf(kinds: Kinds, kind: Name): string | undefined {
  if (kind === "wisp") return kinds.catalogue.wisp;
  return (kinds.tiles.get(kind) ?? kinds.creatures.get(kind))?.sprite;
}

/** Draws tiles, creatures and wisps, the first of them uppermost. */
export function drawPlaced(
  { pen, scale }: { pen: CanvasRenderingContext2D; scale: number },
  { assets, kinds }: Pick<Content, "assets" | "kinds">,
  placed: readonly (readonly [Name, Cell])[],
): void {
  pen.fillStyle = UNKNOWN_COLOUR;
  for (const [kind, cell] of placed.toReversed()) {
    const [at, width] = [centreOf(cell), kinds.tiles.has(kind) ? HEX_WIDTH : HEX_HEIGHT];
    const raster = pictureOf({ assets }, spriteOf(kinds, kind))?.raster(width * scale);
    if (raster) pen.drawImage(raster, at.x - width / 2, at.y - HEX_HEIGHT / 2, width, HEX_HEIGHT);
    else {
      pen.beginPath();
      traceHex(pen, at, 0.94);
      pen.fill();
    }
  }
}

/** Draws one way that a level may start, to fit `canvas`. It fetches only the pictures that it shows. */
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
  for (const [kind] of sheet.placed) used.add(kind);
  const sprites = [...used].flatMap((kind) => spriteOf(kinds, kind) ?? []);
  await Promise.all(sprites.map((sprite) => assets.load(sprite)));

  const scale = frame(pen, visible);
  const ground = { content: { assets, kinds, terrain }, paint, changes: new Map() };
  if (isSeenFromAfar(scale)) drawOverview(pen, overviewOf(ground));
  else drawCells({ pen, scale }, ground, cellsWithin(visible, sheet.width, sheet.height));
  drawPlaced({ pen, scale }, ground.content, sheet.placed);
}
