import { Sound } from "../canvas/media";
import type { Room } from "../canvas/room";
import type { Event } from "../protocol/generated";
import { muted } from "./memory";

const VOLUME = 0.3;
/** A fast run would otherwise make a din. */
const LEAST_GAP_MS = 90;
const CHIMES = {
  won: [523, 659, 784, 1047],
  lost: [294, 220],
  gold: [784, 988, 1175, 1568, 1976],
};

let audio: AudioContext | undefined;
const lastHeard = { sound: 0, fate: 0 };

function chime(outcome: keyof typeof CHIMES): void {
  audio ??= new AudioContext();
  for (const [index, frequency] of CHIMES[outcome].entries()) {
    const start = audio.currentTime + index * 0.11;
    const tone = new OscillatorNode(audio, { frequency });
    const fade = new GainNode(audio, { gain: 0 });
    fade.gain.setTargetAtTime(VOLUME / 5, start, 0.01).setTargetAtTime(0, start + 0.05, 0.15);
    tone.connect(fade).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 1);
  }
}

function isSilent(): boolean {
  // Browsers keep a page silent until it has been touched.
  return muted.peek() || document.hidden || !navigator.userActivation?.hasBeenActive;
}

export function soundGold(): void {
  if (!isSilent()) chime("gold");
}

export function soundOut(room: Room, event: Event): void {
  if (event.type !== "sound" && event.type !== "fate") return;
  if (isSilent()) return;

  const content = room.stage.scene.peek()?.content;
  // In a sandbox wisps come and go all the time.
  if (event.type === "fate" && content?.sheet.sandbox) return;
  if (performance.now() - lastHeard[event.type] < LEAST_GAP_MS) return;
  lastHeard[event.type] = performance.now();

  if (event.type === "fate") {
    chime(event.outcome);
    return;
  }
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
