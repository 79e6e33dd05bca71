import { ACTIONS, type Action, isEnabled } from "./actions";
import { chordName, isChord } from "./chords";
import type { Table } from "./table";

export function nameOfChord(chord: string): string {
  return chordName(chord, /Mac|iPhone|iPad/.test(navigator.userAgent));
}

/** An action's first key, as it is printed on the keyboard. */
export function keyName({ keys: [key = ""] }: Action): string {
  return nameOfChord(key);
}

function belongsToItsTarget({ key, target, defaultPrevented }: KeyboardEvent): boolean {
  if (defaultPrevented || !(target instanceof Element)) return defaultPrevented;
  if (target.matches("input, select, textarea")) return key !== "Escape";
  return (key === " " || key === "Enter") && target.matches("button, summary, a");
}

/** Where actions share a key, the first that is enabled has it. */
export function bindKeys(table: Table): void {
  addEventListener("keydown", (event) => {
    if (table.dialog.value || belongsToItsTarget(event)) return;
    const action = Object.values(ACTIONS).find(
      (it) => it.keys.some((chord) => isChord(event, chord)) && isEnabled(it, table),
    );
    if (!action || action.native) return;
    event.preventDefault();
    if (!event.repeat || action.repeats) action.run(table);
  });
}
