import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { isPlaying } from "../../app/run-actions";
import type { Table } from "../../app/table";
import { ActionButton } from "../action-button";
import { Scrubber, StepCount } from "../debug/scrubber";
import { SeedField } from "../debug/seed-field";
import { Tally } from "../debug/tally";
import { Icon } from "../icon";

interface Props {
  table: Table;
}

function PlayButton({ table, large }: Props & { large?: boolean }): JSX.Element {
  const playing = useComputed(() => isPlaying(table)).value;
  const [icon, label] = playing ? (["pause", "Pause"] as const) : (["play", "Play"] as const);
  return (
    <ActionButton
      table={table}
      id="play"
      icon={icon}
      label={label}
      class={large ? "button primary play" : "tool"}
    >
      {large && label}
    </ActionButton>
  );
}

function Steppers({ table }: Props): JSX.Element {
  return (
    <>
      <ActionButton table={table} id="stepBack" icon="stepBack" />
      <ActionButton table={table} id="step" icon="step" />
    </>
  );
}

function SpeedValue({ table: { room } }: Props): JSX.Element {
  return (
    <p class="speed-value">
      <strong>{room.run.value?.speed.toLocaleString("en")}</strong> <small>steps/s</small>
    </p>
  );
}

function EditorControls({ table }: Props): JSX.Element {
  const isRepeating = useComputed(() => !!table.room.run.value?.repeating).value;
  return (
    <div class="transport">
      <PlayButton table={table} large />
      <Steppers table={table} />
      <ActionButton table={table} id="restart" icon="restart" />
      {!table.content.value?.sheet.sandbox && (
        <ActionButton table={table} id="repeat" icon="repeat" pressed={isRepeating} />
      )}
      <SeedField table={table} />
      <div class="speed">
        <ActionButton table={table} id="slower" icon="minus" />
        <SpeedValue table={table} />
        <ActionButton table={table} id="faster" icon="plus" />
      </div>
    </div>
  );
}

function LiveControls({ table }: Props): JSX.Element {
  const run = table.room.run.value;
  const resting = table.ending.value ? "Over" : "Paused";
  const state = run?.fault ? "A rule failed" : isPlaying(table) ? "Running" : resting;
  return (
    <div class="transport">
      <p class={`run-state ${state === "Running" ? "live" : ""}`}>{state}</p>
      <ActionButton table={table} id="stepBack" icon="stepBack" />
      <p class="seed-value">
        <small>Seed {run?.seed}</small>
      </p>
      <SpeedValue table={table} />
    </div>
  );
}

/** For a failing run or the room's past, which this page watches alone. */
function OwnControls({ table }: Props): JSX.Element {
  const { timeline, stage } = table.room;
  return (
    <div class="transport">
      <PlayButton table={table} />
      <Steppers table={table} />
      {timeline.isInThePast.value ? (
        <ActionButton
          table={table}
          id="toEnd"
          icon="onward"
          label="Back to live"
          class="button primary leave"
        >
          Back to live
        </ActionButton>
      ) : (
        <button type="button" class="button leave" onClick={() => stage.endShowing()}>
          <Icon name="close" />
          Done
        </button>
      )}
    </div>
  );
}

export function RunControls({ table }: Props): JSX.Element {
  const { room, map, chart } = table;
  const isOwn = !!room.stage.showing.value;
  const Controls = isOwn ? OwnControls : room.mayEdit.value ? EditorControls : LiveControls;
  return (
    <section class={`run-controls ${isOwn ? "own" : ""}`} aria-label="Run">
      <Tally table={table} />
      <div class="timeline">
        <StepCount table={table} />
        <Scrubber table={table} />
        <ActionButton table={table} id="trail" icon="trail" pressed={map.showsTrail.value} />
        <ActionButton table={table} id="diagram" icon="wave" pressed={chart.isOpen.value} />
      </div>
      <Controls table={table} />
    </section>
  );
}
