import type { Pointer, State } from "../../canvas/tool";
import { type CellKey, cellAt, cellKey, HEX_WIDTH } from "../../model/hex";
import { distance, type Vec } from "../../model/vec";
import type { Cell, Tile } from "../../protocol/generated";
import type { MapEditor } from "../editor";

/** Gathers the cells that the pointer passes over, and paints or wipes them in one edit. */
export class Stroking implements State {
  readonly cursor = "crosshair";
  private readonly cells = new Map<CellKey, Cell>();
  private last: Vec;

  constructor(
    private readonly editor: MapEditor,
    start: Pointer,
    private readonly tile: Tile | null,
  ) {
    this.last = start.world;
    editor.hover.value = undefined;
    this.move(start);
  }

  /** A quick hand skips cells, so the way from the last point is walked. */
  move({ world }: Pointer): undefined {
    const { x, y } = this.last;
    const strides = Math.ceil(distance(this.last, world) / (HEX_WIDTH / 8)) || 1;
    for (let stride = 1; stride <= strides; stride++) {
      const share = stride / strides;
      const cell = cellAt({ x: x + (world.x - x) * share, y: y + (world.y - y) * share });
      if (this.editor.content.value?.terrain.holds(cell)) this.cells.set(cellKey(cell), cell);
    }
    this.last = world;
    const { stroke } = this.editor;
    if (stroke.value.length !== this.cells.size) stroke.value = [...this.cells.values()];
  }

  up(): undefined {
    this.editor.paint([...this.cells.values()], this.tile);
  }

  leave(): void {
    this.editor.stroke.value = [];
  }
}
