import { Sound } from "../canvas/media";
import type { Room } from "../canvas/room";
import type { Event, Outcome } from "../protocol/generated";
import { muted } from "./memory";

const VOLUME = 0.3;
/** A fast run would otherwise make a din. */
const LEAST_GAP_MS = 90;
const CHIMES: Record<Outcome, number[]> = { won: [523, 659, 784, 1047], lost: [294, 220] };

let audio: AudioContext | undefined;
const lastHeard = { sound: 0, fate: 0 };

function chime(outcome: Outcome): void {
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

export function soundOut(room: Room, event: Event): void {
  if (event.type !== "sound" && event.type !== "fate") return;
  // Browsers keep a page silent until it has been touched.
  if (muted.peek() || document.hidden || !navigator.userActivation?.hasBeenActive) return;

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
