import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { lettingGo } from "./clicks";
import { revealRune, runeName } from "./runes";

const MOST_NAMES = 3;

/** Says which rune has paused the run. */
export function BreakNote({ table }: { table: Table }): JSX.Element | null {
  const { room } = table;
  const runes = room.run.value?.stopped_by ?? [];
  if (runes.length === 0 || room.stage.showing.value) return null;
  const more = runes.length > MOST_NAMES ? ` and ${runes.length - MOST_NAMES} more` : "";
  return (
    <p class="showing-note break-note" role="status" aria-label="Breakpoint">
      <strong>Breakpoint.</strong>{" "}
      {runes.slice(0, MOST_NAMES).flatMap((id, index) => [
        index > 0 && ", ",
        <button
          type="button"
          key={id}
          title="Show it on the loom"
          onClick={lettingGo(() => revealRune(table, id))}
        >
          {runeName(table, id)}
        </button>,
      ])}
      {more} lit in step {table.step.value.toLocaleString("en")}.
    </p>
  );
}

/** Says that this page has left the room's run for its past. */
export function PastNote({ table: { room } }: { table: Table }): JSX.Element | null {
  if (!room.timeline.isInThePast.value) return null;
  return (
    <p class="showing-note" role="status" aria-label="Looking back">
      <strong>Looking back, for you alone.</strong>
      {room.timeline.isOfAnEarlierRun.value && " The room is on another run now."}
    </p>
  );
}
