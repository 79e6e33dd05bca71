import { IS_APPLE } from "../canvas/input";
import { ACTIONS, type Action, isEnabled } from "./actions";
import { chordName, isChord } from "./chords";
import type { Table } from "./table";

export function nameOfChord(chord: string): string {
  return chordName(chord, IS_APPLE);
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
function actionFor(event: KeyboardEvent, table: Table): Action | undefined {
  return Object.values(ACTIONS).find(
    (action) => action.keys.some((chord) => isChord(event, chord)) && isEnabled(action, table),
  );
}

export function bindKeys(table: Table): void {
  const { loom } = table;
  addEventListener("keydown", (event) => {
    if (table.dialog.value || belongsToItsTarget(event)) return;
    // Over the loom, Space may be held to drag the view, so its action waits for the release.
    if (isChord(event, " ") && (loom.editor.spaceBar || loom.tool.last)) {
      event.preventDefault();
      if (!event.repeat) loom.holdSpace({ dragged: false });
      return;
    }
    const action = actionFor(event, table);
    if (!action || action.native) return;
    event.preventDefault();
    if (!event.repeat || action.repeats) action.run(table);
  });
  addEventListener("keyup", (event) => {
    const { spaceBar } = loom.editor;
    if (event.key !== " " || !spaceBar) return;
    loom.holdSpace(undefined);
    if (!spaceBar.dragged) actionFor(event, table)?.run(table);
  });
  addEventListener("blur", () => loom.holdSpace(undefined));
}
