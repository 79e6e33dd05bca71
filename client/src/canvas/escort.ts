import { effect } from "@preact/signals-core";
import type { Box } from "../model/vec";
import type { Camera } from "./camera";
import { prefersStillness } from "./screen";

/** The time in which the camera makes up about two thirds of the way. */
const LAG_MS = 130;
const ARRIVAL_MS = 7 * LAG_MS;

/**
 * Keeps `camera` on the box that `goal` reads from signals, and calls `tookOver` when the user moves
 * it. Returns the function that stops it.
 */
export function escort(
  camera: Camera,
  goal: () => Box | undefined,
  tookOver: () => void,
): () => void {
  let [request, then, arrival] = [0, 0, 0];
  let isSteering = false;

  const chase = (now: number): void => {
    request = 0;
    const [box, size, pose] = [goal(), camera.size.value, camera.pose.value];
    if (!box) return;
    const zoom = Math.min(size.x / (box.right - box.left), size.y / (box.bottom - box.top));
    // A pane that is hidden, here or there, has no size.
    if (!(zoom > 0 && zoom < Infinity)) return;
    const isThere = prefersStillness() || now >= arrival;
    const share = isThere ? 1 : 1 - Math.exp(-Math.max(0, now - then) / LAG_MS);
    const [x, y] = [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
    isSteering = true;
    camera.zoomBy((zoom / pose.zoom) ** share);
    camera.lookAt({ x: pose.x + (x - pose.x) * share, y: pose.y + (y - pose.y) * share });
    isSteering = false;
    then = now;
    if (!isThere) request = requestAnimationFrame(chase);
  };
  const aim = (): void => {
    arrival = performance.now() + ARRIVAL_MS;
    if (request) return;
    then = performance.now();
    request = requestAnimationFrame(chase);
  };

  let seen = camera.pose.peek();
  const stops = [
    effect(() => {
      void [goal(), camera.size.value];
      aim();
    }),
    camera.pose.subscribe((pose) => {
      const wasMoved = pose !== seen && !isSteering;
      seen = pose;
      // A resize or a change of level moves it too, but not in answer to a key or a pointer.
      if (wasMoved && window.event instanceof UIEvent) tookOver();
      else if (wasMoved) aim();
    }),
  ];
  return () => {
    for (const stop of stops) stop();
    cancelAnimationFrame(request);
  };
}
