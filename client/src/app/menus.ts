import type { IconName } from "../panels/icon";
import { ACTIONS, type ActionId, isEnabled } from "./actions";
import type { Table } from "./table";

/** An action, its picture, and a word for it that fits under the picture. */
export type MenuEntry = readonly [id: ActionId, icon: IconName, word: string];

// The radial menus, clockwise from the top. Each holds twelve at most. An entry keeps its place
// while it is disabled, so that the hand can learn where it is.

const RUNE_MENU: readonly MenuEntry[] = [
  ["settings", "sliders", "Settings"],
  ["link", "link", "Tie"],
  ["label", "label", "Label"],
  ["muteRune", "sleep", "Mute"],
  ["duplicate", "duplicate", "Duplicate"],
  ["copy", "copy", "Copy"],
  ["keep", "keep", "Keep"],
  ["point", "point", "Point"],
  ["chart", "wave", "Chart"],
  ["breakpoint", "breakpoint", "Break"],
  ["delete", "trash", "Delete"],
];

const SPACE_MENU: readonly MenuEntry[] = [
  ["add", "plus", "Add rune"],
  ["note", "note", "Note"],
  ["paste", "paste", "Paste"],
  ["tidy", "tidy", "Tidy up"],
  ["knife", "scissors", "Knife"],
  ["selectAll", "look", "Select all"],
  ["fit", "fit", "Fit"],
];

const THREAD_MENU: readonly MenuEntry[] = [
  ["splice", "plus", "Add rune"],
  ["delete", "scissors", "Cut"],
];

/** The menu for what is selected. */
export function menuFor(table: Table): readonly MenuEntry[] {
  const { editor } = table.loom;
  if (!editor.hasSelection) return SPACE_MENU;
  if (editor.onlyStone.value) return RUNE_MENU;
  if (!editor.chosenBox) return THREAD_MENU;
  const entries = RUNE_MENU.filter(([id]) => isEnabled(ACTIONS[id], table));
  if (editor.chosenStones.value.length > 1) return [["tidy", "tidy", "Tidy up"], ...entries];
  return entries.map((entry) => (entry[0] === "label" ? ["label", "note", "Write"] : entry));
}
