import { computed, signal } from "@preact/signals-core";
import type { Room } from "../canvas/room";
import { cellKey, cellsWithin, centreOf, FACINGS, mapBounds } from "../model/hex";
import { randomHex } from "../model/random";
import { wispOf } from "../model/settings";
import { distance, type Vec } from "../model/vec";
import type { Actor, Cell, Facing, Op, PlacementId, Tile } from "../protocol/generated";

export type Mode = "look" | "paint" | "drop" | "wipe";

/** A setting that is waiting for a click on a cell. */
export interface Picking {
  readonly setting: string;
  picked(cell: Cell): void;
}

/** Starts the id of each creature that an editor drops, and of none that a level places. */
const DROPPED = "dropped_";

export function turned(facing: Facing): Facing {
  return FACINGS[(FACINGS.indexOf(facing) + 1) % FACINGS.length] ?? facing;
}

/** This page's tools for a sandbox's map, and the edits that they make. */
export class MapEditor {
  readonly chosenMode = signal<Mode>("look");
  /** What the paint and drop tools put down. */
  readonly brushes = {
    paint: signal<Tile | undefined>(undefined),
    drop: signal<Tile>({ kind: "wisp", settings: {} }),
  };
  readonly facing = signal<Facing>("east");
  readonly picking = signal<Picking | undefined>(undefined);
  readonly hover = signal<Cell | undefined>(undefined);
  /** The cells of the stroke under way, which is not an edit until it ends. */
  readonly stroke = signal<readonly Cell[]>([]);

  readonly content = computed(() => this.room.stage.scene.value?.content);
  readonly mayEdit = computed(() => this.room.mayEdit.value && !!this.content.value?.sheet.sandbox);
  readonly mode = computed((): Mode => (this.mayEdit.value ? this.chosenMode.value : "look"));

  constructor(readonly room: Room) {}

  use(mode: Mode): void {
    const edge = this.content.value?.kinds.catalogue.edge;
    if (edge) this.brushes.paint.value ??= { kind: edge, settings: {} };
    this.picking.value = undefined;
    this.chosenMode.value = mode;
  }

  /** Null wipes the paint off. */
  paint(cells: readonly Cell[], tile: Tile | null): void {
    const { paint } = this.room.draft.value;
    const changed = cells.filter((at) => tile || paint.has(cellKey(at)));
    this.room.edit(changed.map((at) => ({ op: "paint", at, tile })));
  }

  clearPaint(): void {
    this.paint(
      Array.from(this.room.draft.value.paint.values(), ([at]) => at),
      null,
    );
  }

  drop(at: Cell): void {
    const { kind, settings } = this.brushes.drop.value;
    if (kind === "wisp") this.dropWisp(at);
    else {
      const actor = { kind, at, facing: this.facing.value, settings };
      this.room.edit([{ op: "drop-actor", id: DROPPED + randomHex(6), actor }]);
    }
  }

  /** Gives the new wisp's number, if there was one to spare. */
  dropWisp(at: Cell): number | undefined {
    const number = this.spareWisp();
    if (number === undefined) {
      this.room.refusals.emit("The map holds as many wisps as it can. Remove one first.");
      return undefined;
    }
    const actor = { kind: "wisp", at, facing: this.facing.value, settings: {} };
    this.room.edit([{ op: "drop-actor", id: `wisp-${number}`, actor }]);
    return number;
  }

  /** Puts it down anew where it stands. One that a rule made has no placement to change. */
  replace({ placement: id, kind, at }: Actor, facing: Facing, settings: Tile["settings"]): void {
    if (id) this.room.edit([{ op: "drop-actor", id, actor: { kind, at, facing, settings } }]);
  }

  remove(id: PlacementId): void {
    const removal: Op = { op: "remove-actor", id };
    // Removing what was dropped over one of the level's creatures would only uncover it.
    const covers = !id.startsWith(DROPPED) && this.room.draft.value.actors.get(id);
    this.room.edit(covers ? [removal, removal] : [removal]);
  }

  /** The bare, empty cell that is nearest to `point`, or failing that any cell. */
  freeCell(point: Vec): Cell {
    const scene = this.room.stage.scene.value;
    let best = { cell: [0, 0] as Cell, cost: Infinity };
    if (!scene) return best.cell;
    const { terrain, kinds } = scene.content;
    const { width, height } = terrain;
    const taken = new Set(Array.from(scene.view.actors.values(), ({ at }) => cellKey(at)));
    for (const cell of cellsWithin(mapBounds(width, height), width, height)) {
      const tile = terrain.tile(cell, this.room.draft.value.paint, scene.view.cells);
      const isFree = tile === kinds.catalogue.ground && !taken.has(cellKey(cell));
      const cost = distance(centreOf(cell), point) + (isFree ? 0 : 1e9);
      if (cost < best.cost) best = { cell, cost };
    }
    return best.cell;
  }

  /** A number that runes still name is given out last, so that a new wisp starts with none. */
  private spareWisp(): number | undefined {
    const [scene, draft] = [this.room.stage.scene.value, this.room.draft.value];
    if (!scene) return undefined;
    const { kinds, sheet } = scene.content;
    const present = new Set(Array.from(scene.view.actors.values(), ({ wisp }) => wisp));
    const named = new Set(
      Array.from(draft.runes.values(), (rune) => wispOf(rune, kinds.runes.get(rune.kind))),
    );
    const spare = Array.from({ length: sheet.max_wisps }, (_, index) => index + 1).filter(
      (number) => !present.has(number) && !draft.actors.get(`wisp-${number}`),
    );
    return spare.find((number) => !named.has(number)) ?? spare[0];
  }
}
