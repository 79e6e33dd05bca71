import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { describeFailure } from "../../model/odds";
import type { Showing } from "../../sync/showing";
import { ActionButton } from "../action-button";
import { Icon } from "../icon";

/** Says that the run on the map is the failing one, and what to see in it. */
export function ShowingNote({ table }: { table: Table }): JSX.Element | null {
  const { room } = table;
  const own = room.stage.showing.value;
  const failure = own ? room.verdict.failure.value : room.run.value?.failure;
  if (!failure) return null;
  return (
    <p class="showing-note" role="status" aria-label="Failing run">
      <strong>{own ? "Failing run, for you alone." : "Failing run, for everyone."}</strong>{" "}
      {describeFailure(failure, table.step.value)}
    </p>
  );
}

interface Props {
  table: Table;
  showing: Showing;
}

/** They stand in for the room's controls. */
export function ShowingControls({ table, showing }: Props): JSX.Element {
  const playing = showing.playing.value;
  const label = playing ? "Pause" : "Play";
  return (
    <section class="run-controls showing" aria-label="Run">
      <ActionButton table={table} id="play" icon={playing ? "pause" : "play"} label={label} />
      <ActionButton table={table} id="step" icon="step" />
      <input
        type="range"
        aria-label="Step"
        max={showing.last}
        value={showing.now.value.index}
        onInput={({ currentTarget }) => showing.seek(currentTarget.valueAsNumber)}
      />
      <p class="step-count">
        <small>Step</small> <strong>{table.step.value.toLocaleString("en")}</strong>
      </p>
      <button type="button" class="button" onClick={() => table.room.stage.endShowing()}>
        <Icon name="close" />
        Done
      </button>
    </section>
  );
}
