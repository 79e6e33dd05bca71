import { clamp } from "../model/vec";
import type { Outcome } from "../protocol/generated";

export type Expression = "calm" | "blink" | "wince" | "joy" | "dazed";

/** How a wisp carries itself at one moment. */
export interface Mood {
  readonly expression: Expression;
  /** How far it is off the ground, in map units. */
  readonly lift: number;
  /** 1 while it is well. It shrinks and fades as this falls. */
  readonly vigour: number;
  /** Milliseconds until it looks any different. */
  readonly lasts: number;
}

export const CALM: Mood = { expression: "calm", lift: 0, vigour: 1, lasts: Infinity };
export const ENDING_MS = 1100;
const BLINK = { every: 3400, lasts: 130 };
const LEAP = 30;

/** Each wisp blinks at a time of its own. */
export function wakeful(wisp: number, now: number): Mood {
  const phase = (now + wisp * 1130) % BLINK.every;
  return phase < BLINK.lasts
    ? { ...CALM, expression: "blink", lasts: BLINK.lasts - phase }
    : { ...CALM, lasts: BLINK.every - phase };
}

/** A winner bounces, ever lower, and a loser dwindles. `age` is in milliseconds. */
export function atTheEnd(outcome: Outcome, age: number): Mood {
  const t = clamp(age / ENDING_MS, 0, 1);
  const lasts = t < 1 ? 0 : Infinity;
  return outcome === "won"
    ? {
        expression: "joy",
        lift: LEAP * (1 - t) * Math.abs(Math.sin(3 * Math.PI * t)),
        vigour: 1,
        lasts,
      }
    : { expression: "dazed", lift: 0, vigour: (1 - t) ** 3, lasts };
}
