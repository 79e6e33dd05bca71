import { Panning } from "../../canvas/panning";
import type { Pointer, State } from "../../canvas/tool";
import { cellAt } from "../../model/hex";
import type { Vec } from "../../model/vec";
import type { Cell, Target } from "../../protocol/generated";
import { targetKey } from "../../sync/session";
import type { MapView } from "../map";
import { Moving } from "./moving";
import { Stroking } from "./stroking";

/** No button is down over the map. */
export class Looking implements State {
  private isFinger = false;

  constructor(private readonly map: MapView) {}

  get cursor(): string {
    const { mode, picking } = this.map.editor;
    return mode.value === "look" && !picking.value ? "grab" : "crosshair";
  }

  move({ world, touch }: Pointer): undefined {
    this.isFinger = touch;
    const [cell, { hover }] = [this.cellUnder(world), this.map.editor];
    if (String(cell) !== String(hover.value)) hover.value = cell;
  }

  down(pointer: Pointer): State {
    const { camera, editor, following } = this.map;
    const [mode, picking] = [editor.mode.value, editor.picking.value];
    if (pointer.button !== 0 || pointer.shift) return new Panning(camera, pointer);
    if (!picking && (mode === "paint" || mode === "wipe")) {
      // The map must hold still under the brush.
      following.value = undefined;
      return new Stroking(
        editor,
        pointer,
        (mode === "paint" && editor.brushes.paint.value) || null,
      );
    }
    // Aimed at the press, since a creature may have moved on by the release.
    const [cell, target] = [this.cellUnder(pointer.world), this.targetUnder(pointer.world)];
    const { maker } = editor;
    const isAdding = maker.isAddingCells.value && !!maker.chosen.value;
    if (!picking && mode === "select" && !isAdding && cell && maker.piecesAt(cell).length > 0) {
      return new Moving(editor, cell);
    }
    return new Panning(camera, pointer, () => {
      editor.picking.value = undefined;
      if (!picking && mode === "look") editor.room.inspect(target);
      else if (cell && picking) picking.picked(cell);
      else if (cell && isAdding) maker.toggleCell(cell);
      else if (mode === "select") maker.choose(undefined);
      else if (cell && mode === "fill") maker.fill(cell);
      else if (cell) editor.drop(cell);
    });
  }

  away(): void {
    const { hover, mode } = this.map.editor;
    // A finger leaves as it lifts, and until then it hides the cell.
    if (!this.isFinger || mode.value !== "look") hover.value = undefined;
  }

  private cellUnder(world: Vec): Cell | undefined {
    const cell = cellAt(world);
    return this.map.editor.content.value?.terrain.holds(cell) ? cell : undefined;
  }

  /** Each click goes one deeper: through those who stand there, to the cell, and round again. */
  private targetUnder(world: Vec): Target | undefined {
    const { motion, editor } = this.map;
    const targets = motion.actorsAt(world, performance.now()).map(({ placement, id }): Target => {
      return placement ? { type: "placed", id: placement } : { type: "actor", id };
    });
    const at = this.cellUnder(world);
    if (at) targets.push({ type: "cell", at });
    const shown = targets.map(targetKey).indexOf(targetKey(editor.room.target.value));
    return targets[(shown + 1) % targets.length];
  }
}
