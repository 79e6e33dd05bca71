import { LOOM_ACTIONS } from "./loom-actions";
import { MAP_ACTIONS } from "./map-actions";
import { muted } from "./memory";
import { PEOPLE_ACTIONS } from "./people-actions";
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

export const SPEEDS = [1, 2, 4, 8, 15, 30, 100, 1_000, 10_000];

const mayEdit = ({ room }: Table): boolean => room.mayEdit.value;
const maySteer = ({ room }: Table): boolean => room.mayEdit.value && room.online.value;
/** A failing run that one watches alone takes the run's keys. */
const showing = ({ room }: Table) => room.stage.showing.value;
const hasFailure = ({ room }: Table): boolean => room.online.value && !!room.verdict.failure.value;

function nextSpeed({ room }: Table, faster: boolean): number | undefined {
  const now = room.run.value?.speed ?? 0;
  return faster ? SPEEDS.find((speed) => speed > now) : SPEEDS.findLast((speed) => speed < now);
}

function changeSpeed(label: string, key: string, faster: boolean): Action {
  return {
    label,
    group: "Run",
    keys: [key],
    enabled: (table) =>
      maySteer(table) && !showing(table) && nextSpeed(table, faster) !== undefined,
    run(table) {
      const speed = nextSpeed(table, faster);
      if (speed) table.room.request({ type: "speed", speed });
    },
  };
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
  play: {
    label: "Play or pause",
    group: "Run",
    keys: [" "],
    enabled: (table) => !!showing(table) || maySteer(table),
    run(table) {
      const [{ room, ending }, shown] = [table, showing(table)];
      if (shown?.playing.value) shown.pause();
      else if (shown) shown.play();
      else room.request({ type: room.run.value?.playing && !ending.value ? "pause" : "play" });
    },
  },
  step: {
    label: "Take one step",
    group: "Run",
    keys: ["."],
    repeats: true,
    enabled: (table) => (!!showing(table) || maySteer(table)) && !table.ending.value,
    run(table) {
      const shown = showing(table);
      if (shown) shown.seek(shown.now.value.index + 1);
      else table.room.request({ type: "step" });
    },
  },
  restart: {
    label: "Restart",
    group: "Run",
    keys: ["r"],
    enabled: (table) => !!showing(table) || maySteer(table),
    run(table) {
      const shown = showing(table);
      if (shown) shown.seek(0);
      else table.room.request({ type: "restart" });
    },
  },
  showMe: {
    label: "Show me the failing run",
    group: "Run",
    keys: ["s"],
    enabled: hasFailure,
    run({ room }) {
      room.inspect(undefined);
      room.verdict.show();
    },
  },
  showRoom: {
    label: "Show the room the failing run",
    group: "Run",
    keys: ["a"],
    enabled: (table) => maySteer(table) && hasFailure(table),
    run({ room }) {
      room.stage.endShowing();
      room.request({ type: "show-failure", everyone: true });
    },
  },
  slower: changeSpeed("Slower", "[", false),
  faster: changeSpeed("Faster", "]", true),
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
  ...SHARE_ACTIONS,
  ...PEOPLE_ACTIONS,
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
    label: "Mute or unmute",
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
