import { disc, INK } from "../canvas/ink";
import type { Layer, Pass, Pen } from "../canvas/surface";
import { grow, type Vec } from "../model/vec";
import { captionBox } from "./caption";
import { newStone } from "./commands";
import type { Editor, Sketch } from "./editor";
import { type Hit, opposite, portIn, stonesNear } from "./hit";
import { type Curve, curveBetween, STONE, type Stone, type Strand } from "./layout";
import { frame, ring } from "./selection-layer";
import { drawStone } from "./stone-layer";
import { trace } from "./thread-layer";
import { DETAIL_ZOOM } from "./weave";

/** How far from a thread's loose end the ports that would take it are marked. */
const BECKONING = 200;
/** With more selected threads than this, none has handles. */
const MOST_HANDLED = 20;

function halo(pen: Pen, { x, y }: Vec, radius = 10): void {
  pen.beginPath();
  disc(pen, x, y, radius);
  pen.fill();
  pen.stroke();
}

function strokeCurves(pen: Pen, curves: readonly Curve[], ink: string, width: number): void {
  Object.assign(pen, { strokeStyle: ink, lineWidth: width, lineCap: "round" });
  for (const curve of curves) {
    pen.beginPath();
    trace(pen, curve);
    pen.stroke();
  }
}

function drawSplice(
  pen: Pen,
  { input: [input], output: [output] }: Stone,
  { curve }: Strand,
): void {
  if (!input || !output) return;
  strokeCurves(pen, [curve], `${INK.chosen}30`, 12);
  const halves = [curveBetween(curve[0], input), curveBetween(output, curve[3])];
  strokeCurves(pen, halves, INK.chosen, 3);
}

function drawThread(pass: Pass, sketch: Extract<Sketch, { type: "thread" }>, editor: Editor): void {
  const [{ pen, zoom }, { start, end, tied }] = [pass, sketch];
  if (!tied && zoom >= DETAIL_ZOOM && !editor.prompt.value) {
    pen.globalAlpha = 0.45;
    for (const stone of stonesNear(editor.settled.value, end, BECKONING)) {
      if (stone.id !== start.rune)
        for (const port of stone[opposite(start.side)]) halo(pen, port, 8);
    }
    pen.globalAlpha = 1;
  }
  halo(pen, start);
  if (tied) halo(pen, end);
  else pen.setLineDash([2, 7]);
  const curve = start.side === "output" ? curveBetween(start, end) : curveBetween(end, start);
  strokeCurves(pen, [curve], INK.chosen, Math.max(3, 2 / zoom));
}

function drawSketch(pass: Pass, sketch: Sketch, editor: Editor): void {
  const { pen, zoom } = pass;
  const content = editor.content.value;
  if (sketch.type === "box") {
    const { left, top, right, bottom } = sketch.box;
    pen.lineWidth = 1 / zoom;
    pen.fillRect(left, top, right - left, bottom - top);
    pen.strokeRect(left, top, right - left, bottom - top);
  } else if (sketch.type === "thread") drawThread(pass, sketch, editor);
  else if (sketch.type === "splice") drawSplice(pen, sketch.stone, sketch.splits);
  else if (sketch.type === "cut") {
    const curves = sketch.strands.map(({ curve }) => curve);
    strokeCurves(pen, curves, INK.danger, zoom < DETAIL_ZOOM ? 1 / pass.scale : 5);
    Object.assign(pen, { strokeStyle: INK.text, lineWidth: 2 / zoom, lineJoin: "round" });
    pen.setLineDash([7 / zoom, 6 / zoom]);
    pen.beginPath();
    for (const { x, y } of sketch.stroke) pen.lineTo(x, y);
    pen.stroke();
  } else if (content) {
    const stone = newStone(editor, sketch.kind, sketch.at, "");
    if (sketch.splits) drawSplice(pen, stone, sketch.splits);
    pen.globalAlpha = 0.8;
    drawStone(pass, stone, content);
  }
}

function drawHover({ pen }: Pass, hit: Hit): void {
  pen.save();
  if (hit.type === "port") halo(pen, hit.port);
  else if (hit.type === "strand") strokeCurves(pen, [hit.strand.curve], `${INK.chosen}40`, 8);
  else if (hit.type === "stone" && hit.part === "settings") frame(pen, captionBox(hit.stone));
  else {
    pen.globalAlpha = 0.35;
    if (hit.type === "stone") ring(pen, hit.stone);
    else frame(pen, grow(hit.note.box, 4));
  }
  pen.restore();
}

/** While a rune is being picked: its place, and the thread that waits for it. */
function drawAsking(pass: Pass, editor: Editor): void {
  const [{ pen }, prompt] = [pass, editor.prompt.value];
  if (prompt?.type !== "add") return;
  const { at, ties } = prompt;
  const start = ties?.port && portIn(editor.settled.value, ties.port);
  pen.save();
  if (start) {
    const end = { x: at.x + ((start.side === "output" ? -1 : 1) * STONE) / 2, y: at.y };
    drawThread(pass, { type: "thread", start, end, tied: false }, editor);
  }
  pen.setLineDash([3, 6]);
  if (!editor.sketch.value) halo(pen, at, STONE / 2);
  pen.restore();
}

/** What is under the pointer, and the gesture under way. */
export function gestureLayer(editor: Editor): Layer {
  const { hover, sketch, prompt, chosenStrands, settled, room } = editor;
  const isAsking = (): boolean => prompt.value?.type === "add";
  return {
    inputs: () => [
      hover.value,
      sketch.value,
      isAsking() && prompt.value,
      chosenStrands.value,
      settled.value,
    ],
    isEmpty: () =>
      !room.mayEdit.value ||
      (!hover.value && !sketch.value && !isAsking() && chosenStrands.value.length === 0),
    draw(pass) {
      const { pen, zoom } = pass;
      pen.lineWidth = Math.max(2, 1.5 / zoom);
      pen.strokeStyle = INK.chosen;
      pen.fillStyle = `${INK.chosen}22`;
      for (const { curve } of chosenStrands.value.length > MOST_HANDLED
        ? []
        : chosenStrands.value) {
        for (const end of [curve[0], curve[3]]) halo(pen, end);
      }
      if (hover.value && !editor.mode.value) drawHover(pass, hover.value);
      drawAsking(pass, editor);
      if (sketch.value) drawSketch(pass, sketch.value, editor);
    },
  };
}
