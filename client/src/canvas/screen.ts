import { signal } from "@preact/signals-core";

export const pixelRatio = signal(1);

function watchPixelRatio(): void {
  pixelRatio.value = devicePixelRatio;
  const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
  query.addEventListener("change", watchPixelRatio, { once: true });
}
watchPixelRatio();

const stillness = matchMedia("(prefers-reduced-motion: reduce)");
export const isStill = signal(stillness.matches);
stillness.addEventListener("change", () => {
  isStill.value = stillness.matches;
});

export function prefersStillness(): boolean {
  return isStill.peek();
}

export function newPen(width: number, height: number): CanvasRenderingContext2D {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser can't draw on a canvas");
  return pen;
}
