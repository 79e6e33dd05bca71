import { useComputed, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Table } from "../../app/table";
import type { Vec } from "../../model/vec";
import { ActionButton, ZoomButtons } from "../action-button";
import { Pane, Surface } from "../pane";
import { Problems } from "../problems";
import { ContextMenu } from "./context-menu";
import { Inspector } from "./inspector";

/** What to do next, until the first thread is tied. */
function Hint({ table: { room, loom, ownWisp } }: { table: Table }): JSX.Element | null {
  const bare = useComputed(() => room.draft.value.runes.size === 0).value;
  const untied = useComputed(() => room.draft.value.threads.size === 0).value;
  const mayEdit = room.mayEdit.value;
  const idleWisp = useComputed(() => {
    const wisp = ownWisp.number.value;
    return wisp && loom.editor.stonesOf(wisp).length === 0 ? wisp : undefined;
  }).value;
  if (idleWisp && !bare) {
    return (
      <p class="hint">Wisp {idleWisp} is yours. Drag runes here from the palette to steer it.</p>
    );
  }
  if (bare) {
    return (
      <div class="bare">
        <h2>The loom is bare</h2>
        <p>
          {mayEdit
            ? "Drag runes here from the palette and join them with threads. They, not you, steer the wisp."
            : "Runes will appear here as they are laid."}
        </p>
      </div>
    );
  }
  return mayEdit && untied ? (
    <p class="hint">Drag from a rune's filled port to another's ring to tie a thread.</p>
  ) : null;
}

export function LoomPane({ table }: { table: Table }): JSX.Element {
  const { loom } = table;
  const menu = useSignal<Vec | undefined>(undefined);
  const openMenu = (event: MouseEvent): void => {
    const pointer = loom.pointer(event);
    if (!pointer) return;
    event.preventDefault();
    loom.tool.cancel();
    loom.editor.include(loom.editor.hitAt(pointer.world));
    menu.value = { x: event.clientX, y: event.clientY };
  };
  const closeMenu = (): void => {
    menu.value = undefined;
  };
  return (
    <Pane table={table} name="loom">
      <div class="stage">
        <Surface view={loom} label="Loom" onContextMenu={openMenu} />
        <Hint table={table} />
        {table.room.mayEdit.value && (
          <div class="zoom undoing">
            <ActionButton table={table} id="undo" icon="undo" />
            <ActionButton table={table} id="redo" icon="redo" />
          </div>
        )}
        <ZoomButtons table={table} />
        <Inspector table={table} />
      </div>
      <Problems table={table} />
      {menu.value && <ContextMenu table={table} at={menu.value} close={closeMenu} />}
    </Pane>
  );
}
