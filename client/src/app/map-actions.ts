import { type Mode, turned } from "../map/editor";
import { chosenSettings } from "../model/settings";
import type { Action } from "./actions";
import type { Table } from "./table";

const mayEditMap = ({ map }: Table): boolean => map.editor.mayEdit.value;
const hasPlaced = (table: Table): boolean =>
  !!table.map.editor.maker.chosen.value ||
  (mayEditMap(table) && !!table.room.inspection.value?.actor?.shown.placement);

function tool(label: string, key: string, mode: Mode): Action {
  return {
    label,
    group: "Map",
    keys: [key],
    enabled: ({ map }) => map.editor.offers(mode),
    run: ({ map }) => map.editor.use(mode),
  };
}

/** The one that is inspected, else the one that is followed, else one's own, else the first. */
function wispToFollow({ room, map, ownWisp }: Table): number | undefined {
  const first = () =>
    [...(room.stage.scene.value?.view.actors.values() ?? [])].find((it) => it.wisp);
  const inspected = room.inspection.value?.actor?.shown.wisp;
  return inspected ?? map.following.value ?? ownWisp.number.value ?? first()?.wisp ?? undefined;
}

export const MAP_ACTIONS = {
  look: tool("Look and inspect", "v", "look"),
  paint: tool("Paint tiles", "b", "paint"),
  drop: tool("Drop creatures", "d", "drop"),
  wipe: tool("Wipe paint", "e", "wipe"),
  turn: {
    label: "Turn",
    group: "Map",
    keys: ["t"],
    enabled: (table) => hasPlaced(table) || table.map.editor.mode.value === "drop",
    run({ map: { editor }, room, content }) {
      const actor = room.inspection.value?.actor;
      const piece = editor.maker.chosen.value?.[1];
      if (editor.mode.value === "drop") editor.facing.value = turned(editor.facing.value);
      else if (piece) editor.maker.change({ facing: piece.facing.map(turned) });
      else if (actor) {
        const { shown, state } = actor;
        const declared = content.value?.kinds.creatures.get(shown.kind)?.settings;
        editor.replace(shown, turned(shown.facing), chosenSettings(state.settings, declared));
      }
    },
  },
  remove: {
    label: "Remove from the map",
    group: "Map",
    keys: ["x"],
    enabled: hasPlaced,
    run({ map, room }) {
      const id = room.inspection.value?.actor?.shown.placement;
      if (map.editor.isMaking.value) map.editor.maker.change(null);
      else if (id) map.editor.remove(id);
      room.inspect(undefined);
    },
  },
  getWisp: {
    label: "Get a wisp",
    group: "Map",
    keys: ["g"],
    enabled: (table) => mayEditMap(table) && table.room.online.value && !table.ownWisp.number.value,
    run({ map, loom, ownWisp }) {
      const claim = map.editor.dropWisp(map.editor.freeCells(map.camera.pose.value));
      if (!claim) return;
      ownWisp.expect(claim, (wisp) => {
        map.follow(wisp);
        loom.editor.showRunesOf(wisp);
      });
    },
  },
  follow: {
    label: "Follow a wisp, or stop",
    group: "View",
    keys: ["w"],
    run(table) {
      const wisp = wispToFollow(table);
      table.map.follow(wisp === table.map.following.value ? undefined : wisp);
    },
  },
} satisfies Record<string, Action>;
