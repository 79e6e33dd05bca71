import type { ReadonlySignal } from "@preact/signals-core";
import { disc, wispInk } from "../canvas/ink";
import type { Room } from "../canvas/room";
import type { Layer, Pass } from "../canvas/surface";
import { centreOf, HEX_WIDTH } from "../model/hex";
import { type Footprint, TRAIL_STEPS, trailsOf } from "../model/traces";
import { distance } from "../model/vec";

/** Anything further is a leap, and leaves no line. */
const LONGEST_STRIDE = 1.2 * HEX_WIDTH;
/** The wisp may still be gliding along the last stride, so only its start is drawn. */
const LAST_STRIDE = 0.45;

function drawTrail({ pen, zoom }: Pass, trail: readonly Footprint[], now: number): void {
  for (const [index, { at, step }] of trail.entries()) {
    const next = trail[index + 1];
    if (!next) return;
    const [from, to] = [centreOf(at), centreOf(next.at)];
    const youth = 1 - (now - step) / (TRAIL_STEPS + 1);
    const share = index + 2 === trail.length ? LAST_STRIDE : 1;
    const width = Math.max(3 + 4 * youth, 1.2 / zoom);
    pen.globalAlpha = 0.12 + 0.68 * youth * youth;
    pen.beginPath();
    disc(pen, from.x, from.y, 1.6 * width);
    pen.fill();
    if (distance(from, to) > LONGEST_STRIDE) continue;
    pen.beginPath();
    pen.moveTo(from.x, from.y);
    pen.lineTo(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share);
    pen.lineWidth = width;
    pen.stroke();
  }
}

/** Motes of light where each wisp has lately been. */
export function trailLayer({ timeline }: Room, isOn: ReadonlySignal<boolean>): Layer {
  const isEmpty = (): boolean => !isOn.value || timeline.step.value === 0;
  return {
    inputs: () => (isEmpty() ? [] : [timeline.shown.value, timeline.step.value]),
    isEmpty,
    draw(pass) {
      const [{ pen }, step] = [pass, timeline.step.value];
      pen.lineCap = "round";
      pen.setLineDash([0, HEX_WIDTH / 6]);
      for (const [wisp, trail] of trailsOf(timeline.shown.value.tape, step)) {
        Object.assign(pen, { fillStyle: wispInk(wisp), strokeStyle: wispInk(wisp) });
        drawTrail(pass, trail, step);
      }
    },
  };
}
