import type { Vec } from "../model/vec";
import type { Camera } from "./camera";
import { type Pointer, type State, strayed } from "./tool";

/** Drags the view along. Let go where it was pressed, it was a click. */
export class Panning implements State {
  cursor = "default";
  private last: Vec;
  private moved = false;

  constructor(
    private readonly camera: Camera,
    private readonly start: Pointer,
    private readonly clicked?: () => void,
  ) {
    this.last = start.screen;
  }

  move(pointer: Pointer): undefined {
    if (!this.moved && !strayed(this.start, pointer)) return;
    const { screen } = pointer;
    this.moved = true;
    this.cursor = "grabbing";
    this.camera.pan({ x: screen.x - this.last.x, y: screen.y - this.last.y });
    this.last = screen;
  }

  up(): undefined {
    if (!this.moved) this.clicked?.();
  }
}
