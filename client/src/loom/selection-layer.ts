import { INK } from "../canvas/ink";
import type { Layer, Pen } from "../canvas/surface";
import { type Box, contains, grow } from "../model/vec";
import type { Editor } from "./editor";
import { STONE, type Stone } from "./layout";
import { outline } from "./stone-art";
import { DETAIL_ZOOM } from "./weave";

export function ring(pen: Pen, stone: Stone): void {
  pen.translate(stone.x, stone.y);
  pen.stroke(outline(stone.kind?.family, stone.height, 3));
  pen.translate(-stone.x, -stone.y);
}

export function frame(pen: Pen, { left, top, right, bottom }: Box): void {
  pen.beginPath();
  pen.roundRect(left, top, right - left, bottom - top, 8);
  pen.stroke();
}

/** A ring round each selected stone and note. A drag only moves this picture. */
export function selectionLayer({ chosenStones, chosenNotes, shift }: Editor): Layer {
  return {
    mount: "slides",
    offset: () => shift.value,
    inputs: () => [chosenStones.value, chosenNotes.value],
    isEmpty: () => chosenStones.value.length + chosenNotes.value.length === 0,
    draw({ pen, zoom, visible }) {
      const reach = grow(visible, STONE);
      const stones = chosenStones.value.filter((stone) => contains(reach, stone));
      pen.lineWidth = Math.max(2, 1.5 / zoom);
      pen.strokeStyle = INK.chosen;
      for (const { box } of chosenNotes.value) frame(pen, grow(box, 4));
      if (zoom >= DETAIL_ZOOM) {
        for (const stone of stones) ring(pen, stone);
        return;
      }
      for (const { x, y, height } of stones) {
        pen.strokeRect(x - STONE / 2 - 4, y - height / 2 - 4, STONE + 8, height + 8);
      }
    },
  };
}
