import type { Draft } from "../../model/draft";
import { isSame } from "../../model/values";
import { counted } from "../../model/wording";

type Part = ReadonlyMap<unknown, unknown>;

function only(these: Part, others: Part): number {
  return [...these.keys()].filter((key) => !others.has(key)).length;
}

function altered(now: Part, then: Part): number {
  const differs = ([key, value]: [unknown, unknown]): boolean =>
    then.has(key) && !isSame(value, then.get(key));
  return [...now].filter(differs).length;
}

function unlike(now: Part, then: Part): number {
  return only(now, then) + only(then, now) + altered(now, then);
}

function details({ plan }: Draft): Part {
  return new Map(Object.entries(plan));
}

/** What going from `now` back to `then` would do, as a sentence. */
export function describeRestoring(now: Draft, then: Draft): string {
  const effects: [string, number, string][] = [
    ["brings back", only(then.runes, now.runes), "rune"],
    ["removes", only(now.runes, then.runes), "rune"],
    ["changes", altered(now.runes, then.runes), "rune"],
    ["ties", only(then.threads, now.threads), "thread"],
    ["cuts", only(now.threads, then.threads), "thread"],
    ["changes", unlike(now.notes, then.notes), "note"],
    ["repaints", unlike(now.paint, then.paint), "cell"],
    ["changes", unlike(now.actors, then.actors), "placement"],
    ["changes", unlike(now.pieces, then.pieces), "piece"],
    ["changes", altered(details(now), details(then)), "level detail"],
  ];
  const phrases = effects
    .filter(([, count]) => count > 0)
    .map(([verb, count, noun]) => `${verb} ${counted(count, noun)}`);
  if (phrases.length === 0) return "It is the same as the room now.";
  return `Restoring ${new Intl.ListFormat("en-GB").format(phrases)}.`;
}
