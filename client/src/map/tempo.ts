import type { Room } from "../canvas/room";
import { prefersStillness } from "../canvas/screen";
import type { Pass } from "../canvas/surface";

const LONGEST_GLIDE_MS = 320;

/** Whether steps are passing on this page. While none do, nothing on the map stirs. */
export function isRunning({ run, stage }: Room): boolean {
  const isPlaying = stage.showing.value?.playing.value ?? run.value?.playing ?? false;
  return isPlaying && !stage.scene.value?.view.ending;
}

/** The milliseconds in which an actor shows its `steps`. A crowd is sent several in a frame. */
export function glideTime({ run: { value: run }, stage }: Room, steps = 1): number {
  if (prefersStillness()) return 0;
  const ownPace = run?.playing ? (1000 * steps) / run.speed : Infinity;
  return Math.min(LONGEST_GLIDE_MS, stage.showing.value?.pace ?? ownPace);
}

/** A pass in which animations stand at their first frames. */
export function frozen(pass: Pass): Pass {
  return { ...pass, now: 0, again() {} };
}
