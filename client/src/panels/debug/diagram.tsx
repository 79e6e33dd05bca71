import { type Signal, useComputed, useSignal, useSignalEffect } from "@preact/signals";
import type { JSX, TargetedPointerEvent } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { MAX_CHARTED } from "../../app/chart";
import { toggleBreakpoints } from "../../app/run-actions";
import type { Table } from "../../app/table";
import { distinction } from "../../loom/words";
import { outputKey } from "../../model/run-view";
import { pageAround } from "../../model/tape";
import { type Lane, waveOf } from "../../model/traces";
import { clamp } from "../../model/vec";
import type { RuneId } from "../../protocol/generated";
import { ActionButton } from "../action-button";
import { Icon, type IconName } from "../icon";
import { lettingGo } from "./clicks";
import { keepInView, revealRune, runeName } from "./runes";
import { LANE_HEIGHT, RULER_HEIGHT, ticksOf, Wave, written } from "./waves";

/** Pixels to a step. */
const PITCHES = [3, 6, 12, 20, 36];

/** A rune's outputs, or if it has none its inputs, and then what it remembers. */
function lanesOf({ room, content }: Table, rune: RuneId): Lane[] {
  const kind = content.value?.kinds.runes.get(room.draft.value.runes.get(rune)?.kind ?? "");
  const ports = (kind?.outputs.length ? kind.outputs : kind?.inputs) ?? [];
  const memories = Object.keys(room.stage.scene.value?.view.held.get(rune) ?? {});
  return [
    ...(ports.length > 0 ? ports : ["out"]).map((name): Lane => ({ rune, type: "port", name })),
    ...memories.map((name): Lane => ({ rune, type: "memory", name })),
  ];
}

interface ToolProps {
  label: string;
  icon: IconName;
  pressed?: boolean;
  disabled?: boolean;
  act(): void;
}

function Tool({ label, icon, pressed, disabled, act }: ToolProps): JSX.Element {
  return (
    <button
      type="button"
      class="tool"
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={lettingGo(act)}
    >
      <Icon name={icon} />
    </button>
  );
}

function Reading({ table, lane }: { table: Table; lane: Lane }): JSX.Element {
  const { rune, type, name } = lane;
  const text = useComputed(() => {
    const view = table.room.stage.scene.value?.view;
    if (view?.flaws.has(rune)) return written(undefined);
    return written(
      type === "port" ? view?.lit.has(outputKey(rune, name)) : view?.held.get(rune)?.[name],
    );
  }).value;
  return (
    <p class={`reading ${text === "lit" ? "lit" : ""}`} title={`${name}: ${text}`}>
      <small>{name}</small> <span>{text}</span>
    </p>
  );
}

function Legend({ table, id, lanes }: { table: Table; id: RuneId; lanes: Lane[] }): JSX.Element {
  const { room, chart, loom, content } = table;
  const { stones } = loom.editor.settled.value;
  const [stone, charted] = [
    stones.get(id),
    chart.runes.value.flatMap((it) => stones.get(it) ?? []),
  ];
  const detail = stone ? distinction(stone, charted) : "";
  const name = `${runeName(table, id)} ${detail}`.trim();
  const family = content.value?.kinds.runes.get(room.draft.value.runes.get(id)?.kind ?? "")?.family;
  return (
    <li
      class={loom.editor.runes.value.has(id) ? "chosen" : ""}
      style={{ "--tone": `var(--${family ?? "faint"})` }}
    >
      <Tool label={`Take ${name} out of the diagram`} icon="close" act={() => chart.remove([id])} />
      {room.mayEdit.value && (
        <Tool
          label={`Pause when ${name} lights`}
          icon="breakpoint"
          pressed={room.breakpoints.value.has(id)}
          act={() => toggleBreakpoints(table, [id])}
        />
      )}
      <button
        type="button"
        class="name"
        title={`Show ${name} on the loom`}
        onClick={lettingGo(() => revealRune(table, id))}
      >
        {runeName(table, id)} {detail && <small>{detail}</small>}
      </button>
      <div>
        {lanes.map((lane) => (
          <Reading key={`${lane.type} ${lane.name}`} table={table} lane={lane} />
        ))}
      </div>
    </li>
  );
}

function useWidth(): [Signal<number>, { current: HTMLDivElement | null }] {
  const [width, element] = [useSignal(0), useRef<HTMLDivElement>(null)];
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      width.value = entry?.contentRect.width ?? 0;
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return [width, element];
}

