import { disc, FAMILY_INK, FONT, INK, scatter } from "../canvas/ink";
import { type Picture, stepUp } from "../canvas/picture";
import { newPen } from "../canvas/screen";
import type { Pen } from "../canvas/surface";
import type { Family } from "../protocol/generated";
import { STONE } from "./layout";

/** The room around a stone for its shadow. */
export const MARGIN = 10;
const GLYPH = 38;
/** The room around a lit stone for its halo. */
export const HALO = 30;
const MAX_CARVINGS = 24;
const MAX_OUTLINES = 256;
const UNKNOWN_INK = { rim: "#7d8f92", top: "#3a4a4e", bottom: "#232f33" };

type Ink = typeof UNKNOWN_INK;

function roundedPolygon(corners: readonly (readonly [number, number])[], radius: number): Path2D {
  const path = new Path2D();
  corners.forEach(([x, y], index) => {
    const [nextX, nextY] = corners[(index + 1) % corners.length] ?? [x, y];
    const [lastX, lastY] = corners.at(index - 1) ?? [x, y];
    if (index === 0) path.moveTo((lastX + x) / 2, (lastY + y) / 2);
    path.arcTo(x, y, nextX, nextY, radius);
  });
  path.closePath();
  return path;
}

function cutOutline(family: Family | undefined, height: number, swell: number): Path2D {
  const [x, y] = [STONE / 2 + swell, height / 2 + swell];
  if (family === "memory") {
    const cut = 18 + swell * 0.6;
    // biome-ignore format: a list of corners
    return roundedPolygon([
      [cut - x, -y], [x - cut, -y], [x, cut - y], [x, y - cut],
      [x - cut, y], [cut - x, y], [-x, y - cut], [-x, cut - y],
    ], 5 + swell);
  }
  if (family === "action") {
    const shoulder = 16 + swell / 2;
    // biome-ignore format: a list of corners
    return roundedPolygon([[-x, -y], [shoulder, -y], [x + 5, 0], [shoulder, y], [-x, y]], 8 + swell);
  }
  const path = new Path2D();
  path.roundRect(-x, -y, 2 * x, 2 * y, family === "sense" ? x : 13 + swell);
  return path;
}

const outlines = new Map<string, Path2D>();

/** Each family has a shape, so that it can be told without its colour. */
export function outline(family: Family | undefined, height: number, swell = 0): Path2D {
  const key = `${family} ${height} ${swell}`;
  if (outlines.size >= MAX_OUTLINES) outlines.clear();
  const path = outlines.get(key) ?? cutOutline(family, height, swell);
  outlines.set(key, path);
  return path;
}

/** Facets, grain and a crack. */
function weather(pen: Pen, height: number, random: () => number): void {
  const spot = (): [number, number] => [(random() - 0.5) * 76, (random() - 0.5) * (height + 12)];
  for (let facet = 0; facet < 16; facet++) {
    pen.beginPath();
    for (let corner = 0; corner < 3; corner++) pen.lineTo(...spot());
    pen.fillStyle = facet % 2 ? "#ffffff0b" : "#00000016";
    pen.fill();
  }
  for (let fleck = 0; fleck < 150; fleck++) {
    pen.beginPath();
    disc(pen, ...spot(), 0.25 + random() * 0.6);
    pen.fillStyle = fleck % 2 ? "#ffffff1c" : "#00000030";
    pen.fill();
  }
  const crack = new Path2D();
  for (let [x, y] = [4 + random() * 16, height / 2]; y > height / 2 - 16; y -= 4) {
    crack.lineTo(x, y);
    x += random() * 7 - 3;
  }
  Object.assign(pen, { lineWidth: 0.9, strokeStyle: "#00000070" });
  pen.stroke(crack);
}

function growMoss(pen: Pen, height: number, random: () => number): void {
  for (let tuft = 0; tuft < 60; tuft++) {
    const [angle, depth] = [1.9 + random() * 0.9, random() ** 2];
    const [x, y] = [Math.cos(angle), Math.sin(angle)].map((part) => part * (39 - 12 * depth));
    pen.beginPath();
    disc(pen, x ?? 0, (y ?? 0) + (height - STONE) / 2, 2.6 - 1.8 * depth);
    pen.fillStyle = ["#3d7046b0", "#57904fa0", "#7fb36380"][tuft % 3] ?? "";
    pen.fill();
  }
}

