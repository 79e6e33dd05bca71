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
      const size = Math.max(20, 10 / zoom);
      pen.font = `700 ${size}px ${FONT}`;
      for (const [cell, odds] of cells) {
        const [at, heat] = [centreOf(cell), odds / worst];
        // The middle stays clear, so that what is on the cell can still be seen.
        const embers = pen.createRadialGradient(
          at.x,
          at.y,
          HEX_WIDTH * 0.16,
          at.x,
          at.y,
          HEX_WIDTH * 0.5,
        );
        embers.addColorStop(0, "#ff443310");
        embers.addColorStop(1, "#ff4433e0");
        pen.beginPath();
        traceHex(pen, at, 0.92);
        Object.assign(pen, { globalAlpha: strength * (0.15 + 0.85 * heat), fillStyle: embers });
        pen.fill();
        Object.assign(pen, { globalAlpha: strength * (0.4 + 0.6 * heat), lineWidth: 3 });
        pen.strokeStyle = INK.danger;
        pen.stroke();
        if (zoom * HEX_WIDTH < FIGURES_FROM) continue;
        Object.assign(pen, { globalAlpha: strength, lineWidth: 3 / zoom, strokeStyle: "#3a0d08" });
        pen.fillStyle = "#ffe4df";
        pen.strokeText(percent(odds), at.x, at.y + 38 - size / 3);
        pen.fillText(percent(odds), at.x, at.y + 38 - size / 3);
      }
    },
  };
}