function Plot({
  table,
  lanes,
  pitch,
}: {
  table: Table;
  lanes: Lane[];
  pitch: Signal<number>;
}): JSX.Element {
  const { timeline } = table.room;
  const [width, element] = useWidth();
  useSignalEffect(() => {
    const length = Math.max(1, Math.floor(width.value / pitch.value));
    const [step, stretch] = [timeline.step.value, timeline.stretch.value];
    timeline.charted.value = pageAround(step, length, stretch, timeline.charted.peek());
  });
  useLayoutEffect(
    () => () => {
      timeline.charted.value = undefined;
    },
    [],
  );
  const [page = { first: 0, last: 0 }, step] = [timeline.charted.value, timeline.step.value];
  const [{ tape }, height] = [timeline.shown.value, lanes.length * LANE_HEIGHT];
  const middleOf = (at: number): number => (at - page.first + 0.5) * pitch.value;
  const ticks = ticksOf({ page, pitch: pitch.value });
  const seek = (event: TargetedPointerEvent<HTMLElement>): void => {
    const across = event.clientX - event.currentTarget.getBoundingClientRect().left;
    const to = clamp(page.first + Math.floor(across / pitch.value), page.first, page.last);
    if (to !== step) timeline.seek(to);
  };
  const cursor = { x: (step - page.first) * pitch.value, width: pitch.value };
  return (
    <div
      class="plot"
      ref={element}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        // A finger may be about to scroll the lanes.
        if (event.pointerType !== "touch") seek(event);
      }}
      onPointerMove={(event) =>
        event.currentTarget.hasPointerCapture(event.pointerId) && seek(event)
      }
      onPointerUp={(event) => event.pointerType === "touch" && seek(event)}
    >
      <svg class="ruler" height={RULER_HEIGHT} aria-hidden="true">
        <rect class="cursor" {...cursor} height={RULER_HEIGHT} />
        {ticks.map((tick) => (
          <text key={tick} x={middleOf(tick)} y={14}>
            {tick.toLocaleString("en")}
          </text>
        ))}
      </svg>
      <svg height={height} role="img" aria-label={`Steps ${page.first} to ${page.last}`}>
        <path class="ticks" d={ticks.map((tick) => `M${middleOf(tick)} 0V${height}`).join("")} />
        <rect class="cursor" {...cursor} height={height} />
        {lanes.map((lane, index) => (
          <Wave
            key={index}
            wave={waveOf(tape, lane, page)}
            pitch={pitch.value}
            top={index * LANE_HEIGHT}
          />
        ))}
      </svg>
    </div>
  );
}

function Drawer({ table }: { table: Table }): JSX.Element {
  const { chart, room } = table;
  const pitch = useSignal(20);
  useLayoutEffect(() => keepInView(table), []);
  // A scene changes at every step, and the lanes seldom do.
  const key = useComputed(() => JSON.stringify(chart.runes.value.map((id) => lanesOf(table, id))));
  const lanes = useComputed((): Lane[][] => JSON.parse(key.value)).value;
  const zoom = (label: string, icon: IconName, by: number): JSX.Element => {
    const next = PITCHES[PITCHES.indexOf(pitch.value) + by];
    const act = (): void => {
      pitch.value = next ?? pitch.value;
    };
    return <Tool label={label} icon={icon} disabled={!next} act={act} />;
  };
  const chartAll = (): void => {
    const runes = [...room.draft.value.runes].sort(
      ([, a], [, b]) => a.at[0] - b.at[0] || a.at[1] - b.at[1],
    );
    chart.add(runes.map(([id]) => id));
  };
  const count = room.draft.value.runes.size;
  return (
    <section class="diagram" aria-label="Timing diagram" data-part="diagram">
      <header>
        <h2>Timing</h2>
        {lanes.length > 0 && zoom("Show more steps", "minus", -1)}
        {lanes.length > 0 && zoom("Show fewer steps", "plus", 1)}
        <ActionButton table={table} id="diagram" icon="down" label="Close the timing diagram" />
      </header>
      {lanes.length > 0 ? (
        <div class="lanes">
          <ul>
            {lanes.map(
              (own) =>
                own[0] && <Legend key={own[0].rune} table={table} id={own[0].rune} lanes={own} />,
            )}
          </ul>
          <Plot table={table} lanes={lanes.flat()} pitch={pitch} />
        </div>
      ) : (
        <p class="note">
          <span>
            Select runes and press <kbd>J</kbd> to see when each was lit.
          </span>
          <button type="button" class="button" disabled={count === 0} onClick={chartAll}>
            {count > MAX_CHARTED ? `Chart the first ${MAX_CHARTED}` : "Chart them all"}
          </button>
        </p>
      )}
    </section>
  );
}

/** The timing diagram: when the chosen runes were lit, and what they held. */
export function Diagram({ table }: { table: Table }): JSX.Element | null {
  return table.chart.isOpen.value ? <Drawer table={table} /> : null;
}
