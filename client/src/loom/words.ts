// The loom in words, for its lists and for those who hear it.

import { describeSetting, settingsInUse, settingValue } from "../model/settings";
import type { Vec } from "../model/vec";
import { counted } from "../model/wording";
import type { Thread } from "../protocol/generated";
import { captionOf } from "./caption";
import type { Editor } from "./editor";
import type { Layout, Port, Stone } from "./layout";

const WAYS = ["to the right", "below right", "below", "below left"];
const OTHER_WAYS = ["to the left", "above left", "above", "above right"];

export function nameOf({ rune, kind }: Stone): string {
  return rune.label ?? kind?.name ?? rune.kind;
}

/** What tells a stone from others of its name: the settings written on it, or else a number. */
export function distinction(stone: Stone, among: readonly Stone[]): string {
  const wordsOf = (each: Stone): string =>
    captionOf(each)
      .rows.flatMap(({ chips }) => chips.map(({ words }) => words))
      .join(" ");
  const namesakes = among.filter((other) => nameOf(other) === nameOf(stone));
  if (namesakes.length < 2) return "";
  const words = wordsOf(stone);
  const twins = namesakes.filter((other) => wordsOf(other) === words);
  return twins.length < 2 ? words : `${namesakes.indexOf(stone) + 1} ${words}`.trim();
}

/** A port needs naming only where its rune has others on that side. */
export function nameOfPort(
  { stones }: Layout,
  { rune, side, name }: Omit<Port, keyof Vec>,
): string {
  const stone = stones.get(rune);
  if (!stone) return "a rune that is gone";
  return stone[side].length > 1 ? `${nameOf(stone)} (${name})` : nameOf(stone);
}

export function nameOfThread(layout: Layout, { from, output, to, input }: Thread): string {
  const source = nameOfPort(layout, { rune: from, side: "output", name: output });
  return `${source} to ${nameOfPort(layout, { rune: to, side: "input", name: input })}`;
}

export function wayTo(to: Vec, from: Vec): string {
  const eighths = Math.round(Math.atan2(to.y - from.y, to.x - from.x) / (Math.PI / 4));
  return [...WAYS, ...OTHER_WAYS].at(eighths) ?? "";
}

export function settingsOf({ rune, kind }: Stone, wisps: number): string[] {
  const settings = kind ? settingsInUse(rune, kind, wisps) : [];
  return settings.map((setting) => describeSetting(setting, settingValue(rune, setting)));
}

export function describeStone(editor: Editor, stone: Stone): string {
  const { id, rune, kind } = stone;
  const threads = [...editor.room.draft.value.threads.values()];
  const flaw = editor.flaws.value?.get(id);
  const words = [
    nameOf(stone),
    rune.label && (kind?.name ?? rune.kind),
    ...settingsOf(stone, editor.wisps.value),
    `${counted(threads.filter(({ to }) => to === id).length, "thread")} in`,
    `${threads.filter(({ from }) => from === id).length} out`,
    rune.muted ? "muted" : flaw?.reason,
  ];
  return words.filter(Boolean).join(", ");
}

export function describeSelection(editor: Editor): string {
  const [only, [strand]] = [editor.onlyStone.value, editor.chosenStrands.value];
  if (only) return nameOf(only);
  if (strand && editor.chosen === 1) {
    return `thread from ${nameOfThread(editor.settled.value, strand.thread)}`;
  }
  const counts = {
    rune: editor.chosenStones.value.length,
    thread: editor.chosenStrands.value.length,
    note: editor.chosenNotes.value.length,
  };
  const parts = Object.entries(counts).flatMap(([noun, n]) => (n > 0 ? counted(n, noun) : []));
  return new Intl.ListFormat("en-GB").format(parts);
}
