import type { ReadonlySignal } from "@preact/signals-core";
import { FONT, INK } from "../canvas/ink";
import type { Room } from "../canvas/room";
import type { Layer } from "../canvas/surface";
import { centreOf, HEX_WIDTH } from "../model/hex";
import { percent } from "../model/odds";
import { traceHex } from "./terrain-layer";

/** Cells narrower than this, in CSS pixels, have no room for a figure. */
const FIGURES_FROM = 34;

/** Where the wisp is lost, and in what share of all runs. The worst cell burns brightest. */
export function heatLayer(room: Room, isOn: ReadonlySignal<boolean>): Layer {
  const { report, proving } = room.verdict;
  const losses = () => {
    // The verdict moves to a new level before the scene does.
    const isShown = isOn.value && room.stage.scene.value?.content.level === room.level.value;
    return isShown ? report.value?.losses : undefined;
  };
  return {
    inputs: () => [losses(), !proving.value],
    isEmpty: () => !losses()?.length,
    draw({ pen, zoom }) {
      const cells = losses() ?? [];
      const [worst, strength] = [cells[0]?.[1] ?? 1, proving.value ? 0.35 : 1];
      Object.assign(pen, { lineJoin: "round", textAlign: "center", textBaseline: "middle" });
      pen.font = `700 ${Math.max(24, 10 / zoom)}px ${FONT}`;
      for (const [cell, odds] of cells) {
        const [at, heat] = [centreOf(cell), Math.sqrt(odds / worst)];
        pen.beginPath();
        traceHex(pen, at, 0.9);
        Object.assign(pen, { globalAlpha: strength * (0.2 + 0.42 * heat), fillStyle: "#ff4433" });
        pen.fill();
        Object.assign(pen, { globalAlpha: strength * (0.45 + 0.55 * heat), lineWidth: 4 });
        pen.strokeStyle = INK.danger;
        pen.stroke();
        if (zoom * HEX_WIDTH < FIGURES_FROM) continue;
        Object.assign(pen, { globalAlpha: strength, lineWidth: 3 / zoom, strokeStyle: "#3a0d08" });
        pen.fillStyle = "#fff";
        pen.strokeText(percent(odds), at.x, at.y);
        pen.fillText(percent(odds), at.x, at.y);
      }
    },
  };
}
