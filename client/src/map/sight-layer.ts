import { computed } from "@preact/signals-core";
import { FAMILY_INK, INK } from "../canvas/ink";
import type { Room } from "../canvas/room";
import type { Layer, Pass } from "../canvas/surface";
import { cellKey, cellsOfArea, centreOf, mapBounds } from "../model/hex";
import type { Terrain } from "../model/terrain";
import { grow } from "../model/vec";
import type { Area, Cell } from "../protocol/generated";
import { traceHex } from "./terrain-layer";

const { rim } = FAMILY_INK.sense;

function cellsOf(areas: readonly Area[], terrain: Terrain): Map<number, Cell> {
  const cells = areas.flatMap((area) => [...cellsOfArea(area)]);
  return new Map(cells.filter((at) => terrain.holds(at)).map((at) => [cellKey(at), at]));
}

function mark(
  { pen, zoom }: Pass,
  cells: Iterable<Cell>,
  fill: string,
  ink: string,
  width: number,
): void {
  pen.beginPath();
  for (const cell of cells) traceHex(pen, centreOf(cell), 0.88);
  Object.assign(pen, { fillStyle: fill, strokeStyle: ink, lineWidth: width / zoom });
  pen.fill();
  pen.stroke();
}

/** The cells that the chosen senses look at, those that are hidden from them, and what they find. */
export function sightLayer({ stage, gazing }: Room): Layer {
  const terrain = computed(() => stage.scene.value?.content.terrain);
  // The server can only tell of the room's own run.
  const isEmpty = (): boolean => gazing.gazes.value.length === 0 || !!stage.showing.value;
  return {
    inputs: () => (isEmpty() ? [] : [gazing.gazes.value, terrain.value]),
    isEmpty,
    draw(pass) {
      const [{ pen, zoom }, gazes, map] = [pass, gazing.gazes.value, terrain.value];
      if (!map) return;
      const asked = cellsOf(
        gazes.flatMap((gaze) => gaze.asked),
        map,
      );
      const hidden = cellsOf(
        gazes.flatMap((gaze) => gaze.reach),
        map,
      );
      for (const key of asked.keys()) hidden.delete(key);
      const found = gazes.flatMap((gaze) => (gaze.found ? [gaze.found] : []));
      pen.lineJoin = "round";
      mark(pass, asked.values(), `${rim}38`, rim, 2);
      mark(pass, found, `${INK.lit}40`, INK.lit, 4);
      pen.setLineDash([4 / zoom, 5 / zoom]);
      mark(pass, hidden.values(), "#0000", `${rim}b0`, 1.5);
      if (!gazes.some((gaze) => gaze.everywhere)) return;
      const { left, top, right, bottom } = grow(mapBounds(map.width, map.height), 3 / zoom);
      pen.fillStyle = `${rim}1c`;
      pen.fillRect(left, top, right - left, bottom - top);
      pen.strokeRect(left, top, right - left, bottom - top);
    },
  };
}
