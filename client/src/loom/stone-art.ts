import { FAMILY_INK, FONT, INK } from "../canvas/ink";
import { type Picture, stepUp } from "../canvas/picture";
import { newPen, type Pen } from "../canvas/surface";
import type { Family } from "../protocol/generated";
import { STONE } from "./layout";

/** The room around a stone for its shadow. */
export const MARGIN = 10;
const GLYPH = 40;
const MAX_CARVINGS = 16;
const UNKNOWN_INK = { rim: "#7d8f92", top: "#3a4a4e", bottom: "#232f33" };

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

/** Each family has a shape, so that it can be told without its colour. */
export function outline(family: Family | undefined, height: number, swell = 0): Path2D {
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

function carve(pen: Pen, family: Family | undefined, height: number, scale: number): void {
  const ink = family ? FAMILY_INK[family] : UNKNOWN_INK;
  const shape = outline(family, height);
  const face = pen.createLinearGradient(-12, -height / 2, 12, height / 2);
  face.addColorStop(0, ink.top);
  face.addColorStop(1, ink.bottom);

  pen.save();
  Object.assign(pen, { shadowColor: "#000b", shadowBlur: 6 * scale, shadowOffsetY: 3 * scale });
  pen.fillStyle = face;
  pen.fill(shape);
  pen.restore();

  // Flecks, a lit upper edge and a dark lower one make it stone and not a button.
  pen.save();
  pen.clip(shape);
  for (let fleck = 0; fleck < 70; fleck++) {
    pen.fillStyle = fleck % 2 ? "#ffffff12" : "#00000020";
    const [x, y] = [((fleck * 0.7549) % 1) - 0.5, ((fleck * 0.5698) % 1) - 0.5];
    pen.beginPath();
    pen.ellipse(x * STONE, y * height, 0.6 + (fleck % 3) * 0.6, 0.7, fleck, 0, 2 * Math.PI);
    pen.fill();
  }
  pen.lineWidth = 4;
  pen.translate(0, 1.5);
  pen.strokeStyle = "#ffffff26";
  pen.stroke(shape);
  pen.translate(0, -4);
  pen.strokeStyle = "#00000045";
  pen.stroke(shape);
  pen.restore();

  pen.lineWidth = 1.5;
  pen.strokeStyle = `${ink.rim}d0`;
  pen.stroke(shape);
  pen.lineWidth = 1;
  pen.strokeStyle = "#00000038";
  pen.stroke(outline(family, height, -5));
}

const NO_ICON = {};
const carvings = new WeakMap<object, Map<string, HTMLCanvasElement>>();

/** A stone with its glyph and `MARGIN` around it, drawn once for each size. */
export function stonePicture(
  family: Family | undefined,
  icon: Picture | undefined,
  height: number,
  wantedScale: number,
): HTMLCanvasElement {
  const scale = stepUp(wantedScale);
  const key = `${family} ${height} ${scale}`;
  const made = carvings.get(icon ?? NO_ICON) ?? new Map<string, HTMLCanvasElement>();
  const ready = made.get(key);
  if (ready) return ready;

  const [wide, high] = [STONE + 2 * MARGIN, height + 2 * MARGIN];
  const pen = newPen(Math.ceil(wide * scale), Math.ceil(high * scale));
  pen.scale(pen.canvas.width / wide, pen.canvas.height / high);
  pen.translate(wide / 2, high / 2);
  carve(pen, family, height, scale);
  if (icon) {
    Object.assign(pen, { shadowColor: "#000c", shadowBlur: scale, shadowOffsetY: scale });
    const left = -GLYPH / 2 - (family === "action" ? 2 : 0);
    pen.drawImage(icon.raster(GLYPH * scale), left, -GLYPH / 2, GLYPH, GLYPH);
  } else {
    Object.assign(pen, { font: `600 28px ${FONT}`, textAlign: "center", fillStyle: INK.faint });
    pen.fillText("?", 0, 10);
  }

  if (made.size >= MAX_CARVINGS) made.clear();
  carvings.set(icon ?? NO_ICON, made.set(key, pen.canvas));
  return pen.canvas;
}
