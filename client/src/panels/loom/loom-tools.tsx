import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { ActionButton } from "../action-button";

export function LoomTools({ table }: { table: Table }): JSX.Element {
  const mode = table.loom.editor.mode.value;
  return (
    <>
      <div class="zoom loom-tools" data-part="loom-tools">
        <ActionButton table={table} id="add" icon="plus" />
        <ActionButton table={table} id="note" icon="note" />
        <ActionButton table={table} id="box" icon="box" pressed={mode === "box"} />
        <ActionButton table={table} id="knife" icon="scissors" pressed={mode === "knife"} />
        <ActionButton table={table} id="tidy" icon="tidy" />
      </div>
      <div class="zoom undoing">
        <ActionButton table={table} id="undo" icon="undo" />
        <ActionButton table={table} id="redo" icon="redo" />
      </div>
    </>
  );
}
