import { signal } from "@preact/signals-core";
import { RunView } from "../model/run-view";
import { clamp } from "../model/vec";
import type { Event, Step } from "../protocol/generated";

const USUAL_PACE_MS = 400;
/** A long run is hurried to take about this long, but for its last steps. */
const LONGEST_MS = 10_000;
const SLOW_STEPS = 6;
const LEAST_PACE_MS = 40;
/** Time to take in where everyone starts. */
const OPENING_MS = 900;

/** A failing run that this page alone watches, from steps that the server sent. */
export class Showing {
  /** A new wrapper for each step, around a view that changes in place while it goes forwards. */
  readonly now = signal({ view: new RunView(), index: -1 });
  readonly playing = signal(false);
  private timer: ReturnType<typeof setTimeout> | undefined;

  /** The first of `steps` has `reset`. */
  constructor(
    readonly steps: readonly Step[],
    private readonly emit: (event: Event) => void,
  ) {
    this.seek(0);
  }

  get last(): number {
    return this.steps.length - 1;
  }

  /** Milliseconds to a step. */
  get pace(): number {
    const isNearTheEnd = this.now.peek().index >= this.last - SLOW_STEPS;
    return isNearTheEnd ? USUAL_PACE_MS : Math.min(USUAL_PACE_MS, LONGEST_MS / this.last);
  }

  play(): void {
    this.pause();
    if (this.now.peek().index === this.last) this.move(0);
    this.playing.value = true;
    this.timer = setTimeout(() => this.tick(), this.now.peek().index === 0 ? OPENING_MS : 0);
  }

  pause(): void {
    clearTimeout(this.timer);
    this.playing.value = false;
  }

  seek(index: number): void {
    this.pause();
    this.move(index);
  }

  private tick(): void {
    const { index } = this.now.peek();
    const stride = Math.ceil(LEAST_PACE_MS / this.pace);
    this.move(Math.max(index + 1, Math.min(index + stride, this.last - SLOW_STEPS)));
    if (this.now.peek().index === this.last) this.pause();
    else this.timer = setTimeout(() => this.tick(), Math.max(this.pace, LEAST_PACE_MS));
  }

  private move(wanted: number): void {
    const [from, index] = [this.now.peek(), clamp(wanted, 0, this.last)];
    const goesBack = index < from.index;
    const view = goesBack ? new RunView() : from.view;
    for (const step of this.steps.slice(goesBack ? 0 : from.index + 1, index + 1)) view.apply(step);
    this.now.value = { view, index };
    if (index === from.index + 1) this.steps[index]?.events?.forEach(this.emit);
  }
}
