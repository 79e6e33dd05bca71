import { GALLERY_ACTIONS } from "./gallery-actions";
import { GUIDE_ACTIONS } from "./guide-actions";
import { LOOM_ACTIONS } from "./loom-actions";
import { MAKER_ACTIONS } from "./maker-actions";
import { MAP_ACTIONS } from "./map-actions";
import { muted } from "./memory";
import { PEOPLE_ACTIONS } from "./people-actions";
import { mayEdit } from "./rights";
import { RUN_ACTIONS } from "./run-actions";
import { SHARE_ACTIONS } from "./share-actions";
import type { Table } from "./table";

/** One thing that a user can do. Keys, buttons and menus all go through these. */
export interface Action {
  readonly label: string;
  readonly group: "Run" | "Loom" | "Select" | "Map" | "View" | "Share" | "People";
  /** Each is a `KeyboardEvent.key`, after any of `Mod+` (Control or Command), `Alt+` and `Shift+`, in that order. */
  readonly keys: readonly string[];
  /** Its keys are only listed. The browser turns them into an event of its own, such as `paste`. */
  readonly native?: boolean;
  /** Actions with the same `row` share one line in the list of keys. */
  readonly row?: string;
  /** A held key does it again and again. */
  readonly repeats?: boolean;
  enabled?(table: Table): boolean;
  run(table: Table): void;
}

function zoom(label: string, keys: string[], factor: number): Action {
  return {
    label,
    group: "View",
    keys,
    repeats: true,
    run: ({ pane, loom, map }) => (pane === "loom" ? loom.editor : map).camera.zoomBy(factor),
  };
}

const registry = {
  ...RUN_ACTIONS,
  ...LOOM_ACTIONS,
  undo: {
    label: "Undo",
    group: "Loom",
    keys: ["Mod+z"],
    repeats: true,
    enabled: (table) => mayEdit(table) && table.room.canUndo.value,
    run: ({ room }) => room.undo(),
  },
  redo: {
    label: "Redo",
    group: "Loom",
    keys: ["Mod+Shift+z", "Mod+y"],
    repeats: true,
    enabled: (table) => mayEdit(table) && table.room.canRedo.value,
    run: ({ room }) => room.redo(),
  },
  history: {
    label: "Version history",
    group: "Loom",
    keys: ["Mod+s"],
    enabled: mayEdit,
    run({ dialog }) {
      dialog.value = "history";
    },
  },
  cancel: {
    label: "Let go",
    group: "Select",
    keys: ["Escape"],
    run({ room, loom, map, pane, popover, company }) {
      if (popover.value) popover.value = undefined;
      else if (company.letGo()) return;
      else if (room.stage.showing.value) room.stage.endShowing();
      else if (pane === "loom" || !map.letGo()) loom.letGo();
    },
  },
  ...MAP_ACTIONS,
  ...MAKER_ACTIONS,
  ...SHARE_ACTIONS,
  ...GALLERY_ACTIONS,
  ...PEOPLE_ACTIONS,
  ...GUIDE_ACTIONS,
  zoomIn: zoom("Zoom in", ["+", "="], 1.25),
  zoomOut: zoom("Zoom out", ["-"], 0.8),
  fit: {
    label: "Fit to view",
    group: "View",
    keys: ["f"],
    run: ({ pane, loom, map }) => (pane === "loom" ? loom.editor : map).fit(),
  },
  heat: {
    label: "Show where the wisp is lost",
    group: "View",
    keys: ["h"],
    run({ map }) {
      map.showsHeat.value = !map.showsHeat.value;
    },
  },
  mute: {
    label: "Mute or unmute sounds",
    group: "View",
    keys: ["m"],
    run() {
      muted.value = !muted.value;
    },
  },
  keys: {
    label: "Show the keys",
    group: "View",
    keys: ["?"],
    run({ popover }) {
      popover.value = popover.value === "keys" ? undefined : "keys";
    },
  },
} satisfies Record<string, Action>;

export type ActionId = keyof typeof registry;
export const ACTIONS: Record<ActionId, Action> = registry;

export function isEnabled(action: Action, table: Table): boolean {
  return action.enabled?.(table) ?? true;
}
