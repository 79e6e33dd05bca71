import { effect, signal } from "@preact/signals-core";
import type { Box } from "../model/vec";
import type { Camera } from "./camera";

export type Pen = CanvasRenderingContext2D;

/** One redraw of one layer. The pen is cleared, and set to draw in world units. */
export interface Pass {
  readonly pen: Pen;
  readonly visible: Box;
  /** CSS pixels to a unit. */
  readonly zoom: number;
  /** Device pixels to a unit. */
  readonly scale: number;
  readonly now: number;
  /** Asks for another pass, for something in motion: at once, or after so many milliseconds. */
  again(after?: number): void;
}

export interface Layer {
  /** What the picture depends on, read from signals. It is redrawn when any of these differs. */
  inputs(): readonly unknown[];
  /** A layer that stays empty is left untouched, which spares the browser a canvas to compose. */
  isEmpty?(): boolean;
  draw(pass: Pass): void;
}

const pixelRatio = signal(1);

function watchPixelRatio(): void {
  pixelRatio.value = devicePixelRatio;
  const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
  query.addEventListener("change", watchPixelRatio, { once: true });
}
watchPixelRatio();

const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const isStill = signal(stillness.matches);
stillness.addEventListener("change", () => {
  isStill.value = stillness.matches;
});

export function prefersStillness(): boolean {
  return isStill.peek();
}

export function newPen(width: number, height: number): Pen {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser can't draw on a canvas");
  return pen;
}

/** Stacks a canvas for each layer in `host`. Returns the function that takes them away. */
export function mountLayers(host: HTMLElement, camera: Camera, layers: Layer[]): () => void {
  const sheets = layers.map((layer) => ({
    layer,
    pen: newPen(0, 0),
    dirty: true,
    empty: true,
    timer: 0,
  }));
  let request: number | undefined;

  const redraw = (now: number): void => {
    request = undefined;
    const { visible, zoom } = camera;
    const ratio = pixelRatio.value;
    const width = Math.round(camera.size.value.x * ratio);
    const height = Math.round(camera.size.value.y * ratio);
    const scale = zoom * ratio;
    for (const sheet of sheets.filter(({ dirty }) => dirty)) {
      const { pen, layer } = sheet;
      sheet.dirty = false;
      if (pen.canvas.width !== width || pen.canvas.height !== height) {
        Object.assign(pen.canvas, { width, height });
      }
      const wasEmpty = sheet.empty;
      sheet.empty = layer.isEmpty?.() ?? false;
      if (wasEmpty && sheet.empty) continue;
      pen.clearRect(0, 0, width, height);
      pen.save();
      pen.setTransform(scale, 0, 0, scale, -visible.left * scale, -visible.top * scale);
      let wait = Infinity;
      const again = (after = 0): void => {
        wait = Math.min(wait, after);
      };
      layer.draw({ pen, visible, zoom, scale, now, again });
      pen.restore();
      clearTimeout(sheet.timer);
      if (wait === 0) invalidate(sheet);
      else if (wait < Infinity) sheet.timer = setTimeout(() => invalidate(sheet), wait);
    }
  };
  const invalidate = (sheet: { dirty: boolean }): void => {
    sheet.dirty = true;
    request ??= requestAnimationFrame(redraw);
  };

  const measure = (): void => {
    camera.resize({ x: host.clientWidth, y: host.clientHeight });
  };
  const observer = new ResizeObserver(measure);
  observer.observe(host);
  measure();

  const stops = sheets.map((sheet) => {
    host.append(sheet.pen.canvas);
    let seen: readonly unknown[] = [];
    return effect(() => {
      const inputs = [camera.pose.value, camera.size.value, pixelRatio.value, isStill.value];
      const all = [...inputs, ...sheet.layer.inputs()];
      if (all.some((input, index) => input !== seen[index])) invalidate(sheet);
      seen = all;
    });
  });

  return () => {
    for (const stop of stops) stop();
    for (const { pen, timer } of sheets) {
      pen.canvas.remove();
      clearTimeout(timer);
    }
    observer.disconnect();
    if (request !== undefined) cancelAnimationFrame(request);
  };
}
