// Changing the size of a made level's map.

import type { Catalogue, Cell, Name, Op, Plan } from "../protocol/generated";
import type { Draft } from "./draft";
import { type CellKey, cellKey } from "./hex";
import { setting } from "./made";

type Size = Plan["size"];
type Basics = Pick<Catalogue, "ground" | "edge">;

const holds = (size: Size, [column, row]: Cell): boolean => column < size[0] && row < size[1];

function rimOf([columns, rows]: Size): Map<CellKey, Cell> {
  const cells: Cell[] = [];
  for (let column = 0; column < columns; column++) cells.push([column, 0], [column, rows - 1]);
  for (let row = 0; row < rows; row++) cells.push([0, row], [columns - 1, row]);
  return new Map(cells.map((at) => [cellKey(at), at]));
}

/** Everything on the map or off it, but for bare ground. */
function things({ paint, pieces }: Draft, ground: Name): [Cell, Name][] {
  const painted = Array.from(paint.values(), ([at, { kind }]): [Cell, Name] => [at, kind]);
  const placed = [...pieces.values()].flatMap(({ at, kind }) =>
    at.map((cell): [Cell, Name] => [cell, kind]),
  );
  return [...painted, ...placed].filter(([, kind]) => kind !== ground);
}

/** A wall all round the map moves with its sides, unless it would cover or pass something. */
export function opsToResize(draft: Draft, size: Size, { ground, edge }: Basics): Op[] {
  const { paint, plan } = draft;
  const [before, after] = [rimOf(plan.size), rimOf(size)];
  const inside: Size = [Math.min(size[0], plan.size[0]) - 1, Math.min(size[1], plan.size[1]) - 1];
  const isWalled = [...before.values()].every((at) => paint.get(cellKey(at))?.[1].kind === edge);
  const isClear = things(draft, ground).every(
    ([at, kind]) => holds(inside, at) || (kind === edge && before.has(cellKey(at))),
  );
  const repaint = (cells: typeof before, but: typeof before, kind: Name | null): Op[] =>
    [...cells]
      .filter(([key]) => !but.has(key))
      .map(([, at]) => ({ op: "paint", at, tile: kind ? { kind, settings: {} } : null }));
  const moves = isWalled && isClear && Math.min(...inside) > 1;
  const wall = moves ? [...repaint(before, after, null), ...repaint(after, before, edge)] : [];
  return [setting("size", size), ...wall];
}

/** The kinds that the level has only beyond its map. */
export function kindsCutOff(draft: Draft, { ground, edge }: Basics): Name[] {
  const [lost, kept] = [new Set<Name>(), new Set([edge])];
  for (const [at, kind] of things(draft, ground)) {
    (holds(draft.plan.size, at) ? kept : lost).add(kind);
  }
  return [...lost].filter((kind) => !kept.has(kind));
}
