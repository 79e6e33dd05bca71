import type { Cue, KindPort, Landmark, Lesson, Name, Outcome, RuneId } from "../protocol/generated";
import type { Draft } from "./draft";
import type { Kinds } from "./kinds";
import { settingValue } from "./settings";

/** What a tutorial watches. */
export interface Situation {
  readonly draft: Pick<Draft, "runes" | "threads">;
  readonly kinds: Kinds;
  readonly step: number;
  readonly outcome?: Outcome;
  readonly isGold: boolean;
}

export function isMet(cue: Cue, { draft, kinds, step, outcome, isGold }: Situation): boolean {
  switch (cue.type) {
    case "read":
    case "clicked":
      return false;
    case "stepped":
      return step > 0;
    case "won":
    case "lost":
      return outcome === cue.type;
    case "gold":
      return isGold;
    case "rune": {
      const asked = kinds.runes
        .get(cue.kind)
        ?.settings.filter(({ id }) => Object.hasOwn(cue.settings, id));
      const fitting = [...draft.runes.values()].filter(
        (rune) =>
          rune.kind === cue.kind &&
          asked?.every((it) => String(settingValue(rune, it)) === String(cue.settings[it.id])),
      );
      return fitting.length >= cue.count;
    }
    case "thread": {
      const isAt = (end: KindPort, rune: RuneId, port: Name): boolean =>
        end.port === port && end.kind === draft.runes.get(rune)?.kind;
      return [...draft.threads.values()].some(
        ({ from, output, to, input }) => isAt(cue.from, from, output) && isAt(cue.to, to, input),
      );
    }
  }
}

/** The kind of rune that must be on the loom for this to be seen. */
function kindOnLoom(landmark: Landmark | null): Name | undefined {
  return landmark && landmark.type !== "palette" && "kind" in landmark ? landmark.kind : undefined;
}

/**
 * The lesson to show, for a player who has reached `index`. It goes past what is done already, and
 * back to the placing of a rune that the lesson points at and the player has removed.
 */
export function lessonDue(lessons: readonly Lesson[], index: number, now: Situation): number {
  // Whoever wins in a way of their own needs no more telling how.
  const reached = (type: "won" | "gold"): number =>
    isMet({ type }, now)
      ? lessons.findIndex(({ until }, at) => at >= index && until.type === type)
      : -1;
  const from = Math.max(index, reached("won"), reached("gold"));
  const due = lessons.findIndex(({ until }, at) => at >= from && !isMet(until, now));
  const lesson = lessons[due];
  if (!lesson) return lessons.length;
  const present = new Set(Array.from(now.draft.runes.values(), ({ kind }) => kind));
  const missing = [lesson.point, lesson.to].map(kindOnLoom).filter((it) => it && !present.has(it));
  const placing = lessons.findIndex(
    ({ until }, at) => at < due && until.type === "rune" && missing.includes(until.kind),
  );
  return placing < 0 ? due : placing;
}
