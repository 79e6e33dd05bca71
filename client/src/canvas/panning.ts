import { distance, type Vec } from "../model/vec";
import type { Camera } from "./camera";
import { DRAG_THRESHOLD, type Pointer, type State } from "./tool";

/** Drags the view along. Let go where it was pressed, it was a click. */
export class Panning implements State {
  cursor = "default";
  private last: Vec;
  private moved = false;

  constructor(
    private readonly camera: Camera,
    start: Pointer,
    private readonly clicked?: () => void,
  ) {
    this.last = start.screen;
  }

  move({ screen }: Pointer): undefined {
    if (!this.moved && distance(screen, this.last) < DRAG_THRESHOLD) return;
    this.moved = true;
    this.cursor = "grabbing";
    this.camera.pan({ x: screen.x - this.last.x, y: screen.y - this.last.y });
    this.last = screen;
  }

  up(): undefined {
    if (!this.moved) this.clicked?.();
  }
}
