import { effect } from "@preact/signals";
import { Sound } from "../canvas/media";
import type { Room } from "../canvas/room";
import type { Event } from "../protocol/generated";
import { type Chime, ring } from "./chimes";
import { muted } from "./memory";

const VOLUME = 0.3;
/** A fast run, or a quick repeat, would otherwise make a din. */
const LEAST_GAP_MS = { sound: 90, edit: 90, fate: 2500, bump: 1300 };

const lastHeard = { sound: -Infinity, edit: -Infinity, fate: -Infinity, bump: -Infinity };

function isSilent(): boolean {
  // Browsers keep a page silent until it has been touched.
  return muted.peek() || document.hidden || !navigator.userActivation?.hasBeenActive;
}

function isDue(sort: keyof typeof lastHeard): boolean {
  const now = performance.now();
  const due = !isSilent() && now - lastHeard[sort] >= LEAST_GAP_MS[sort];
  // Of a wisp that keeps on at a wall, or of runs that end one after another, only the first is heard.
  if (due || sort === "bump" || sort === "fate") lastHeard[sort] = now;
  return due;
}

export function soundGold(): void {
  if (!isSilent()) ring("gold");
}

export function soundOut(room: Room, event: Event): void {
  const content = room.stage.scene.peek()?.content;
  if (event.type === "sound" && isDue("sound")) {
    content?.assets
      .load(event.sound)
      .then((sound) =>
        sound instanceof Sound
          ? Object.assign(new Audio(sound.url), { volume: VOLUME }).play()
          : undefined,
      )
      // A sound that can't be had in time is of no use later.
      .catch(() => {});
  }
  // In a sandbox wisps come and go all the time.
  if (content?.sheet.sandbox) return;
  if (event.type === "fate" && isDue("fate")) ring(event.outcome);
  if (event.type === "bump" && isDue("bump")) ring("bump");
}

/** A stone that this player lays or lifts is heard, and so is a thread. A friend's is not. */
export function soundEdits(room: Room): void {
  let last = room.draft.peek();
  effect(() => {
    const draft = room.draft.value;
    const [runes, threads] = [
      draft.runes.size - last.runes.size,
      draft.threads.size - last.threads.size,
    ];
    last = draft;
    const chime: Chime = runes > 0 ? "stone" : threads > 0 ? "thread" : "lift";
    if ((runes || threads) && room.unsaved.peek() > 0 && isDue("edit")) ring(chime);
  });
}
