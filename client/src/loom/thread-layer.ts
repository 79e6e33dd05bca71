import { disc, glow, INK } from "../canvas/ink";
import type { Layer, Pass, Pen } from "../canvas/surface";
import { outputKey } from "../model/run-view";
import { contains, grow, overlaps } from "../model/vec";
import { type Curve, pointAlong, STONE, type Strand } from "./layout";
import type { Weave } from "./weave";

/** Below this zoom, fine work can't be seen and is not drawn. */
export const DETAIL_ZOOM = 0.4;

export function trace(pen: Pen, [a, b, c, d]: Curve): void {
  pen.moveTo(a.x, a.y);
  pen.bezierCurveTo(b.x, b.y, c.x, c.y, d.x, d.y);
}

function traceAll(pen: Pen, strands: readonly Strand[]): void {
  pen.beginPath();
  for (const { curve } of strands) trace(pen, curve);
}

function stroke({ pen, zoom }: Pass, width: number, colour: string): void {
  pen.lineWidth = Math.max(width, 1 / zoom);
  pen.strokeStyle = colour;
  pen.stroke();
}

/** A dark thread is a thin stitched line. A lit one is thick, whole and beaded, and it glows. */
export function threadLayer(weave: Weave): Layer {
  const { scene } = weave;
  return {
    inputs() {
      const view = scene.value?.view;
      return [weave.layout.value, weave.chosenStrands.value, view, view?.versions.lit];
    },
    draw(pass) {
      const { pen, visible, zoom } = pass;
      const detailed = zoom >= DETAIL_ZOOM;
      const litOutputs = scene.value?.view.lit ?? new Set();
      const { stones, strands } = weave.layout.value;
      const reach = grow(visible, STONE);
      const shown = strands.filter(({ bounds }) => overlaps(bounds, reach));
      const lit = shown.filter(({ source }) => litOutputs.has(source));
      const dark = shown.filter(({ source }) => !litOutputs.has(source));
      pen.lineCap = "round";

      if (detailed) {
        const fed = new Set(lit.map(({ thread }) => thread.to));
        for (const stone of stones.values()) {
          if (!contains(reach, stone)) continue;
          const shines = stone.output.length
            ? stone.output.some(({ name }) => litOutputs.has(outputKey(stone.id, name)))
            : fed.has(stone.id) && !weave.flaws.value?.has(stone.id);
          if (shines) glow(pen, stone.x, stone.y, STONE * 1.25, INK.lit);
        }
      }

      traceAll(pen, weave.chosenStrands.value);
      stroke(pass, 12, `${INK.chosen}60`);

      traceAll(pen, dark);
      if (detailed) pen.setLineDash([7, 6]);
      stroke(pass, 2, INK.dark);
      pen.setLineDash([]);

      traceAll(pen, lit);
      if (detailed) {
        stroke(pass, 15, `${INK.lit}14`);
        stroke(pass, 9, `${INK.lit}2c`);
      }
      stroke(pass, 4, INK.lit);
      if (!detailed) return;
      stroke(pass, 1.4, INK.litCore);
      pen.beginPath();
      for (const { curve } of lit) {
        const { x, y } = pointAlong(curve, 0.5);
        disc(pen, x, y, 4.5);
      }
      pen.fillStyle = INK.litCore;
      pen.fill();
    },
  };
}
