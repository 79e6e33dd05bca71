import {
  askMenu,
  askNote,
  askOfStone,
  askRune,
  askSplice,
  askWords,
  hasSettings,
} from "../loom/asking";
import { duplicate, nudge, tidy, toggleMuting } from "../loom/commands";
import type { Editor, Mode } from "../loom/editor";
import { GRID } from "../loom/layout";
import { walk, walkOn } from "../loom/walk";
import { describeSelection } from "../loom/words";
import type { Vec } from "../model/vec";
import type { Action } from "./actions";
import { MAP_ACTIONS } from "./map-actions";
import { mayEdit } from "./rights";
import { showsToolbox } from "./toolbox";

type Rest = Partial<Pick<Action, "group" | "repeats" | "row">>;

const WAYS = {
  Left: { x: -1, y: 0 },
  Right: { x: 1, y: 0 },
  Up: { x: 0, y: -1 },
  Down: { x: 0, y: 1 },
};
/** In CSS pixels. */
const PAN = 64;

const always = (): boolean => true;
const hasRunes = ({ room }: Editor): boolean => room.draft.value.runes.size > 0;
const hasStones = (editor: Editor): boolean => editor.chosenStones.value.length > 0;
const hasMovables = (editor: Editor): boolean =>
  hasStones(editor) || editor.chosenNotes.value.length > 0;
const isOneStone = (editor: Editor): boolean => !!editor.onlyStone.value;
const isOneThing = (editor: Editor): boolean => editor.chosen === 1 && hasMovables(editor);

/** An action for editors only. */
function editing(
  label: string,
  keys: string[],
  when: (editor: Editor) => boolean,
  run: (editor: Editor) => void,
  rest: Rest = {},
): Action {
  return {
    label,
    group: "Loom",
    keys,
    enabled: (table) => mayEdit(table) && when(table.loom.editor),
    run: ({ loom }) => run(loom.editor),
    ...rest,
  };
}

/** One that spectators have too. */
function selecting(
  label: string,
  keys: string[],
  run: (editor: Editor) => void,
  row?: string,
): Action {
  return {
    label,
    group: "Select",
    keys,
    row,
    repeats: true,
    enabled: ({ loom }) => !!loom.host,
    run(table) {
      table.pane = "loom";
      run(table.loom.editor);
    },
  };
}

/** An action for each arrow key. */
function fourWays<Stem extends string>(
  stem: Stem,
  make: (key: string, way: Vec, word: string) => Action,
): Record<`${Stem}${keyof typeof WAYS}`, Action> {
  const actions = Object.entries(WAYS).map(([name, way]) => [
    stem + name,
    make(`Arrow${name}`, way, name.toLowerCase()),
  ]);
  return Object.fromEntries(actions);
}

function nudging(row: string, held: string, far: number) {
  return (key: string, { x, y }: Vec, word: string): Action => {
    const run = (editor: Editor): void => nudge(editor, { x: x * far, y: y * far });
    return editing(`${row} ${word}`, [held + key], hasMovables, run, { row, repeats: true });
  };
}

function toggleMode(mode: Mode) {
  return (editor: Editor): void => {
    editor.mode.value = editor.mode.value === mode ? undefined : mode;
  };
}

export const LOOM_ACTIONS = {
  add: editing("Add a rune by name", ["n"], always, askRune),
  search: editing("Search the palette", ["/"], always, () => {
    showsToolbox.value = false;
    // By then the palette has been drawn again.
    queueMicrotask(() => document.getElementById("rune-search")?.focus());
  }),
  link: editing("Tie a thread", ["l"], isOneStone, (editor) => askOfStone(editor, "link")),
  unlink: editing("Cut one of its threads", ["u"], isOneStone, (editor) =>
    askOfStone(editor, "unlink"),
  ),
  splice: editing(
    "Put a rune into the thread",
    ["Enter"],
    (editor) => editor.chosen === 1 && !hasMovables(editor),
    askSplice,
  ),
  knife: editing("Knife", ["Shift+x"], always, toggleMode("knife")),
  settings: editing("Change its settings", ["Enter"], hasSettings, (editor) =>
    askOfStone(editor, "settings"),
  ),
  label: editing("Label it, or write in the note", ["F2", "Enter"], isOneThing, askWords),
  note: editing("Add a note", ["o"], always, askNote),
  muteRune: editing("Mute or unmute runes", ["Shift+m"], hasStones, toggleMuting),
  duplicate: editing("Duplicate", ["Mod+d"], hasMovables, duplicate),
  delete: {
    label: "Delete",
    group: "Loom",
    keys: ["Delete", "Backspace"],
    enabled: (table) =>
      table.isMapChosen.value
        ? MAP_ACTIONS.remove.enabled(table)
        : mayEdit(table) && table.loom.editor.hasSelection,
    run(table) {
      if (table.isMapChosen.value) MAP_ACTIONS.remove.run(table);
      else table.loom.editor.deleteSelection();
    },
  },
  tidy: editing("Tidy up", ["Shift+t"], hasRunes, tidy),
  ...fourWays("nudge", nudging("Nudge", "", GRID)),
  ...fourWays("shove", nudging("Nudge far", "Shift+", 5 * GRID)),
  menu: editing("Open the menu", ["q", "Shift+F10", "ContextMenu"], always, askMenu),

  ...fourWays("walk", (key, way, word) =>
    selecting(`Go ${word}`, [`Alt+${key}`], (editor) => walk(editor, way), "Go to a neighbour"),
  ),
  ...fourWays("gather", (key, way, word) =>
    selecting(
      `Gather ${word}`,
      [`Alt+Shift+${key}`],
      (editor) => walk(editor, way, true),
      "Add a neighbour",
    ),
  ),
  next: selecting("Go to the next rune or note", ["i"], (editor) => walkOn(editor, 1)),
  previous: selecting("Go to the one before", ["Shift+i"], (editor) => walkOn(editor, -1)),
  nextFlaw: selecting("Go to a loop or a dormant rune", ["!"], (editor) => walkOn(editor, 1, true)),
  selectAll: editing(
    "Select all",
    ["Mod+a"],
    always,
    (editor) => {
      const { runes, notes } = editor.room.draft.value;
      editor.select(runes.keys(), [], notes.keys());
      if (editor.hasSelection) editor.say(`Selected ${describeSelection(editor)}.`);
    },
    { group: "Select" },
  ),
  box: editing("Select several", ["Shift+s"], always, toggleMode("box"), { group: "Select" }),

  // These come after the nudges, which have the arrows while something is selected.
  ...fourWays("pan", (key, { x, y }, word) => ({
    label: `Pan ${word}`,
    group: "View",
    keys: [key],
    row: "Pan, with nothing selected",
    repeats: true,
    // Anywhere else, arrows scroll.
    enabled: () => !!document.activeElement?.matches("body, .surface"),
    run({ pane, loom, map }) {
      (pane === "loom" ? loom.editor : map).camera.pan({ x: -x * PAN, y: -y * PAN });
    },
  })),
  fitSelection: {
    label: "Zoom to the selection",
    group: "View",
    keys: ["z"],
    enabled: ({ loom }) => hasMovables(loom.editor),
    run({ loom: { editor } }) {
      const box = editor.chosenBox;
      if (box) editor.frame(box);
      editor.camera.steered = true;
    },
  },
} satisfies Record<string, Action>;
