import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { ActionButton } from "../action-button";
import { WispBadge } from "./wisp-badge";

const TOOLS = [
  ["look", "Look"],
  ["paint", "Paint"],
  ["drop", "Drop"],
  ["wipe", "Wipe"],
] as const;

export function Toolbar({ table }: { table: Table }): JSX.Element | null {
  const { map, loom } = table;
  if (!map.editor.mayEdit.value) return null;
  const wisp = table.ownWisp.number.value;
  const find = (): void => {
    map.follow(wisp);
    if (wisp) loom.editor.showRunesOf(wisp);
  };
  return (
    <section class="map-tools" aria-label="Map tools">
      {TOOLS.map(([id, name]) => (
        <ActionButton
          key={id}
          table={table}
          id={id}
          icon={id}
          pressed={map.editor.mode.value === id}
        >
          <span>{name}</span>
        </ActionButton>
      ))}
      {wisp ? (
        <button type="button" class="button" title="Follow it, and show its runes" onClick={find}>
          <WispBadge wisp={wisp} />
          Your wisp
        </button>
      ) : (
        <ActionButton table={table} id="getWisp" icon="plus" class="button accent">
          Get a wisp
        </ActionButton>
      )}
    </section>
  );
}
