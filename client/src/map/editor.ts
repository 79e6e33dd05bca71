import { computed, signal } from "@preact/signals-core";
import type { Room } from "../canvas/room";
import { wispStarts } from "../model/draft";
import {
  type CellKey,
  cellKey,
  cellsWithin,
  centreOf,
  FACINGS,
  HEX_WIDTH,
  mapBounds,
} from "../model/hex";
import { isMade, isOwn } from "../model/made";
import { randomHex } from "../model/random";
import { wispOf } from "../model/settings";
import { boxAround, distance, grow, type Vec } from "../model/vec";
import type { Actor, Cell, Facing, Op, PlacementId, Tile } from "../protocol/generated";
import { Maker } from "./maker";

export type Mode = "look" | "paint" | "drop" | "wipe" | "fill" | "select";

const SANDBOX_MODES: readonly Mode[] = ["look", "paint", "drop", "wipe"];
const MAKING_MODES: readonly Mode[] = ["look", "paint", "fill", "drop", "select"];

/** A setting that is waiting for a click on a cell. */
export interface Picking {
  readonly setting: string;
  picked(cell: Cell): void;
}

/** Starts the id of each creature that an editor drops, and of none that a level places. */
const DROPPED = "dropped_";
const CELLS_OFFERED = 16;

export function turned(facing: Facing): Facing {
  return FACINGS[(FACINGS.indexOf(facing) + 1) % FACINGS.length] ?? facing;
}

/** This page's tools for a map that may be changed, and the edits that they make. */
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
  /** Whether this page may change a sandbox. */
  readonly mayEdit = computed(() => {
    const content = this.content.value;
    return this.room.mayEdit.value && !!content?.sheet.sandbox && !isMade(content.level);
  });
  /** Whether this page may change a level of the room's own. */
  readonly isMaking = computed(() => {
    const { mayEdit, level } = this.room;
    return mayEdit.value && isOwn(level.value) && this.content.value?.level === level.value;
  });
  readonly mode = computed(
    (): Mode => (this.offers(this.chosenMode.value) ? this.chosenMode.value : "look"),
  );
  readonly maker: Maker = new Maker(this);

  constructor(readonly room: Room) {}

  offers(mode: Mode): boolean {
    if (this.isMaking.value) return MAKING_MODES.includes(mode);
    return this.mayEdit.value && SANDBOX_MODES.includes(mode);
  }

  use(mode: Mode): void {
    const edge = this.content.value?.kinds.catalogue.edge;
    if (edge) this.brushes.paint.value ??= { kind: edge, settings: {} };
    this.picking.value = undefined;
    this.maker.isAddingCells.value = false;
    // Only a made level places tiles.
    if (!this.isMaking.value && this.content.value?.kinds.tiles.has(this.brushes.drop.value.kind)) {
      this.brushes.drop.value = { kind: "wisp", settings: {} };
    }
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
    if (this.isMaking.value) this.maker.place(at);
    else if (kind === "wisp") this.dropWisp([at]);
    else {
      const actor = { kind, at, facing: this.facing.value, settings };
      this.room.edit([{ op: "drop-actor", id: DROPPED + randomHex(6), actor }]);
    }
  }

  /** On the first of `cells` that no friend has taken meanwhile. Gives the claim to find it by. */
  dropWisp(cells: Cell[]): string | undefined {
    const [numbers, claim] = [this.spareWisps(), randomHex(6)];
    if (numbers.length === 0) {
      this.room.refusals.emit("The map holds as many wisps as it can. Remove one first.");
      return undefined;
    }
    this.room.edit([{ op: "add-wisp", claim, numbers, cells, facing: this.facing.value }]);
    return claim;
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

  /** The best cells near `point` to start on: bare, and away from everyone. */
  freeCells(point: Vec): Cell[] {
    const [scene, draft] = [this.room.stage.scene.value, this.room.draft.value];
    if (!scene) return [];
    const { terrain, kinds } = scene.content;
    const { width, height } = terrain;
    const taken = [...scene.view.actors.values()].map(({ at }) => at);
    const crowding = new Map<CellKey, number>();
    for (const at of [...taken, ...wispStarts(draft.actors)]) {
      // A neighbour may step onto the cell before the edit lands.
      for (const near of cellsWithin(grow(boxAround([centreOf(at)]), HEX_WIDTH), width, height)) {
        const gap = distance(centreOf(near), centreOf(at));
        if (gap === 0) crowding.set(cellKey(near), 2);
        else if (gap < 1.5 * HEX_WIDTH && !crowding.has(cellKey(near))) {
          crowding.set(cellKey(near), 1);
        }
      }
    }
    const ranked = Array.from(cellsWithin(mapBounds(width, height), width, height), (cell) => {
      const isBare = terrain.tile(cell, draft.paint, scene.view.cells) === kinds.catalogue.ground;
      const drawbacks = (crowding.get(cellKey(cell)) ?? 0) + (isBare ? 0 : 3);
      return { cell, cost: distance(centreOf(cell), point) + drawbacks * 1e6 };
    });
    ranked.sort((a, b) => a.cost - b.cost);
    return ranked.slice(0, CELLS_OFFERED).map(({ cell }) => cell);
  }

  /**
   * From the top down, since a level numbers its own from 1 and its author may add more. A number
   * that runes still name is given out last, so that a new wisp starts with none.
   */
  private spareWisps(): number[] {
    const [scene, draft] = [this.room.stage.scene.value, this.room.draft.value];
    if (!scene) return [];
    const { kinds, sheet } = scene.content;
    const present = new Set(Array.from(scene.view.actors.values(), ({ wisp }) => wisp));
    const named = new Set(
      Array.from(draft.runes.values(), (rune) => wispOf(rune, kinds.runes.get(rune.kind))),
    );
    return Array.from({ length: sheet.max_wisps }, (_, index) => sheet.max_wisps - index)
      .filter((number) => !present.has(number) && !draft.actors.get(`wisp-${number}`))
      .sort((a, b) => Number(named.has(a)) - Number(named.has(b)));
  }
}
