import type { ReadonlySignal } from "@preact/signals-core";
import { type Content, isMoving, pictureNow, pictureOf } from "../canvas/media";
import type { Picture } from "../canvas/picture";
import type { Room } from "../canvas/room";
import { newPen } from "../canvas/screen";
import type { Layer, Pass, Pen } from "../canvas/surface";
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
import type { Box, Vec } from "../model/vec";
import type { Cell, Name } from "../protocol/generated";
import { isRunning } from "./tempo";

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

/** With no `motion`, animations stand at their first frames. */
export function drawCells(
  { pen, scale }: Pick<Pass, "pen" | "scale">,
  { content, paint, changes }: Ground,
  cells: Iterable<Cell>,
  motion?: Pass,
): void {
  const { terrain, kinds } = content;
  const look = (path: string | undefined): Picture | undefined =>
    motion ? pictureNow(motion, content, path) : pictureOf(content, path);
  const rasterOf = memoised((kind) =>
    look(kinds.tiles.get(kind)?.sprite)?.raster(HEX_WIDTH * scale),
  );
  pen.fillStyle = `rgb(${UNKNOWN_COLOUR.slice(0, 3).join()})`;
  for (const cell of cells) {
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
      const picture = look(kinds.marks.get(mark)?.sprite)?.raster(HEX_HEIGHT * scale);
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

function sortByMotion({ content, paint, changes }: Ground, visible: Box): [Cell[], Cell[]] {
  const { terrain, kinds } = content;
  const tileMoves = memoised((kind) => isMoving(content, kinds.tiles.get(kind)?.sprite));
  const markMoves = memoised((mark) => isMoving(content, kinds.marks.get(mark)?.sprite));
  const [still, moving]: [Cell[], Cell[]] = [[], []];
  for (const cell of cellsWithin(visible, terrain.width, terrain.height)) {
    const moves =
      tileMoves(terrain.tile(cell, paint, changes)) ||
      changes.get(cellKey(cell))?.marks.some(markMoves);
    (moves ? moving : still).push(cell);
  }
  return [still, moving];
}

/** Animated cells have a layer of their own, so that a frame costs only them. */
export function terrainLayers(room: Room, hidesTheRun: ReadonlySignal<boolean>): Layer[] {
  const inputs = (): unknown[] => {
    const { content, view } = room.stage.scene.value ?? {};
    const { paint } = room.draft.value;
    return [
      content,
      content?.assets.arrivals.value,
      view,
      view?.versions.cells,
      paint,
      hidesTheRun.value,
    ];
  };
  let overview: { inputs: unknown[]; canvas: HTMLCanvasElement } | undefined;
  // The two have the same inputs, so this is set anew before the second is drawn.
  let animated: { ground: Ground; cells: Cell[] } | undefined;
  const still: Layer = {
    mount: "slides",
    inputs,
    draw(pass) {
      animated = undefined;
      const scene = room.stage.scene.value;
      if (!scene) return;
      // The draft moves to a new level before the scene does.
      const paint = scene.content.level === room.level.value ? room.draft.value.paint : new Map();
      const changes = hidesTheRun.value ? new Map() : scene.view.cells;
      const ground = { content: scene.content, paint, changes };
      if (!isSeenFromAfar(pass.zoom)) {
        const [resting, cells] = sortByMotion(ground, pass.visible);
        animated = { ground, cells };
        drawCells(pass, ground, resting);
        return;
      }
      const now = inputs();
      if (!overview?.inputs.every((input, index) => input === now[index])) {
        overview = { inputs: now, canvas: overviewOf(ground) };
      }
      drawOverview(pass.pen, overview.canvas);
    },
  };
  const moving: Layer = {
    inputs: () => [...inputs(), isRunning(room)],
    isEmpty: () => !animated?.cells.length,
    draw: (pass) =>
      animated &&
      drawCells(pass, animated.ground, animated.cells, isRunning(room) ? pass : undefined),
  };
  return [still, moving];
}
