import { disc, INK } from "../canvas/ink";
import type { Layer, Pass } from "../canvas/surface";
import { grow, overlaps, type Vec } from "../model/vec";
import type { Editor, Sketch } from "./editor";
import { boundsOf } from "./hit";
import { curveBetween, STONE, type Stone, stoneOf } from "./layout";
import { outline } from "./stone-art";
import { drawStone } from "./stone-layer";
import { trace } from "./thread-layer";

function ring({ pen }: Pass, stone: Stone): void {
  pen.translate(stone.x, stone.y);
  pen.stroke(outline(stone.kind?.family, stone.height, 3));
  pen.translate(-stone.x, -stone.y);
}

function halo({ pen }: Pass, { x, y }: Vec): void {
  pen.beginPath();
  disc(pen, x, y, 10);
  pen.fill();
  pen.stroke();
}

function drawSketch(pass: Pass, sketch: Sketch, editor: Editor): void {
  const { pen, zoom } = pass;
  const content = editor.content.value;
  if (sketch.type === "box") {
    const { left, top, right, bottom } = sketch.box;
    pen.lineWidth = 1 / zoom;
    pen.fillRect(left, top, right - left, bottom - top);
    pen.strokeRect(left, top, right - left, bottom - top);
  } else if (sketch.type === "thread") {
    const { start, end, tied } = sketch;
    halo(pass, start);
    if (tied) halo(pass, end);
    else pen.setLineDash([2, 7]);
    pen.beginPath();
    trace(pen, start.side === "output" ? curveBetween(start, end) : curveBetween(end, start));
    Object.assign(pen, { lineWidth: 3, lineCap: "round" });
    pen.stroke();
  } else if (content) {
    const kind = content.kinds.runes.get(sketch.kind);
    const stone = stoneOf("", { kind: sketch.kind, at: [0, 0], settings: {} }, kind, sketch.at);
    pen.globalAlpha = 0.8;
    drawStone(pass, stone, content);
  }
}

/** The selection, what is under the pointer, and the gesture under way. */
export function gestureLayer(editor: Editor): Layer {
  return {
    inputs: () => [editor.chosenStones.value, editor.hover.value, editor.sketch.value],
    draw(pass) {
      const { pen, zoom } = pass;
      const [hover, sketch] = [editor.hover.value, editor.sketch.value];
      pen.lineWidth = Math.max(2, 1.5 / zoom);
      pen.strokeStyle = INK.chosen;
      pen.fillStyle = `${INK.chosen}22`;

      const reach = grow(pass.visible, STONE);
      for (const stone of editor.chosenStones.value) {
        if (overlaps(reach, boundsOf(stone))) ring(pass, stone);
      }
      if (hover?.type === "port" && editor.room.mayEdit.value) halo(pass, hover.port);
      if (sketch) drawSketch(pass, sketch, editor);
    },
  };
}