function hew(pen: Pen, family: Family | undefined, ink: Ink, height: number, scale: number): void {
  const shape = outline(family, height);
  const random = scatter(height + (family?.charCodeAt(0) ?? 0));
  const slope = (top: string, bottom: string): CanvasGradient => {
    const gradient = pen.createLinearGradient(-14, -height / 2, 14, height / 2);
    gradient.addColorStop(0, top);
    gradient.addColorStop(1, bottom);
    return gradient;
  };

  // The slab's thickness shows below its face.
  pen.save();
  pen.translate(0, 3);
  Object.assign(pen, { shadowColor: "#000c", shadowBlur: 5 * scale, shadowOffsetY: 2 * scale });
  pen.fillStyle = ink.bottom;
  pen.fill(shape);
  pen.fillStyle = "#00000070";
  pen.fill(shape);
  pen.restore();

  pen.save();
  pen.fillStyle = slope(ink.top, ink.bottom);
  pen.fill(shape);
  pen.clip(shape);
  Object.assign(pen, { lineWidth: 8, strokeStyle: slope("#ffffff3c", "#00000038") });
  pen.stroke(shape);
  weather(pen, height, random);
  Object.assign(pen, { lineWidth: 2.6, strokeStyle: "#00000058" });
  pen.stroke(outline(family, height, -5));
  Object.assign(pen, { lineWidth: 1, strokeStyle: `${ink.rim}b0` });
  pen.stroke(outline(family, height, -5));
  Object.assign(pen, { lineWidth: 2, strokeStyle: slope(`${ink.rim}b0`, `${ink.rim}30`) });
  pen.stroke(shape);
  growMoss(pen, height, random);
  pen.restore();
}

/** The glyph in one colour, or with a see-through one, tinted. */
function dyed(icon: Picture, scale: number, colour: string): HTMLCanvasElement {
  const raster = icon.raster(GLYPH * scale);
  const pen = newPen(raster.width, raster.height);
  pen.drawImage(raster, 0, 0);
  Object.assign(pen, { globalCompositeOperation: "source-atop", fillStyle: colour });
  pen.fillRect(0, 0, raster.width, raster.height);
  return pen.canvas;
}

/** What is laid over a lit stone: a halo and a burning groove. */
function kindle(pen: Pen, family: Family | undefined, height: number, scale: number): void {
  pen.save();
  Object.assign(pen, { shadowColor: "#ffc53db0", shadowBlur: 22 * scale, fillStyle: INK.lit });
  pen.fill(outline(family, height));
  Object.assign(pen, { shadowBlur: 0, shadowColor: "#0000", globalAlpha: 0.93 });
  pen.globalCompositeOperation = "destination-out";
  pen.fill(outline(family, height));
  pen.restore();
  Object.assign(pen, { shadowColor: "#ffb020", shadowBlur: 7 * scale });
  Object.assign(pen, { lineWidth: 2.4, strokeStyle: "#ffe9a3" });
  pen.stroke(outline(family, height, -5));
}

/** A `lit` picture goes on top of a `plain` one. */
export type Finish = "plain" | "muted" | "lit";

const NO_ICON = {};
const carvings = new WeakMap<object, Map<string, HTMLCanvasElement>>();

/** A stone with its glyph and `MARGIN` around it, or if lit, `HALO`. Drawn once for each size. */
export function stonePicture(
  family: Family | undefined,
  icon: Picture | undefined,
  height: number,
  wantedScale: number,
  finish: Finish = "plain",
): HTMLCanvasElement {
  const scale = stepUp(wantedScale);
  const key = `${family} ${height} ${scale} ${finish}`;
  const made = carvings.get(icon ?? NO_ICON) ?? new Map<string, HTMLCanvasElement>();
  const ready = made.get(key);
  if (ready) return ready;

  const room = finish === "lit" ? HALO : MARGIN;
  const [wide, high] = [STONE + 2 * room, height + 2 * room];
  const pen = newPen(Math.ceil(wide * scale), Math.ceil(high * scale));
  pen.scale(pen.canvas.width / wide, pen.canvas.height / high);
  pen.translate(wide / 2, high / 2);
  const ink = family && finish !== "muted" ? FAMILY_INK[family] : UNKNOWN_INK;
  if (finish === "lit") kindle(pen, family, height, scale);
  else hew(pen, family, ink, height, scale);

  if (icon) {
    const left = -GLYPH / 2 - (family === "action" ? 2 : 0);
    const stamp = (colour: string, down: number): void =>
      pen.drawImage(dyed(icon, scale, colour), left, down - GLYPH / 2, GLYPH, GLYPH);
    if (finish === "lit") stamp("#fffbe8d0", 0);
    else {
      // The shadow of a groove falls from its upper edge.
      stamp("#04100f", -1.3);
      stamp(`${ink.rim}${finish === "muted" ? "ff" : "90"}`, 0);
    }
  } else if (finish !== "lit") {
    Object.assign(pen, { font: `600 28px ${FONT}`, textAlign: "center", fillStyle: INK.faint });
    pen.fillText("?", 0, 10);
  }

  if (made.size >= MAX_CARVINGS) made.clear();
  carvings.set(icon ?? NO_ICON, made.set(key, pen.canvas));
  return pen.canvas;
}
