import { type ReadonlySignal, signal } from "@preact/signals-core";

export const pixelRatio = signal(1);

function watchPixelRatio(): void {
  pixelRatio.value = devicePixelRatio;
  const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
  query.addEventListener("change", watchPixelRatio, { once: true });
}
watchPixelRatio();

/** Whether a media query matches, for as long as the page lives. */
export function matching(query: string): ReadonlySignal<boolean> {
  const media = matchMedia(query);
  const matches = signal(media.matches);
  media.addEventListener("change", () => {
    matches.value = media.matches;
  });
  return matches;
}

export const isStill = matching("(prefers-reduced-motion: reduce)");

export function prefersStillness(): boolean {
  return isStill.peek();
}

export function newPen(width: number, height: number): CanvasRenderingContext2D {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser can't draw on a canvas");
  return pen;
}
