import { type Content, pictureOf } from "../canvas/media";
import type { Room } from "../canvas/room";
import { type Layer, newPen, type Pass, type Pen } from "../canvas/surface";
import type { Draft } from "../model/draft";
import {
  cellKey,
  cellsWithin,
  centreOf,
  HEX_HEIGHT,
  HEX_WIDTH,
  mapBounds,
  ROW_HEIGHT,
} from "../model/hex";
import type { RunView } from "../model/run-view";
import type { Vec } from "../model/vec";
import type { Name } from "../protocol/generated";

/** With cells narrower than this, in CSS pixels, there are too many to draw one by one. */
const OVERVIEW_BELOW = 12;
const UNKNOWN_COLOUR = [58, 74, 78, 255];

export interface Ground {
  readonly content: Pick<Content, "assets" | "kinds" | "terrain">;
  readonly paint: Draft["paint"];
  readonly changes: RunView["cells"];
}

export function traceHex(pen: Pen, { x, y }: Vec, size = 1): void {
  const [side, tip] = [(HEX_WIDTH / 2) * size, (HEX_HEIGHT / 2) * size];
  pen.moveTo(x, y - tip);
  pen.lineTo(x + side, y - tip / 2);
  pen.lineTo(x + side, y + tip / 2);
  pen.lineTo(x, y + tip);
  pen.lineTo(x - side, y + tip / 2);
  pen.lineTo(x - side, y - tip / 2);
  pen.closePath();
}

function memoised<Value>(make: (kind: Name) => Value): (kind: Name) => Value {
  const made = new Map<Name, { value: Value }>();
  return (kind) => {
    const entry = made.get(kind) ?? { value: make(kind) };
    made.set(kind, entry);
    return entry.value;
  };
}

export function drawCells(
  { pen, visible, scale }: Pick<Pass, "pen" | "visible" | "scale">,
  { content, paint, changes }: Ground,
): void {
  const { terrain, kinds } = content;
  const rasterOf = memoised((kind) =>
    pictureOf(content, kinds.tiles.get(kind)?.sprite)?.raster(HEX_WIDTH * scale),
  );
  pen.fillStyle = `rgb(${UNKNOWN_COLOUR.slice(0, 3).join()})`;
  for (const cell of cellsWithin(visible, terrain.width, terrain.height)) {
    const at = centreOf(cell);
    const raster = rasterOf(terrain.tile(cell, paint, changes));
    const top = at.y - HEX_HEIGHT / 2;
    if (raster) pen.drawImage(raster, at.x - HEX_WIDTH / 2, top, HEX_WIDTH, HEX_HEIGHT);
    else {
      pen.beginPath();
      traceHex(pen, at, 0.94);
      pen.fill();
    }
    for (const mark of changes.get(cellKey(cell))?.marks ?? []) {
      const picture = pictureOf(content, kinds.marks.get(mark)?.sprite)?.raster(HEX_HEIGHT * scale);
      if (picture) pen.drawImage(picture, at.x - HEX_HEIGHT / 2, top, HEX_HEIGHT, HEX_HEIGHT);
    }
  }
}

/** The whole map at two pixels a cell, so that odd rows can sit half a cell to the right. */
export function overviewOf({ content, paint, changes }: Ground): HTMLCanvasElement {
  const { terrain, kinds } = content;
  const { width, height } = terrain;
  const colourOf = memoised(
    (kind) => pictureOf(content, kinds.tiles.get(kind)?.sprite)?.colour ?? UNKNOWN_COLOUR,
  );
  const image = new ImageData(2 * width + 1, height);
  for (const cell of cellsWithin(mapBounds(width, height), width, height)) {
    const colour = colourOf(terrain.tile(cell, paint, changes));
    const offset = 4 * (cell[1] * image.width + 2 * cell[0] + (cell[1] & 1));
    image.data.set(colour, offset);
    image.data.set(colour, offset + 4);
  }
  const pen = newPen(image.width, image.height);
  pen.putImageData(image, 0, 0);
  return pen.canvas;
}

export function isSeenFromAfar(zoom: number): boolean {
  return zoom * HEX_WIDTH < OVERVIEW_BELOW;
}

export function drawOverview(pen: Pen, overview: HTMLCanvasElement): void {
  const [width, height] = [(overview.width * HEX_WIDTH) / 2, overview.height * ROW_HEIGHT];
  pen.imageSmoothingEnabled = false;
  pen.drawImage(overview, -HEX_WIDTH / 2, -ROW_HEIGHT / 2, width, height);
}

export function terrainLayer(room: Room): Layer {
  const inputs = (): unknown[] => {
    const { content, view } = room.stage.scene.value ?? {};
    const { paint } = room.draft.value;
    return [content, content?.assets.arrivals.value, view, view?.versions.cells, paint];
  };
  let overview: { inputs: unknown[]; canvas: HTMLCanvasElement } | undefined;
  return {
    inputs,
    draw(pass) {
      const scene = room.stage.scene.value;
      if (!scene) return;
      // The draft moves to a new level before the scene does.
      const paint = scene.content.level === room.level.value ? room.draft.value.paint : new Map();
      const ground = { content: scene.content, paint, changes: scene.view.cells };
      if (!isSeenFromAfar(pass.zoom)) {
        drawCells(pass, ground);
        return;
      }
      const now = inputs();
      if (!overview?.inputs.every((input, index) => input === now[index])) {
        overview = { inputs: now, canvas: overviewOf(ground) };
      }
      drawOverview(pass.pen, overview.canvas);
    },
  };
}
