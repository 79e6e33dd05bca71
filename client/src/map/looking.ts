import type { Signal } from "@preact/signals-core";
import type { Camera } from "../canvas/camera";
import { Panning } from "../canvas/panning";
import type { Room } from "../canvas/room";
import type { Pointer, State } from "../canvas/tool";
import { cellAt } from "../model/hex";
import type { Cell } from "../protocol/generated";

/** No button is down over the map. */
export class Looking implements State {
  readonly cursor = "grab";

  constructor(
    private readonly room: Room,
    private readonly camera: Camera,
    private readonly hover: Signal<Cell | undefined>,
  ) {}

  move({ world }: Pointer): undefined {
    const cell = cellAt(world);
    const onTheMap = this.room.stage.scene.value?.content.terrain.holds(cell);
    if (!onTheMap) this.away();
    else if (String(cell) !== String(this.hover.value)) this.hover.value = cell;
  }

  down(pointer: Pointer): State {
    return new Panning(this.camera, pointer);
  }

  away(): void {
    this.hover.value = undefined;
  }
}
