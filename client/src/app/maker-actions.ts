import { isMade } from "../model/made";
import type { Action } from "./actions";
import { exportLevel, pickLevel } from "./level-files";
import { mayAsk } from "./rights";
import type { Table } from "./table";

const isMaking = ({ map }: Table): boolean => map.editor.isMaking.value;

function making(label: string, key: string, run: Action["run"], enabled = isMaking): Action {
  return { label, group: "Map", keys: [key], enabled, run };
}

function makeLevel(label: string, key: string, remix: boolean): Action {
  const run = ({ room, popover }: Table): void => {
    popover.value = undefined;
    room.request({ type: "make-level", remix });
  };
  return making(label, key, run, mayAsk);
}

export const MAKER_ACTIONS = {
  makeLevel: makeLevel("Make a level", "Shift+A", false),
  remixLevel: makeLevel("Remix this level", "Shift+E", true),
  fill: making("Fill a region", "Shift+G", ({ map }) => map.editor.use("fill")),
  select: making("Select a piece", "Shift+V", ({ map }) => map.editor.use("select")),
  levelDetails: making("Show or hide the level's details", "Shift+D", ({ map }) => {
    const { showsDetails } = map.editor.maker;
    showsDetails.value = !showsDetails.value;
  }),
  importLevel: making("Import a level's file", "Shift+Y", pickLevel),
  exportLevel: making("Export this level as TOML", "Shift+Z", exportLevel, ({ room }) =>
    isMade(room.level.value),
  ),
} satisfies Record<string, Action>;
