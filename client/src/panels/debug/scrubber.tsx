import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Table } from "../../app/table";
import type { Stretch } from "../../model/tape";

/** How long the bead waits where it was put for the run to follow. */
const PATIENCE_MS = 600;

export function StepCount({ table }: { table: Table }): JSX.Element {
  return (
    <p class="step-count">
      <small>Step</small> <strong>{table.step.value.toLocaleString("en")}</strong>
    </p>
  );
}

/** The timeline, as a bead on a thread. */
export function Scrubber({ table }: { table: Table }): JSX.Element {
  const { timeline, stage, mayEdit, online } = table.room;
  // The thread holds still under the pointer, though the run may go on.
  const gripped = useSignal<Stretch | undefined>(undefined);
  const aim = useSignal<number | undefined>(undefined);
  const [{ first, last }, step] = [gripped.value ?? timeline.stretch.value, table.step.value];
  const value = aim.value ?? step;
  useEffect(() => {
    if (aim.value === undefined || gripped.value) return undefined;
    const letGo = (): void => {
      aim.value = undefined;
    };
    const timer = setTimeout(letGo, aim.value === step ? 0 : PATIENCE_MS);
    return () => clearTimeout(timer);
  }, [aim.value, gripped.value, aim.value === step]);

  const release = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
    gripped.value = undefined;
    // Space should go on playing and pausing.
    currentTarget.blur();
  };
  const scrub = (to: number): void => {
    const goesLive = to === last && timeline.isInThePast.value && !timeline.isOfAnEarlierRun.value;
    aim.value = goesLive && !gripped.value ? undefined : to;
    if (goesLive) stage.endShowing();
    else timeline.seek(to);
  };
  return (
    <input
      type="range"
      class="scrubber"
      data-part="timeline"
      aria-label="Step"
      aria-valuetext={`${value} of ${last}`}
      min={first}
      max={last}
      value={value}
      disabled={first === last || (mayEdit.value && !online.value && !stage.showing.value)}
      style={{ "--share": String(first === last ? -1 : (value - first) / (last - first)) }}
      onPointerDown={() => {
        gripped.value = { first, last };
      }}
      onPointerUp={release}
      onPointerCancel={release}
      onInput={({ currentTarget }) => scrub(currentTarget.valueAsNumber)}
    />
  );
}
