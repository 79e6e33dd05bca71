import { effect, signal } from "@preact/signals-core";
import type { Box, Vec } from "../model/vec";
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
  /**
   * One that `slides` is drawn wider than the view, and a pan moves that picture for as long as it
   * covers the view. One that is `fixed` is drawn in CSS pixels, and ignores the camera.
   */
  readonly mount?: "slides" | "fixed";
  /** How far from where it is drawn the picture is shown, read from signals. */
  offset?(): Vec | undefined;
  /** The fewest milliseconds between two redraws for changed inputs. The last change always shows. */
  pace?(zoom: number): number;
  draw(pass: Pass): void;
}

/** How far a sliding picture reaches past each edge of the view, in CSS pixels. */
const OVERSCAN = 128;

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

/** A view, in whole device pixels, so that a picture that is moved stays sharp. */
interface Framing {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
  readonly scale: number;
}

/** One layer's canvas. */
class Sheet {
  readonly pen = newPen(1, 1);
  /** Whether the layer's inputs differ from those that were drawn. */
  stale = true;
  timer = 0;
  private drawn: Framing | undefined;
  private drawnAt = -Infinity;

  constructor(
    readonly layer: Layer,
    private readonly camera: Camera,
    private readonly wake: (sheet: Sheet) => void,
  ) {
    this.pen.canvas.hidden = true;
    if (layer.mount === "slides") this.pen.canvas.style.willChange = "transform";
  }

  update(now: number): void {
    const { layer, drawn } = this;
    const { canvas } = this.pen;
    const isEmpty = layer.isEmpty?.() ?? false;
    if (canvas.hidden !== isEmpty) canvas.hidden = isEmpty;
    if (isEmpty) {
      this.drawn = undefined;
      return;
    }
    const [view, ratio] = [this.framing(), pixelRatio.value];
    const margin = layer.mount === "slides" ? Math.round(OVERSCAN * ratio) : 0;
    const [x, y] = drawn ? [drawn.left - view.left, drawn.top - view.top] : [0, 0];
    const covers =
      drawn?.scale === view.scale &&
      drawn.width === view.width &&
      drawn.height === view.height &&
      Math.max(Math.abs(x), Math.abs(y)) <= margin;
    const wait = this.drawnAt + (layer.pace?.(this.camera.zoom) ?? 0) - now;
    const keeps = covers && (!this.stale || wait > 0);
    if (!keeps) this.draw(view, margin, now);
    else if (this.stale) this.redrawAfter(wait);
    if (margin === 0) return;
    const [across, down] = keeps ? [x - margin, y - margin] : [-margin, -margin];
    canvas.style.transform = `translate(${across / ratio}px, ${down / ratio}px)`;
  }

  private framing(): Framing {
    const [{ camera, layer }, ratio] = [this, pixelRatio.value];
    const size = camera.size.value;
    const [width, height] = [Math.round(size.x * ratio), Math.round(size.y * ratio)];
    if (layer.mount === "fixed") return { left: 0, top: 0, width, height, scale: ratio };
    const [{ left, top }, scale] = [camera.visible, camera.zoom * ratio];
    const { x = 0, y = 0 } = layer.offset?.() ?? {};
    const corner = { left: Math.round((left - x) * scale), top: Math.round((top - y) * scale) };
    return { ...corner, width, height, scale };
  }

  private draw(view: Framing, margin: number, now: number): void {
    const [{ pen }, { scale }, ratio] = [this, view, pixelRatio.value];
    const [left, top] = [view.left - margin, view.top - margin];
    const [width, height] = [view.width + 2 * margin, view.height + 2 * margin];
    if (pen.canvas.width !== width || pen.canvas.height !== height) {
      Object.assign(pen.canvas, { width, height });
    }
    Object.assign(pen.canvas.style, { width: `${width / ratio}px`, height: `${height / ratio}px` });
    Object.assign(this, { stale: false, drawn: view, drawnAt: now });
    pen.clearRect(0, 0, width, height);
    pen.save();
    pen.setTransform(scale, 0, 0, scale, -left, -top);
    const [right, bottom] = [(left + width) / scale, (top + height) / scale];
    const visible = { left: left / scale, top: top / scale, right, bottom };
    let wait = Infinity;
    const again = (after = 0): void => {
      wait = Math.min(wait, after);
    };
    const zoom = this.layer.mount === "fixed" ? 1 : this.camera.zoom;
    this.layer.draw({ pen, visible, zoom, scale, now, again });
    pen.restore();
    this.redrawAfter(wait);
  }

  private redrawAfter(wait: number): void {
    const redraw = (): void => {
      this.stale = true;
      this.wake(this);
    };
    clearTimeout(this.timer);
    if (wait === 0) redraw();
    else if (wait < Infinity) this.timer = setTimeout(redraw, wait);
  }
}

/** Stacks a canvas for each layer in `host`. Returns the function that takes them away. */
export function mountLayers(host: HTMLElement, camera: Camera, layers: Layer[]): () => void {
  const awake = new Set<Sheet>();
  let request: number | undefined;
  const wake = (sheet: Sheet): void => {
    awake.add(sheet);
    request ??= requestAnimationFrame((now) => {
      request = undefined;
      for (const due of sheets.filter((each) => awake.delete(each))) due.update(now);
    });
  };
  const sheets = layers.map((layer) => new Sheet(layer, camera, wake));

  const measure = (): void => {
    camera.resize({ x: host.clientWidth, y: host.clientHeight });
  };
  const observer = new ResizeObserver(measure);
  observer.observe(host);
  measure();
  // Unlike `overflow: hidden`, this can't be scrolled.
  host.style.contain = "paint";

  const stops = sheets.flatMap((sheet) => {
    const { layer } = sheet;
    host.append(sheet.pen.canvas);
    let seen: readonly unknown[] = [];
    return [
      effect(() => {
        const inputs = [isStill.value, ...layer.inputs()];
        if (inputs.length === seen.length && inputs.every((each, at) => each === seen[at])) return;
        [seen, sheet.stale] = [inputs, true];
        wake(sheet);
      }),
      effect(() => {
        void [camera.size.value, pixelRatio.value, layer.offset?.()];
        if (layer.mount !== "fixed") void camera.pose.value;
        wake(sheet);
      }),
    ];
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
