import { computed, effect, signal, untracked } from "@preact/signals-core";
import type { Gaze, RuneId } from "../protocol/generated";
import type { Line } from "./timeline";

/** The most that the server tells of at once. */
const MAX_RUNES = 8;

/** Where some runes look, which only the server can say. */
export class Gazing {
  /** Ids hold no spaces, and as one string an equal choice is no change. */
  private readonly wanted = signal("");
  private readonly told = signal<readonly Gaze[]>([]);
  readonly gazes = computed(() => {
    const wanted = this.wanted.value.split(" ");
    return this.told.value.filter(({ rune }) => wanted.includes(rune));
  });

  constructor(line: Line) {
    let asked = "";
    effect(() => {
      // A new connection starts with no choice.
      const wanted = line.online.value ? this.wanted.value : "";
      const runes = wanted.split(" ").filter(Boolean);
      if (wanted !== asked && line.online.value)
        untracked(() => line.request({ type: "gaze", runes }));
      asked = wanted;
    });
  }

  choose(runes: readonly RuneId[]): void {
    this.wanted.value = [...new Set(runes)].slice(0, MAX_RUNES).sort().join(" ");
  }

  receive(gazes: readonly Gaze[]): void {
    this.told.value = gazes;
  }
}
