// Going from thing to thing on the loom by keys.

import { distance, type Vec } from "../model/vec";
import type { Editor } from "./editor";
import type { Slip, Stone } from "./layout";
import { describeSelection, describeStone } from "./words";

type Thing = Stone | Slip;

function placeOf(thing: Thing): Vec {
  if (!("box" in thing)) return thing;
  return { x: (thing.box.left + thing.box.right) / 2, y: (thing.box.top + thing.box.bottom) / 2 };
}

function things(editor: Editor): Thing[] {
  const { stones, notes } = editor.settled.value.resting;
  return [...stones, ...notes];
}

/** The one that was selected last. */
function current(editor: Editor): Thing | undefined {
  return editor.chosenStones.value.at(-1) ?? editor.chosenNotes.value.at(-1);
}

function cheapest(among: readonly Thing[], costOf: (at: Vec) => number): Thing | undefined {
  let [best, least] = [undefined as Thing | undefined, Infinity];
  for (const thing of among) {
    const cost = costOf(placeOf(thing));
    if (cost < least) [best, least] = [thing, cost];
  }
  return best;
}

function arrive(editor: Editor, thing: Thing, adds = false): void {
  const kept = (ids: ReadonlySet<string>) => (adds ? [...ids].filter((id) => id !== thing.id) : []);
  const [runes, notes] = [kept(editor.runes.value), kept(editor.notes.value)];
  ("box" in thing ? notes : runes).push(thing.id);
  editor.select(runes, [], notes);
  // The keys have taken over, so the next rune goes beside this one.
  editor.reveal();
  editor.pointer.value = undefined;
  const words = "box" in thing ? `Note: ${thing.text}` : describeStone(editor, thing);
  editor.say(adds ? `${words}. ${describeSelection(editor)} selected.` : `${words}.`);
}

/** To the nearest thing that way, rather straight on than aside. It starts in the view's middle. */
export function walk(editor: Editor, way: Vec, adds = false): void {
  const here = current(editor);
  const from = here ? placeOf(here) : editor.camera.pose.value;
  const chosen = new Set<Thing>([...editor.chosenStones.value, ...editor.chosenNotes.value]);
  const among = things(editor).filter((thing) => !adds || !chosen.has(thing));
  const next = cheapest(among, (at) => {
    if (!here) return distance(at, from);
    const [x, y] = [at.x - from.x, at.y - from.y];
    const [onward, aside] = [x * way.x + y * way.y, Math.abs(x * way.y - y * way.x)];
    return onward > 0 ? onward + 2.5 * aside : Infinity;
  });
  if (next) arrive(editor, next, adds);
  else editor.say(here ? "Nothing lies that way." : "The loom is bare.");
}

/** Round all things, or only flawed runes, in reading order. It reaches those in a heap too. */
export function walkOn(editor: Editor, by: 1 | -1, onlyFlawed = false): void {
  const isWanted = (thing: Thing): boolean =>
    !onlyFlawed || ("rune" in thing && !thing.rune.muted && !!editor.flaws.value?.has(thing.id));
  const all = things(editor)
    .filter(isWanted)
    .sort((a, b) => a.y - b.y || a.x - b.x);
  const here = current(editor);
  const index = here ? all.indexOf(here) : -1;
  const next = all.at((index < 0 ? Math.min(by, 0) : index + by) % all.length);
  if (next) arrive(editor, next);
  else editor.say(onlyFlawed ? "No rune is dormant or in a loop." : "The loom is bare.");
}
