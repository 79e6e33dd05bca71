import { clamp, type Vec } from "../model/vec";
import type { Camera } from "./camera";
import type { Tool } from "./tool";

/** In CSS pixels, and those to a millisecond. */
const EDGE = { mouse: 16, touch: 32, speed: 0.8 };
/** A gesture that only passes an edge, or ends there, moves nothing. */
const PATIENCE_MS = 250;
const RAMP_MS = 400;

/** How hard a pointer leans on each edge of a view, from -1 to 1. */
function leaning(screen: Vec, size: Vec, margin: number): Vec {
  const along = (at: number, length: number): number =>
    clamp((at - clamp(at, margin, length - margin)) / (2 * margin), -1, 1);
  return { x: along(screen.x, size.x), y: along(screen.y, size.y) };
}

/** Moves the view while a gesture leans on its edge. Returns its undoing. */
export function panAtEdges(host: HTMLElement, camera: Camera, tool: Tool): () => void {
  let frame = 0;
  let clock: { began: number; last: number } | undefined;
  const tick = (now: number): void => {
    const pointer = tool.state.roams ? tool.last : undefined;
    const margin = pointer?.touch ? EDGE.touch : EDGE.mouse;
    const lean = pointer && leaning(pointer.screen, camera.size.peek(), margin);
    if (!lean || (lean.x === 0 && lean.y === 0)) {
      [frame, clock] = [0, undefined];
      return;
    }
    clock ??= { began: now, last: now };
    const ramp = clamp((now - clock.began - PATIENCE_MS) / RAMP_MS, 0, 1);
    const far = ramp * EDGE.speed * Math.min(now - clock.last, 50);
    clock.last = now;
    if (far > 0) camera.pan({ x: -lean.x * far, y: -lean.y * far });
    frame = requestAnimationFrame(tick);
  };
  const watch = (): void => {
    if (tool.state.roams) frame ||= requestAnimationFrame(tick);
  };
  host.addEventListener("pointermove", watch);
  return () => {
    cancelAnimationFrame(frame);
    host.removeEventListener("pointermove", watch);
  };
}
