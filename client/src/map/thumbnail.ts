import { decodedMedia, pictureOf } from "../canvas/media";
import { Assets } from "../content/assets";
import type { Tree } from "../content/tree";
import { centreOf, HEX_HEIGHT, HEX_WIDTH, mapBounds } from "../model/hex";
import { Kinds } from "../model/kinds";
import type { Cell, Name, Thumbnail } from "../protocol/generated";
import { frame } from "./preview";
import { traceHex } from "./terrain-layer";

/** For a kind that the rules no longer have. */
const UNKNOWN_COLOUR = "#3a4a4e";

/** Draws a published level to fit `canvas`, with the pictures of `tree`. */
export async function drawThumbnail(
  canvas: HTMLCanvasElement,
  tree: Tree,
  { tiles, rows, placed }: Thumbnail,
): Promise<void> {
  const [kinds, pen] = [new Kinds(await tree.catalogue()), canvas.getContext("2d")];
  if (!pen) return;
  const spriteOf = (kind: Name): string | undefined =>
    kind === "wisp"
      ? kinds.catalogue.wisp
      : (kinds.tiles.get(kind) ?? kinds.creatures.get(kind))?.sprite;
  const drawing = new AbortController();
  const assets = new Assets(tree, decodedMedia, drawing.signal);
  const used = new Set([...tiles, ...placed.map(([kind]) => kind)].map(spriteOf));
  await Promise.allSettled([...used].map((path) => path && assets.load(path)));

  const box = mapBounds(Math.max(1, ...rows.map((row) => row.length)), rows.length);
  const scale = frame(pen, box);
  pen.fillStyle = UNKNOWN_COLOUR;
  const put = (kind: Name, cell: Cell): void => {
    const [at, width] = [centreOf(cell), kinds.tiles.has(kind) ? HEX_WIDTH : HEX_HEIGHT];
    const raster = pictureOf({ assets }, spriteOf(kind))?.raster(width * scale);
    if (raster) pen.drawImage(raster, at.x - width / 2, at.y - HEX_HEIGHT / 2, width, HEX_HEIGHT);
    else {
      pen.beginPath();
      traceHex(pen, at, 0.94);
      pen.fill();
    }
  };
  for (const [row, cells] of rows.entries()) {
    for (const [column, tile] of cells.entries()) put(tiles[tile] ?? "", [column, row]);
  }
  // Wisps are listed first, and belong on top.
  for (const [kind, cell] of placed.toReversed()) put(kind, cell);
  drawing.abort();
}
