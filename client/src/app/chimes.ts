interface Tune {
  /** In hertz. */
  readonly notes: readonly number[];
  /** The seconds from one note to the next, and those in which a note dies away. */
  readonly beat: number;
  readonly decay: number;
  /** What a note's pitch is multiplied by as it dies. */
  readonly bend?: number;
}

const TUNES = {
  won: { notes: [523, 659, 784, 1047], beat: 0.11, decay: 1.1 },
  lost: { notes: [330, 262, 220], beat: 0.17, decay: 0.8, bend: 0.95 },
  gold: { notes: [784, 988, 1175, 1568, 1976], beat: 0.09, decay: 1.3 },
  bump: { notes: [190], beat: 0, decay: 0.16, bend: 0.55 },
  stone: { notes: [270], beat: 0, decay: 0.1, bend: 0.7 },
  thread: { notes: [587, 880], beat: 0.045, decay: 0.22 },
  lift: { notes: [340], beat: 0, decay: 0.09, bend: 1.4 },
} satisfies Record<string, Tune>;

export type Chime = keyof typeof TUNES;

/** A faint, brief overtone makes a sine sound struck, like a wooden bar. */
const PARTIALS = [
  { pitch: 1, loudness: 0.06, life: 1 },
  { pitch: 4, loudness: 0.01, life: 0.25 },
];
/** An audio device that is left running keeps a processor awake. */
const REST_AFTER_MS = 3000;

let audio: AudioContext | undefined;
let resting: ReturnType<typeof setTimeout> | undefined;

/** Plays one of the page's own sounds, which no world's files hold. */
export function ring(chime: Chime): void {
  const { notes, beat, decay, bend = 1 }: Tune = TUNES[chime];
  audio ??= new AudioContext();
  audio.resume().catch(() => {});
  for (const [index, note] of notes.entries()) {
    for (const { pitch, loudness, life } of PARTIALS) {
      const start = audio.currentTime + index * beat;
      const [end, frequency] = [start + decay * life, note * pitch];
      const [tone, fade] = [new OscillatorNode(audio), new GainNode(audio, { gain: 0 })];
      tone.frequency
        .setValueAtTime(frequency, start)
        .linearRampToValueAtTime(frequency * bend, end);
      fade.gain.setValueAtTime(0, start).linearRampToValueAtTime(loudness, start + 0.006);
      fade.gain.exponentialRampToValueAtTime(0.0001, end);
      tone.connect(fade).connect(audio.destination);
      tone.start(start);
      tone.stop(end);
    }
  }
  clearTimeout(resting);
  resting = setTimeout(() => audio?.suspend().catch(() => {}), REST_AFTER_MS);
}
