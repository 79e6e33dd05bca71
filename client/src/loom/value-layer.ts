import type { ReadonlySignal } from "@preact/signals-core";
import { disc, FAMILY_INK, FONT, INK } from "../canvas/ink";
import type { Layer, Pass, Pen } from "../canvas/surface";
import type { OutputKey, RunView } from "../model/run-view";
import type { RuneId } from "../protocol/generated";
import { plaque } from "./caption-art";
import { type Layout, STONE, type Stone } from "./layout";
import { widthOf } from "./lettering";
import { type Readout, readoutOf } from "./readout";
import { drawStones, stonesInView } from "./stone-layer";
import { DETAIL_ZOOM, type Portion, SMALL_PRINT_ZOOM, SPECK_ZOOM, type Weave } from "./weave";

export type Breakpoints = ReadonlySignal<ReadonlySet<RuneId>>;

const ROW = 19;
const CELL = 12;
const MOST_READOUTS = 2;

function shining(stones: Stone[], { lamps }: Layout, { lit, flaws }: RunView): Stone[] {
  const isLit = (output: OutputKey): boolean => lit.has(output);
  return stones.filter(({ id }) => lamps.get(id)?.some(isLit) && !flaws.has(id));
}

function drawReadout(pen: Pen, readout: Readout, x: number, bottom: number): void {
  const { rim } = FAMILY_INK.memory;
  const more = readout.type === "cells" && readout.more > 0 ? `+${readout.more}` : "";
  const width =
    readout.type === "count"
      ? Math.max(36, widthOf(readout.words, 11))
      : readout.cells.length * CELL + (more ? widthOf(more, 11) + 3 : 0);
  const [left, top] = [x - width / 2, bottom - ROW];
  plaque(pen, { left: left - 5, right: left + width + 5, top, bottom }, `${rim}70`);
  if (readout.type === "count") {
    pen.fillStyle = rim;
    pen.fillRect(left, bottom - 4, width * readout.share, 2);
    pen.fillStyle = INK.text;
    pen.fillText(readout.words, x, bottom - 6.5);
    return;
  }
  for (const [index, value] of readout.cells.entries()) {
    const middle = left + (index + 0.5) * CELL;
    pen.fillStyle = value ? INK.lit : value === 0 ? "#3d4a66" : "#ffffff14";
    pen.fillRect(middle - CELL / 2 + 1, top + 3, CELL - 2, ROW - 6);
    pen.fillStyle = value ? INK.night : INK.text;
    if (value !== undefined) pen.fillText(String(value), middle, bottom - 5.5, CELL - 2);
  }
  pen.fillStyle = INK.text;
  if (more) pen.fillText(more, left + width - widthOf(more, 11) / 2, bottom - 5.5);
}

function drawHeld(pen: Pen, stones: Stone[], view: RunView): void {
  Object.assign(pen, { font: `600 11px ${FONT}`, textAlign: "center" });
  for (const stone of stones) {
    const held = view.held.get(stone.id);
    if (!held || view.flaws.has(stone.id)) continue;
    for (const [row, value] of Object.values(held).slice(0, MOST_READOUTS).entries()) {
      const bottom = stone.y - stone.height / 2 - 4 - row * (ROW + 2);
      drawReadout(pen, readoutOf(stone, value), stone.x, bottom);
    }
  }
}

/** A red seal with a pause sign. From afar it keeps its size, so that it can be found. */
function drawBreakpoint({ pen, zoom }: Pass, stone: Stone): void {
  const [x, y] = [stone.x - STONE / 2 + 4, stone.y + stone.height / 2 - 5];
  const radius = Math.max(10, 4 / zoom);
  pen.beginPath();
  disc(pen, x, y, radius);
  Object.assign(pen, { fillStyle: "#e5484d", strokeStyle: INK.night, lineWidth: 2 });
  pen.fill();
  pen.stroke();
  pen.fillStyle = "#fff";
  for (const across of [-4, 1]) pen.fillRect(x + across, y - 4.5, 3, 9);
}

/** What the run does to stones: their light, what they hold, and where it will stop. */
export function valueLayer(weave: Weave, portion: Portion, breakpoints?: Breakpoints): Layer {
  const { part, showing, pace } = portion;
  const { scene, content, layout } = weave;
  return {
    ...showing,
    pace,
    inputs: () => [part(), breakpoints?.value, content.value?.assets.arrivals.value],
    ticks() {
      const view = scene.value?.view;
      return [view, view?.versions.lit, view?.versions.held, view?.flaws];
    },
    isEmpty: (zoom) =>
      part().stones.length === 0 || !scene.value || (zoom < SPECK_ZOOM && !breakpoints?.value.size),
    draw(pass) {
      const { pen, zoom } = pass;
      const [view, art] = [scene.value?.view, content.value];
      if (!view || !art) return;
      const stones = stonesInView(pass, part().stones);
      const lit = zoom < SPECK_ZOOM ? [] : shining(stones, layout.value, view);
      drawStones(pass, lit, art, "lit");
      if (zoom >= DETAIL_ZOOM) {
        pen.beginPath();
        for (const { id, output } of lit) {
          const lamps = layout.value.lamps.get(id) ?? [];
          output.forEach(({ x, y }, index) => {
            if (view.lit.has(lamps[index] ?? "")) disc(pen, x, y, 6.5);
          });
        }
        pen.fillStyle = INK.litCore;
        pen.fill();
      }
      if (zoom >= SMALL_PRINT_ZOOM) drawHeld(pen, stones, view);
      for (const stone of stones) if (breakpoints?.value.has(stone.id)) drawBreakpoint(pass, stone);
    },
  };
}
