import { decodedMedia } from "../canvas/media";
import { Assets } from "../content/assets";
import type { Tree } from "../content/tree";
import { mapBounds } from "../model/hex";
import { Kinds } from "../model/kinds";
import type { Cell, Name, Thumbnail } from "../protocol/generated";
import { drawPlaced, frame, spriteOf } from "./preview";

/** Draws a published level to fit `canvas`, with the pictures of `tree`. */
export async function drawThumbnail(
  canvas: HTMLCanvasElement,
  tree: Tree,
  { tiles, rows, placed }: Thumbnail,
): Promise<void> {
  const [kinds, pen] = [new Kinds(await tree.catalogue()), canvas.getContext("2d")];
  if (!pen) return;
  const drawing = new AbortController();
  const assets = new Assets(tree, decodedMedia, drawing.signal);
  const used = new Set([...tiles, ...placed.map(([kind]) => kind)]);
  const sprites = [...used].flatMap((kind) => spriteOf(kinds, kind) ?? []);
  await Promise.allSettled(sprites.map((sprite) => assets.load(sprite)));

  const scale = frame(pen, mapBounds(Math.max(1, ...rows.map((row) => row.length)), rows.length));
  const ground = rows.flatMap((cells, row) =>
    cells.map((tile, column): [Name, Cell] => [tiles[tile] ?? "", [column, row]]),
  );
  drawPlaced({ pen, scale }, { assets, kinds }, [...placed, ...ground]);
  drawing.abort();
}
