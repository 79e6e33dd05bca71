import type { IconName } from "../panels/icon";
import type { ActionId } from "./actions";

/** An action, its picture, and a word for it that fits under the picture. */
export type MenuEntry = readonly [id: ActionId, icon: IconName, word: string];

// The radial menus, clockwise from the top. Each holds twelve at most. An entry keeps its place
// while it is disabled, so that the hand can learn where it is.

export const RUNE_MENU: readonly MenuEntry[] = [
  ["duplicate", "copy", "Duplicate"],
  ["delete", "trash", "Delete"],
];

export const SPACE_MENU: readonly MenuEntry[] = [
  ["selectAll", "look", "Select all"],
  ["fit", "fit", "Fit"],
];
