import type { Action } from "./actions";
import { copySelection, hasSelection, pasteAgain } from "./clipboard";
import { exportDesign, pickDesign } from "./design-files";
import { mayAsk, mayEdit } from "./rights";
import type { Table } from "./table";
import { keepSelection, showsToolbox } from "./toolbox";

const hasSeveral = (table: Table): boolean => mayAsk(table) && table.room.tabs.value.length > 1;

function action(
  label: string,
  key: string,
  enabled: Action["enabled"],
  run: Action["run"],
): Action {
  return { label, group: "Share", keys: [key], enabled, run };
}

function byEvent(...parts: Parameters<typeof action>): Action {
  return { ...action(...parts), native: true };
}

export const SHARE_ACTIONS = {
  copy: byEvent("Copy", "Mod+c", hasSelection, (table) => copySelection(table, false)),
  cut: byEvent(
    "Cut",
    "Mod+x",
    (table) => mayEdit(table) && hasSelection(table),
    (table) => copySelection(table, true),
  ),
  paste: byEvent("Paste", "Mod+v", mayEdit, pasteAgain),
  share: action("Share this design", "Mod+e", undefined, ({ popover }) => {
    popover.value = popover.value === "share" ? undefined : "share";
  }),
  importDesign: action("Import a design's file", "Mod+o", mayAsk, pickDesign),
  exportDesign: action("Export this design as TOML", "Mod+Shift+e", undefined, exportDesign),
  toolbox: action("Show or hide the toolbox", "Shift+B", mayEdit, () => {
    showsToolbox.value = !showsToolbox.value;
  }),
  keep: action(
    "Keep in the toolbox",
    "Shift+K",
    (table) => mayEdit(table) && hasSelection(table),
    keepSelection,
  ),
  newDesign: action("New design", "Shift+N", mayAsk, ({ tabs }) => tabs.add()),
  nextDesign: action("Next design", "PageDown", hasSeveral, ({ tabs }) => tabs.turnBy(1)),
  previousDesign: action("Previous design", "PageUp", hasSeveral, ({ tabs }) => tabs.turnBy(-1)),
  renameDesign: action("Rename this design", "Shift+F2", mayAsk, ({ tabs }) => {
    tabs.renaming.value = tabs.open.value?.id;
  }),
  duplicateDesign: action("Duplicate this design", "Mod+Shift+d", mayAsk, ({ tabs }) =>
    tabs.duplicate(),
  ),
  deleteDesign: action("Delete this design", "Mod+Shift+x", hasSeveral, ({ tabs }) =>
    tabs.delete(),
  ),
} satisfies Record<string, Action>;
