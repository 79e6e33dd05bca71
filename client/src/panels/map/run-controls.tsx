import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { ActionButton } from "../action-button";

function StepCount({ table }: { table: Table }): JSX.Element {
  return (
    <p class="step-count">
      <small>Step</small> <strong>{table.step.value.toLocaleString("en")}</strong>
    </p>
  );
}

export function RunControls({ table }: { table: Table }): JSX.Element {
  const run = table.room.run.value;
  const playing = run?.playing && !table.ending.value;
  const speed = (
    <p class="speed-value">
      <strong>{run?.speed.toLocaleString("en")}</strong> <small>steps/s</small>
    </p>
  );
  if (!table.room.mayEdit.value) {
    const moving = run?.fault ? "A rule failed" : playing ? "Running" : "Paused";
    const state = table.ending.value ? "Over" : moving;
    return (
      <section class="run-controls" aria-label="Run">
        <p class={`run-state ${state === "Running" ? "live" : ""}`}>{state}</p>
        <StepCount table={table} />
        {speed}
      </section>
    );
  }
  const label = playing ? "Pause" : "Play";
  return (
    <section class="run-controls" aria-label="Run">
      <ActionButton
        table={table}
        id="play"
        icon={playing ? "pause" : "play"}
        label={label}
        class="button primary play"
      >
        {label}
      </ActionButton>
      <ActionButton table={table} id="step" icon="step" />
      <ActionButton table={table} id="restart" icon="restart" />
      <StepCount table={table} />
      <div class="speed">
        <ActionButton table={table} id="slower" icon="minus" />
        {speed}
        <ActionButton table={table} id="faster" icon="plus" />
      </div>
    </section>
  );
}
