import type { Step } from "../protocol/generated";
import { RunView } from "./run-view";
import { clamp } from "./vec";

/** From one step to another, both included. */
export interface Stretch {
  readonly first: number;
  readonly last: number;
}

/** Steps in a row under one design, level and rules. `start` is the run after the first of them. */
export interface Reel {
  readonly start: RunView;
  readonly steps: Step[];
  weight: number;
}

/** Weights count things: a step, a move, a flip, a port. Each takes some tens of bytes. */
export const TAPE_WEIGHT = 400_000;
const REEL = { steps: 128, weight: 20_000, least: 1_000 };

function weightOf({ actors, moves, cells, flips, held, events }: Step): number {
  const lists = [actors, moves, cells, flips, held, events];
  return lists.reduce((sum, list) => sum + (list ? 1 + list.length : 0), 2);
}

function lastOf({ start, steps }: Reel): number {
  return start.step + steps.length - 1;
}

/** The parts of one run that this page has been sent. What was used longest ago is let go. */
export class Tape {
  /** Counts the times that steps were taken back, after which an earlier view can't be wound on. */
  cuts = 0;
  weight = 0;
  /** In the order of their last use. They may overlap, and agree where they do. */
  private readonly reels = new Set<Reel>();
  private recording: Reel | undefined;
  private head: number | undefined;

  /** Takes a step of the room's run, and the view that it has just been applied to. */
  record(step: Step, view: RunView): void {
    // A change that shows nothing yet, such as a new setting, still alters the steps to come.
    if (step.step === this.head && !step.jump) this.cut(step.step);
    this.head = step.step;
    const reel = this.recording;
    const hasRoom =
      reel && reel.steps.length < REEL.steps && reel.weight < REEL.weight + reel.start.size;
    if (hasRoom && !step.reset && step.step === lastOf(reel) + 1) {
      const weight = weightOf(step);
      reel.steps.push(step);
      reel.weight += weight;
      this.weight += weight;
    } else if (!this.has(step.step)) this.recording = this.add(view.clone(), [step]);
  }

  /** Takes steps in a row, of which the first has `reset`. */
  insert(steps: readonly Step[]): void {
    const start = new RunView();
    if (!steps[0]) return;
    start.apply(steps[0]);
    this.add(start, [...steps]);
  }

  has(step: number): boolean {
    return this.reelWith(step) !== undefined;
  }

  /** The run after a step, as a view of the caller's own. */
  viewAt(step: number): RunView | undefined {
    const view = this.reelWith(step)?.start.clone();
    return view && this.wind(view, step) ? view : undefined;
  }

  /** Brings a view forwards in place, if one reel has the whole way. */
  wind(view: RunView, step: number): boolean {
    const reel = this.reelWith(step);
    if (!reel || view.step < reel.start.step || view.step > step) return false;
    const first = reel.start.step;
    for (const next of reel.steps.slice(view.step - first + 1, step - first + 1)) view.apply(next);
    return true;
  }

  stepAt(step: number): Step | undefined {
    const reel = this.reelWith(step);
    return reel?.steps[step - reel.start.step];
  }

  /** What it has of a stretch, in order, with the reel that has each part. */
  *parts({ first, last }: Stretch): Generator<[Reel, Stretch]> {
    for (let step = first; step <= last; step++) {
      const reel = this.reelWith(step);
      if (!reel) continue;
      const part = { first: step, last: Math.min(last, lastOf(reel)) };
      this.reels.delete(reel);
      this.reels.add(reel);
      yield [reel, part];
      step = part.last;
    }
  }

  firstMissing(stretch: Stretch): number | undefined {
    let next = stretch.first;
    for (const [, part] of this.parts(stretch)) if (part.first === next) next = part.last + 1;
    return next <= stretch.last ? next : undefined;
  }

  /** As far as it goes each way from a step without a gap. */
  around(step: number): Stretch {
    let [first, last] = [step, step];
    const reels = [...this.reels].sort((a, b) => a.start.step - b.start.step);
    for (const reel of reels) if (reel.start.step <= last + 1) last = Math.max(last, lastOf(reel));
    for (const reel of reels.reverse()) {
      if (lastOf(reel) >= first - 1) first = Math.min(first, reel.start.step);
    }
    return { first, last };
  }

  private reelWith(step: number): Reel | undefined {
    for (const reel of this.reels) if (reel.start.step <= step && step <= lastOf(reel)) return reel;
    return undefined;
  }

  private add(start: RunView, steps: Step[]): Reel {
    const weight = steps.reduce((sum, step) => sum + weightOf(step), REEL.least + start.size);
    const reel = { start, steps, weight };
    this.weight += weight;
    for (const old of this.reels) if (this.weight > TAPE_WEIGHT) this.drop(old);
    this.reels.add(reel);
    return reel;
  }

  private drop(reel: Reel): void {
    this.reels.delete(reel);
    this.weight -= reel.weight;
    if (reel === this.recording) this.recording = undefined;
  }

  /** Takes back a step, and all that came after it. */
  private cut(step: number): void {
    this.cuts++;
    this.recording = undefined;
    for (const reel of this.reels) {
      if (reel.start.step >= step) this.drop(reel);
      else reel.steps.splice(step - reel.start.step);
    }
  }
}

/**
 * Which `length` steps a diagram shows. They stay as they were while `step` is well inside them,
 * so that a click doesn't move what was clicked on.
 */
export function pageAround(
  step: number,
  length: number,
  whole: Stretch,
  before?: Stretch,
): Stretch {
  const margin = Math.min(2, Math.floor((length - 1) / 2));
  const near = clamp(before?.first ?? step - length, step + margin + 1 - length, step - margin);
  const first = Math.max(whole.first, Math.min(near, whole.last + margin + 1 - length));
  const last = first + length - 1;
  return before?.first === first && before.last === last ? before : { first, last };
}
