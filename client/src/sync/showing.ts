import { batch, signal } from "@preact/signals-core";
import { RunView } from "../model/run-view";
import { type Stretch, Tape } from "../model/tape";
import { clamp } from "../model/vec";
import type { Event, Step } from "../protocol/generated";

const USUAL_PACE_MS = 400;
/** A long failing run is hurried to take about this long, but for its last steps. */
const LONGEST_MS = 10_000;
const SLOW_STEPS = 6;
const LEAST_PACE_MS = 40;
/** Time to take in where everyone starts. */
const OPENING_MS = 900;

/** What a showing goes through. Each function is given the step that it has come to. */
export interface Course {
  readonly kind: "failure" | "past";
  readonly tape: Tape;
  stretch(step: number): Stretch;
  /** Milliseconds to a step. */
  pace(step: number): number;
  /** Playing has reached the last step. */
  ended?(): void;
}

/** The first of `steps` has `reset`. */
export function failureCourse(steps: readonly Step[]): Course {
  const tape = new Tape();
  tape.insert(steps);
  const [first, last] = [steps[0]?.step ?? 0, steps.at(-1)?.step ?? 0];
  const hurried = Math.min(USUAL_PACE_MS, LONGEST_MS / steps.length);
  const pace = (step: number): number => (step >= last - SLOW_STEPS ? USUAL_PACE_MS : hurried);
  return { kind: "failure", tape, stretch: () => ({ first, last }), pace };
}

/** Steps that this page alone watches: a failing run, or the past of the room's. */
export class Showing {
  /** A new wrapper for each step, around a view that changes in place while it goes forwards. */
  readonly now;
  /** It differs from the step on show while the tape lacks it. */
  readonly wanted;
  readonly playing = signal(false);
  private timer: ReturnType<typeof setTimeout> | undefined;
  /** The tape's, when the view was made from it. */
  private cuts: number;

  /** It opens on `view`, which it takes for its own, or else on the course's first step. */
  constructor(
    readonly course: Course,
    private readonly emit: (event: Event) => void,
    view = course.tape.viewAt(course.stretch(0).first) ?? new RunView(),
  ) {
    this.now = signal({ view });
    this.wanted = signal(view.step);
    this.cuts = course.tape.cuts;
  }

  get stretch(): Stretch {
    return this.course.stretch(this.wanted.value);
  }

  get pace(): number {
    return this.course.pace(this.wanted.peek());
  }

  play(): void {
    this.pause();
    const { first, last } = this.stretch;
    if (this.wanted.peek() === last && this.course.kind === "failure") this.move(first);
    this.playing.value = true;
    this.timer = setTimeout(() => this.tick(), this.wanted.peek() === first ? OPENING_MS : 0);
  }

  pause(): void {
    clearTimeout(this.timer);
    this.playing.value = false;
  }

  seek(step: number): void {
    this.pause();
    this.move(step);
  }

  /** Shows the wanted step, if the tape has it by now. */
  refresh(): void {
    const [{ tape }, step, shown] = [this.course, this.wanted.peek(), this.now.peek().view];
    const from = shown.step;
    if (from === step) return;
    const view = this.cuts === tape.cuts && tape.wind(shown, step) ? shown : tape.viewAt(step);
    if (!view) return;
    this.cuts = tape.cuts;
    this.now.value = { view };
    if (step === from + 1) tape.stepAt(step)?.events?.forEach(this.emit);
  }

  private tick(): void {
    const [step, { last }] = [this.now.peek().view.step, this.stretch];
    const stride = Math.ceil(LEAST_PACE_MS / this.pace);
    const unhurried = this.course.kind === "failure" ? last - SLOW_STEPS : last;
    this.move(Math.max(step + 1, Math.min(step + stride, unhurried)));
    if (this.now.peek().view.step < last) {
      this.timer = setTimeout(() => this.tick(), Math.max(this.pace, LEAST_PACE_MS));
      return;
    }
    this.pause();
    this.course.ended?.();
  }

  private move(step: number): void {
    const { first, last } = this.stretch;
    batch(() => {
      this.wanted.value = clamp(step, first, last);
      this.refresh();
    });
  }
}
