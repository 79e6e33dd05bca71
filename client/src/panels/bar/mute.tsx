import type { JSX } from "preact";
import { muted } from "../../app/memory";
import type { Table } from "../../app/table";
import { ActionButton } from "../action-button";

export function Mute({ table }: { table: Table }): JSX.Element {
  return (
    <ActionButton
      table={table}
      id="mute"
      icon={muted.value ? "silence" : "sound"}
      label={muted.value ? "Unmute" : "Mute"}
    />
  );
}
