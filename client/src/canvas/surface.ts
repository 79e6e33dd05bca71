import { effect } from "@preact/signals-core";
import type { Box, Vec } from "../model/vec";
import type { Camera } from "./camera";
import { isStill, pixelRatio } from "./screen";
import { Sheet } from "./sheet";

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
  isEmpty?(zoom: number): boolean;
  /**
   * One that `slides` is drawn wider than the view, and a pan moves that picture for as long as it
   * covers the view. One that is `fixed` is drawn in CSS pixels, and ignores the camera.
   */
  readonly mount?: "slides" | "fixed";
  /** How far from where it is drawn the picture is shown, read from signals. */
  offset?(): Vec | undefined;
  /** Like `inputs`, for what a run changes. Such a redraw may wait for a frame with time to spare. */
  ticks?(): readonly unknown[];
  /** The fewest milliseconds between two redraws for `ticks`. The last change always shows. */
  pace?(zoom: number): number;
  draw(pass: Pass): void;
}

/** Once a frame's drawing has taken this long, what can wait does. */
const BUDGET_MS = 1.5;
const LONGEST_WAIT_MS = 120;

/** Every view's sheets share one frame, and so one budget. */
const mounted = new Set<Sheet>();
const awake = new Set<Sheet>();
let isFrameDue = false;

function wake(sheet: Sheet): void {
  awake.add(sheet);
  if (!isFrameDue) requestAnimationFrame(frame);
  isFrameDue = true;
}

function frame(now: number): void {
  isFrameDue = false;
  const began = performance.now();
  const due = [...mounted].filter((sheet) => awake.delete(sheet));
  const waiting = due.filter((sheet) => sheet.update(now));
  waiting.sort((a, b) => a.wantedSince - b.wantedSince);
  for (const [place, sheet] of waiting.entries()) {
    const isOverdue = place === 0 && now - sheet.wantedSince > LONGEST_WAIT_MS;
    if (isOverdue || performance.now() - began < BUDGET_MS) sheet.draw(now);
    else wake(sheet);
  }
}

/** Calls `changed` at first, and whenever what `read` lists is not as before. */
function watch(read: () => readonly unknown[], changed: () => void): () => void {
  let seen: readonly unknown[] | undefined;
  return effect(() => {
    const [before, now] = [seen, read()];
    seen = now;
    if (now.length !== before?.length || now.some((each, at) => each !== before[at])) changed();
  });
}

/** Stacks a canvas for each layer in `host`. Returns the function that takes them away. */
export function mountLayers(host: HTMLElement, camera: Camera, layers: Layer[]): () => void {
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
    mounted.add(sheet);
    return [
      watch(
        () => [isStill.value, ...layer.inputs()],
        () => sheet.spoil(),
      ),
      watch(
        () => layer.ticks?.() ?? [],
        () => sheet.tick(),
      ),
      watch(
        () => [
          camera.size.value,
          pixelRatio.value,
          layer.offset?.(),
          layer.mount !== "fixed" && camera.pose.value,
        ],
        () => wake(sheet),
      ),
    ];
  });

  return () => {
    for (const stop of stops) stop();
    for (const sheet of sheets) {
      mounted.delete(sheet);
      awake.delete(sheet);
      sheet.remove();
    }
    observer.disconnect();
  };
}
