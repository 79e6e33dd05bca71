// Levels that are made in a room. They have no file, and are all in the room's overlay.

import type {
  Catalogue,
  Cell,
  LevelId,
  LevelSheet,
  Name,
  Op,
  Overlay,
  Piece,
  PlacementId,
  Plan,
  Property,
} from "../protocol/generated";
import { type Draft, draftOf } from "./draft";
import { cellKey, cellsOfArea } from "./hex";
import { isSame } from "./values";

export const UNTITLED = "Untitled level";
export const MAX_LEVEL_NAME = 80;
export const MAX_GOAL = 500;
export const MAX_SIDE = 256;
export const MAX_VARIANTS = 1_000;

export type Placed = readonly [PlacementId, Piece];

/** Whether its room's editors may change all of it. */
export function isOwn(level: LevelId): boolean {
  return level.startsWith("own-");
}

export function isMade(level: LevelId): boolean {
  return isOwn(level) || level.startsWith("gallery-");
}

export function sheetOf(id: LevelId, plan: Plan, catalogue: Catalogue): LevelSheet {
  const { goal, hints, par, allow, max_runes, limit, sandbox, size } = plan;
  const { tiles, creatures, marks, runes, wisp, ground } = catalogue;
  const sprites = [...tiles, ...creatures, ...marks].map(({ sprite }) => sprite);
  const row = (tiles.find((tile) => tile.id === ground)?.glyph ?? "@").repeat(size[0]);
  return {
    ...{ id, goal, hints, par, allow, max_runes, limit, sandbox },
    name: plan.name.trim() || UNTITLED,
    chapter: null,
    tutorial: [],
    width: size[0],
    height: size[1],
    rows: Array.from({ length: size[1] }, () => row),
    placed: [],
    max_wisps: sandbox ? 32 : 4,
    assets: [wisp, ...sprites, ...runes.map(({ icon }) => icon)],
  };
}

export function setting<Key extends keyof Plan>(key: Key, value: Plan[Key]): Op {
  return { op: "set-level", to: { key, value } as Property };
}

/** The edit that turns the draft's level into `overlay`, and writes nothing that they share. */
export function opsToBecome(from: Draft, overlay: Overlay): Op[] {
  const to = draftOf({ runes: {}, threads: [] }, overlay);
  const ops: Op[] = [];
  for (const [key, [at]] of new Map([...from.paint, ...to.paint])) {
    const tile = to.paint.get(key)?.[1] ?? null;
    if (!isSame(tile, from.paint.get(key)?.[1] ?? null)) ops.push({ op: "paint", at, tile });
  }
  for (const id of new Set([...from.pieces.keys(), ...to.pieces.keys()])) {
    const piece = to.pieces.get(id) ?? null;
    if (!isSame(piece, from.pieces.get(id) ?? null)) ops.push({ op: "place", id, piece });
  }
  for (const key of Object.keys(to.plan) as (keyof Plan)[]) {
    if (!isSame(to.plan[key], from.plan[key])) ops.push(setting(key, to.plan[key]));
  }
  return ops;
}

/** The cells that can be reached from `start` over tiles like its own. */
export function regionAt(start: Cell, tileAt: (cell: Cell) => Name | undefined): Cell[] {
  const [tile, region] = [tileAt(start), new Map([[cellKey(start), start]])];
  if (tile === undefined) return [];
  for (const cell of region.values()) {
    for (const near of cellsOfArea([...cell, 1])) {
      if (tileAt(near) === tile) region.set(cellKey(near), near);
    }
  }
  return [...region.values()];
}

/** The pieces of a run that draws `variant`, in the order in which they are put down. */
export function piecesIn({ pieces, plan }: Draft, variant: number | null): Placed[] {
  const isOnTheMap = ([column, row]: Cell): boolean => column < plan.size[0] && row < plan.size[1];
  const layer = (wanted: number | null): Placed[] =>
    [...pieces]
      .filter(([, piece]) => piece.variant === wanted && piece.at.some(isOnTheMap))
      .sort(([one, a], [other, b]) => a.rank - b.rank || (one < other ? -1 : 1));
  return variant === null ? layer(null) : [...layer(null), ...layer(variant)];
}

export function wispNumbers(placed: readonly Placed[]): Map<PlacementId, number> {
  const wisps = placed.filter(([, { kind }]) => kind === "wisp");
  return new Map(wisps.map(([id], index) => [id, index + 1]));
}

/** Its pieces go with it, and the later variants move up. */
export function opsToRemoveVariant({ pieces, plan }: Draft, gone: number): Op[] {
  const ops = [...pieces].flatMap(([id, piece]): Op[] => {
    const { variant } = piece;
    if (variant === null || variant < gone) return [];
    return [
      { op: "place", id, piece: variant === gone ? null : { ...piece, variant: variant - 1 } },
    ];
  });
  return [...ops, setting("variants", plan.variants - 1)];
}
