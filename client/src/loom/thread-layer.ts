import { INK } from "../canvas/ink";
import type { Layer, Pass, Pen } from "../canvas/surface";
import type { RunView } from "../model/run-view";
import { clamp, grow, overlaps } from "../model/vec";
import { pointAlong } from "./curves";
import type { Curve, Strand } from "./layout";
import { DETAIL_ZOOM, FEW, type Portion, SPECK_ZOOM, type Weave } from "./weave";

/** With more threads than this in view, stitches and glow cost more than they tell. */
const MOST_IN_DETAIL = 400;
const MOST_WITH_HAZE = 60;
const WIDEST = 18;

export function trace(pen: Pen, curve: Curve): void {
  pen.moveTo(curve[0].x, curve[0].y);
  pen.bezierCurveTo(curve[1].x, curve[1].y, curve[2].x, curve[2].y, curve[3].x, curve[3].y);
}

function inView({ visible }: Pass, strands: readonly Strand[]): Strand[] {
  const reach = grow(visible, WIDEST);
  return strands.filter(({ bounds }) => overlaps(bounds, reach));
}

function stroke({ pen, zoom, scale }: Pass, strands: Strand[], width: number, ink: string): void {
  const isHairline = width * scale <= 1;
  // Just under a pixel, lest rounding make it a thick line.
  pen.lineWidth = isHairline ? 0.99 / scale : width;
  pen.strokeStyle = ink;
  pen.beginPath();
  for (const { curve } of strands) {
    if (zoom >= SPECK_ZOOM) trace(pen, curve);
    else {
      pen.moveTo(curve[0].x, curve[0].y);
      pen.lineTo(curve[3].x, curve[3].y);
    }
    // A browser fills one path of many thick, crossing curves far more slowly than each alone.
    if (isHairline) continue;
    pen.stroke();
    pen.beginPath();
  }
  if (isHairline) pen.stroke();
}

/** An arrowhead half way along each. */
function point({ pen }: Pass, strands: Strand[], size: number, ink: string): void {
  pen.fillStyle = ink;
  pen.beginPath();
  for (const { curve } of strands) {
    const { x, y } = pointAlong(curve, 0.5);
    const across = curve[3].x + curve[2].x - curve[1].x - curve[0].x;
    const down = curve[3].y + curve[2].y - curve[1].y - curve[0].y;
    const share = size / (Math.hypot(across, down) || 1);
    const dx = across * share;
    const dy = down * share;
    pen.moveTo(x + dx, y + dy);
    pen.lineTo(x - dx - dy * 0.9, y - dy + dx * 0.9);
    pen.lineTo(x - dx * 0.45, y - dy * 0.45);
    pen.lineTo(x - dx + dy * 0.9, y - dy - dx * 0.9);
  }
  pen.fill();
}

function isDetailed({ zoom }: Pass, shown: readonly Strand[]): boolean {
  return zoom >= SPECK_ZOOM && shown.length <= (zoom >= DETAIL_ZOOM ? MOST_IN_DETAIL : FEW);
}

/** From afar, threads are drawn thicker, lest they fade to hairlines. */
function boldness({ zoom }: Pass): number {
  return clamp(0.75 / zoom, 1, 2.5);
}

/** A dark thread is a thin stitched line. One that closes a loop is whole, and red. */
function drawDark(pass: Pass, shown: Strand[], flaws: RunView["flaws"] | undefined): void {
  const loops = ({ thread }: Strand): boolean =>
    flaws?.get(thread.from)?.kind === "loop" && flaws.get(thread.to)?.kind === "loop";
  const looped = flaws?.size ? shown.filter(loops) : [];
  const dark = looped.length > 0 ? shown.filter((strand) => !loops(strand)) : shown;
  const detailed = isDetailed(pass, shown);
  const bold = boldness(pass);
  if (detailed) pass.pen.setLineDash([8 * bold, 5 * bold]);
  stroke(pass, dark, detailed ? 2 * bold : 0, detailed ? INK.dark : "#3f6267");
  pass.pen.setLineDash([]);
  stroke(pass, looped, detailed ? 2.5 * bold : 2.5, INK.danger);
  if (!detailed) return;
  point(pass, dark, 5.5 * bold, "#86aeae");
  point(pass, looped, 6.5 * bold, INK.danger);
}

/** A lit thread is thick and whole, and it glows. It covers its dark self. */
function drawLit(pass: Pass, shown: Strand[], view: RunView | undefined): void {
  const lit = shown.filter(({ source }) => view?.lit.has(source));
  if (!isDetailed(pass, shown)) {
    stroke(pass, lit, shown.length > MOST_IN_DETAIL ? 0 : 5, INK.lit);
    return;
  }
  if (lit.length <= MOST_WITH_HAZE) stroke(pass, lit, 18, "#ffb63d14");
  const bold = boldness(pass);
  stroke(pass, lit, 10 * bold, "#ffc23d34");
  stroke(pass, lit, 4.5 * bold, "#ffc94d");
  stroke(pass, lit, 1.6 * bold, INK.litCore);
  point(pass, lit, 8 * bold, INK.litCore);
}

/** Every thread as if it were dark, so that no step redraws it. */
export function darkLayer({ flaws }: Weave, { part, showing }: Portion): Layer {
  return {
    ...showing,
    inputs: () => [part(), flaws.value],
    isEmpty: () => part().strands.length === 0,
    draw: (pass) => drawDark(pass, inView(pass, part().strands), flaws.value),
  };
}

export function litLayer({ scene }: Weave, { part, showing, pace }: Portion): Layer {
  return {
    ...showing,
    pace,
    inputs: () => [part()],
    ticks: () => [scene.value?.view, scene.value?.view.versions.lit],
    isEmpty: () => part().strands.length === 0 || !scene.value,
    draw: (pass) => drawLit(pass, inView(pass, part().strands), scene.value?.view),
  };
}

/** The threads that are selected, and those that a drag stretches. */
export function handledLayer({ layout, scene, flaws, chosenStrands }: Weave): Layer {
  const stretched = (): readonly Strand[] => layout.value.drag?.stretched ?? [];
  return {
    inputs: () => [layout.value.drag, chosenStrands.value],
    ticks: () => [layout.value.drag && scene.value?.view.versions.lit],
    isEmpty: () => stretched().length + chosenStrands.value.length === 0,
    draw(pass) {
      const shown = inView(pass, stretched());
      stroke(pass, inView(pass, chosenStrands.value), 12, `${INK.chosen}60`);
      drawDark(pass, shown, flaws.value);
      drawLit(pass, shown, scene.value?.view);
    },
  };
}
