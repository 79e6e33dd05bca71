import { computed, effect, type Signal } from "@preact/signals-core";
import type { Camera } from "../canvas/camera";
import type { Room } from "../canvas/room";
import { prefersStillness } from "../canvas/screen";
import { centreOf } from "../model/hex";
import { distance } from "../model/vec";

/** The time in which the camera makes up about two thirds of the way. */
const LAG_MS = 350;

/** Keeps the `wisp` in the middle of the view. Returns the function that stops it. */
export function follow(room: Room, camera: Camera, wisp: Signal<number | undefined>): () => void {
  const cell = computed(() => wisp.value && room.stage.scene.value?.view.wisp(wisp.value)?.at);
  const zoom = computed(() => camera.zoom);
  let [request, then] = [0, 0];

  const chase = (now: number): void => {
    request = 0;
    if (!cell.value) return;
    const [goal, pose] = [centreOf(cell.value), camera.pose.value];
    const isThere = prefersStillness() || distance(goal, pose) * pose.zoom < 0.5;
    const left = isThere ? 0 : Math.exp(-Math.max(0, now - then) / LAG_MS);
    camera.lookAt({ x: goal.x + (pose.x - goal.x) * left, y: goal.y + (pose.y - goal.y) * left });
    then = now;
    if (!isThere) request ||= requestAnimationFrame(chase);
  };
  const stop = effect(() => {
    // Zooming and resizing move the middle of the view too.
    const isAfoot = cell.value && zoom.value && camera.size.value;
    if (!isAfoot || request) return;
    then = performance.now();
    request = requestAnimationFrame(chase);
  });
  return () => {
    stop();
    cancelAnimationFrame(request);
  };
}
