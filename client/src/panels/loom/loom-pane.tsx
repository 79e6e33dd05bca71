import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { ZoomButtons } from "../action-button";
import { RuneCount } from "../campaign/rune-count";
import { Diagram } from "../debug/diagram";
import { Pane, Surface } from "../pane";
import { Problems } from "../problems";
import { FlawTip } from "./flaw-tip";
import { Inspector } from "./inspector";
import { LoomTools } from "./loom-tools";
import { Announcer, Prompts } from "./prompts";
import { TabStrip } from "./tabs";

const KEYS =
  "N adds a rune. Alt and an arrow goes to another. L ties a thread, Enter opens settings, and a question mark lists all keys.";
const MODE_HINTS = {
  knife: "Drag across threads to cut them.",
  box: "Drag a box, or pick runes one by one.",
};

function howToAdd(): string {
  return matchMedia("(pointer: coarse)").matches
    ? "Tap runes in the palette, or drag them here."
    : "Drag runes here from the palette, or double-click and type a name.";
}

/** What to do next, until the first thread is tied. */
function Hint({ table }: { table: Table }): JSX.Element | null {
  const { room, loom, ownWisp, guide } = table;
  const bare = useComputed(() => room.draft.value.runes.size === 0).value;
  const untied = useComputed(() => room.draft.value.threads.size === 0).value;
  const mayEdit = room.mayEdit.value;
  const idleWisp = useComputed(() => {
    const wisp = ownWisp.number.value;
    return wisp && loom.editor.stonesOf(wisp).length === 0 ? wisp : undefined;
  }).value;
  const isEmpty = useComputed(() => {
    return (
      room.draft.value.runes.size === 0 &&
      room.draft.value.notes.size === 0 &&
      !loom.editor.prompt.value
    );
  }).value;
  const mode = loom.editor.mode.value;
  if (mode) return <p class="hint">{MODE_HINTS[mode]}</p>;
  if (guide.lesson.value) return null;
  if (idleWisp && !bare) {
    return (
      <p class="hint">Wisp {idleWisp} is yours. Drag runes here from the palette to steer it.</p>
    );
  }
  if (isEmpty && mayEdit && table.map.editor.isMaking.value) {
    return (
      <div class="bare">
        <h2>Make a level</h2>
        <p>
          Shape the map with Paint and Place, above it. Then weave a design here that wins it, and
          publish.
        </p>
      </div>
    );
  }
  if (isEmpty) {
    return (
      <div class="bare">
        <h2>The loom is bare</h2>
        <p>
          {mayEdit
            ? `${howToAdd()} Join them with threads: they, not you, steer the wisp.`
            : "Runes will appear here as they are laid."}
        </p>
      </div>
    );
  }
  return mayEdit && untied && !bare ? (
    <p class="hint">Drag from a rune's filled port to another's ring to tie a thread.</p>
  ) : null;
}

export function LoomPane({ table }: { table: Table }): JSX.Element {
  const { loom } = table;
  return (
    <Pane table={table} name="loom">
      <TabStrip table={table} />
      <div class="stage">
        <Surface view={loom} label="Loom" keys={KEYS} />
        <Hint table={table} />
        {table.room.mayEdit.value && <LoomTools table={table} />}
        <ZoomButtons table={table} />
        <RuneCount table={table} />
        <FlawTip editor={loom.editor} />
        <Inspector table={table} />
      </div>
      <Diagram table={table} />
      <Problems table={table} />
      <Prompts table={table} />
      <Announcer table={table} />
    </Pane>
  );
}
