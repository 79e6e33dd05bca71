import { computed, signal } from "@preact/signals-core";
import { cellKey } from "../model/hex";
import { opsToRemoveVariant, type Placed, piecesIn, regionAt, setting } from "../model/made";
import { randomHex } from "../model/random";
import { opsToResize } from "../model/resize";
import { isSame } from "../model/values";
import type { Cell, Facing, Op, Piece, PlacementId, Plan } from "../protocol/generated";
import type { MapEditor } from "./editor";

/** A cell of the chosen piece, on its way to another. */
export interface Carry {
  readonly from: Cell;
  readonly to: Cell;
}

/** This page's tools for a level that the room makes, and the edits that they make. */
export class Maker {
  private readonly wantedVariant = signal<number | null>(null);
  readonly chosenId = signal<PlacementId | undefined>(undefined);
  /** A click gives the chosen piece one more cell to draw from, or one fewer. */
  readonly isAddingCells = signal(false);
  readonly carry = signal<Carry | undefined>(undefined);
  readonly showsDetails = signal(false);

  readonly plan = computed(() => this.editor.room.draft.value.plan);
  /** The variant on show, which new pieces go into. Null is what every run has. */
  readonly variant = computed(() => {
    const wanted = this.wantedVariant.value;
    return wanted !== null && wanted < this.plan.value.variants ? wanted : null;
  });
  readonly shown = computed(() => piecesIn(this.editor.room.draft.value, this.variant.value));
  readonly chosen = computed((): Placed | undefined => {
    const isChoosing = this.editor.mode.value === "select";
    return isChoosing ? this.shown.value.find(([id]) => id === this.chosenId.value) : undefined;
  });
  /** With a tool in hand, the pieces stand in for a run that has not begun. */
  readonly hidesTheRun = computed(() => {
    const { room, isMaking, mode } = this.editor;
    if (!isMaking.value || mode.value === "look" || room.stage.showing.value) return false;
    return !room.run.value?.playing && room.stage.scene.value?.view.step === 0;
  });

  constructor(private readonly editor: MapEditor) {}

  set<Key extends keyof Plan>(key: Key, value: Plan[Key]): void {
    if (!isSame(value, this.plan.value[key])) this.edit([setting(key, value)]);
  }

  resize(size: Plan["size"]): void {
    const { content, room } = this.editor;
    if (!content.value || isSame(size, this.plan.value.size)) return;
    this.edit(opsToResize(room.draft.value, size, content.value.kinds.catalogue));
  }

  fill(start: Cell): void {
    const { editor } = this;
    const [terrain, tile] = [editor.content.value?.terrain, editor.brushes.paint.value];
    if (!terrain || !tile) return;
    const [{ paint }, unplayed] = [editor.room.draft.value, new Map()];
    const tileAt = (at: Cell) =>
      terrain.holds(at) ? terrain.tile(at, paint, unplayed) : undefined;
    editor.paint(regionAt(start, tileAt), tile);
  }

  /** A second click with the same brush would only hide a twin, so it takes the first one's place. */
  place(at: Cell): void {
    const { brushes, facing, room } = this.editor;
    const [{ kind, settings }, variant] = [brushes.drop.value, this.variant.value];
    const twin = this.shown.value.find(
      ([, it]) => it.kind === kind && it.variant === variant && isSame(it.at, [at]),
    );
    let rank = 0;
    for (const piece of room.draft.value.pieces.values()) rank = Math.max(rank, piece.rank + 1);
    const id = twin?.[0] ?? `piece-${randomHex(6)}`;
    const piece = { kind, at: [at], facing: [facing.value], settings, variant };
    this.edit([{ op: "place", id, piece: { ...piece, rank: twin?.[1].rank ?? rank } }]);
    this.choose(id);
  }

  /** Topmost first. */
  piecesAt(cell: Cell): PlacementId[] {
    const isThere = ([, { at }]: Placed): boolean => at.some((it) => cellKey(it) === cellKey(cell));
    return this.shown.value
      .filter(isThere)
      .map(([id]) => id)
      .reverse();
  }

  choose(id: PlacementId | undefined): void {
    this.chosenId.value = id;
    this.isAddingCells.value = false;
  }

  /** Of the chosen piece. Null takes it away. */
  change(change: Partial<Piece> | null): void {
    const [id, piece] = this.chosen.value ?? [];
    if (id && piece) this.edit([{ op: "place", id, piece: change && { ...piece, ...change } }]);
  }

  toggleCell(cell: Cell): void {
    const at = toggled(this.chosen.value?.[1].at ?? [], cell);
    if (at.length > 0) this.change({ at });
  }

  toggleFacing(one: Facing): void {
    const facing = toggled(this.chosen.value?.[1].facing ?? [], one);
    if (facing.length > 0) this.change({ facing });
  }

  move({ from, to }: Carry): void {
    if (isSame(from, to)) return;
    const others = this.chosen.value?.[1].at.filter((it) => !isSame(it, to)) ?? [];
    const at = others.map((it) => (isSame(it, from) ? to : it));
    if (at.length > 0) this.change({ at });
  }

  showVariant(variant: number | null): void {
    this.wantedVariant.value = variant;
  }

  /** One variant alone would be no choice, so the first comes with a second. */
  addVariant(): void {
    const { variants } = this.plan.value;
    this.set("variants", Math.max(2, variants + 1));
    this.showVariant(variants);
  }

  removeVariant(): void {
    const variant = this.variant.value;
    if (variant !== null) this.edit(opsToRemoveVariant(this.editor.room.draft.value, variant));
    this.showVariant(null);
  }

  private edit(ops: Op[]): void {
    this.editor.room.edit(ops);
  }
}

function toggled<Item>(items: readonly Item[], item: Item): Item[] {
  const others = items.filter((it) => !isSame(it, item));
  return others.length < items.length ? others : [...items, item];
}
