import { signal } from "@preact/signals-core";
import { type Box, clamp, type Vec } from "../model/vec";
import { Emitter } from "../sync/emitter";

/** The point in the middle of the view, and how many CSS pixels a unit takes. */
export interface Pose extends Vec {
  readonly zoom: number;
}

export class Camera {
  readonly pose = signal<Pose>({ x: 0, y: 0, zoom: 1 });
  readonly size = signal<Vec>({ x: 0, y: 0 });
  /** Whether the user has moved it since it was last fitted. */
  steered = false;
  /** Tells each time that the user drags the view. */
  readonly pans = new Emitter<void>();

  constructor(
    private readonly minZoom: number,
    private readonly maxZoom: number,
  ) {}

  get zoom(): number {
    return this.pose.value.zoom;
  }

  get visible(): Box {
    const { x: left, y: top } = this.toWorld({ x: 0, y: 0 });
    const { x: right, y: bottom } = this.toWorld(this.size.value);
    return { left, top, right, bottom };
  }

  toWorld(screen: Vec): Vec {
    const [{ x, y, zoom }, size] = [this.pose.value, this.size.value];
    return { x: x + (screen.x - size.x / 2) / zoom, y: y + (screen.y - size.y / 2) / zoom };
  }

  toScreen(world: Vec): Vec {
    const [{ x, y, zoom }, size] = [this.pose.value, this.size.value];
    return { x: (world.x - x) * zoom + size.x / 2, y: (world.y - y) * zoom + size.y / 2 };
  }

  /** Keeps the top left corner, so that a panel opening below moves nothing under the pointer. */
  resize(size: Vec): void {
    const [{ x, y, zoom }, old] = [this.pose.peek(), this.size.peek()];
    if (size.x === old.x && size.y === old.y) return;
    const [wider, higher] = [(size.x - old.x) / zoom, (size.y - old.y) / zoom];
    this.pose.value = { x: x + wider / 2, y: y + higher / 2, zoom };
    this.size.value = size;
  }

  /** Moves what is shown by so many CSS pixels. */
  pan(by: Vec): void {
    const { x, y, zoom } = this.pose.value;
    this.pose.value = { x: x - by.x / zoom, y: y - by.y / zoom, zoom };
    this.steered = true;
    this.pans.emit();
  }

  lookAt({ x, y }: Vec, zoom = this.pose.peek().zoom): void {
    this.pose.value = { x, y, zoom };
    this.steered = true;
  }

  /** Keeps what is at `screen` there. */
  zoomBy(factor: number, screen?: Vec): void {
    const pose = this.pose.value;
    const anchor = screen ? this.toWorld(screen) : pose;
    const zoom = clamp(pose.zoom * factor, this.minZoom, this.maxZoom);
    const shrink = pose.zoom / zoom;
    const x = anchor.x + (pose.x - anchor.x) * shrink;
    this.pose.value = { x, y: anchor.y + (pose.y - anchor.y) * shrink, zoom };
    this.steered = true;
  }

  /** `margin` and what is `covered` at the top and bottom of the view are in CSS pixels. */
  fit(box: Box, margin: number, closest: number, covered = { top: 0, bottom: 0 }): void {
    const size = this.size.value;
    const fitting = Math.min(
      (size.x - 2 * margin) / (box.right - box.left),
      (size.y - 2 * margin - covered.top - covered.bottom) / (box.bottom - box.top),
    );
    const zoom = clamp(fitting || closest, this.minZoom, closest);
    const y = (box.top + box.bottom + (covered.bottom - covered.top) / zoom) / 2;
    this.pose.value = { x: (box.left + box.right) / 2, y, zoom };
    this.steered = false;
  }
}
