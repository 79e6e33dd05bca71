import { expect, test } from "vitest";
import { draftOf, EMPTY_DRAFT, overlayOf } from "../src/model/draft";
import {
  opsToBecome,
  opsToRemoveVariant,
  piecesIn,
  regionAt,
  setting,
  wispNumbers,
} from "../src/model/made";
import { kindsCutOff, opsToResize } from "../src/model/resize";
import { applyOps, Bench, inverse } from "../src/model/writes";

const paint = (at, kind) => ({ op: "paint", at, tile: { kind, settings: {} } });
const place = (id, kind, rank, variant = null, at = [[0, 0]]) => ({
  op: "place",
  id,
  piece: { kind, at, facing: ["east"], settings: {}, rank, variant },
});
const made = (...ops) => applyOps(EMPTY_DRAFT, [setting("size", [3, 3]), ...ops]);

test("a fill spreads to the six neighbours, and no further than its own tile", () => {
  const rows = ["..#.", ".#..", "#..#"];
  const fill = (cell) =>
    regionAt(cell, ([column, row]) => rows[row]?.[column])
      .map(String)
      .sort();
  // An odd row lies half a cell to the right, so [0, 1] touches [1, 2], and [1, 0] not [2, 1].
  expect(fill([0, 0])).toEqual(["0,0", "0,1", "1,0", "1,2", "2,1", "2,2", "3,0", "3,1"]);
  expect(fill([1, 1])).toEqual(["1,1", "2,0"]);
  expect(fill([0, 2])).toEqual(["0,2"]);
  expect(fill([4, 0])).toEqual([]);
});

test("an import writes only what differs, and one undo takes it back", () => {
  const shared = [paint([0, 0], "wall"), place("a", "wisp", 0)];
  const from = made(...shared, paint([1, 0], "pit"), place("b", "shade", 1), setting("limit", 5));
  const to = made(...shared, paint([2, 0], "exit"), setting("name", "New"));
  const [ops, bench] = [opsToBecome(from, overlayOf(to)), new Bench(from)];
  const undo = inverse(bench.apply(ops));
  expect(ops).toHaveLength(5);
  expect(bench.draft).toEqual(draftOf({ runes: {}, threads: [] }, overlayOf(to)));
  expect(applyOps(bench.draft, undo)).toEqual(from);
});

test("wisps are numbered by rank, a variant's last, and one off the map has no number", () => {
  const draft = made(
    ...[place("late", "wisp", 5), place("varied", "wisp", 0, 1), place("early", "wisp", 2)],
    ...[place("off", "wisp", 1, null, [[3, 0]]), place("other", "wisp", 0, 0)],
  );
  expect([...wispNumbers(piecesIn(draft, 1)).keys()]).toEqual(["early", "late", "varied"]);
});

test("a variant goes with its pieces, and the later ones move up", () => {
  const pieces = [null, 0, 1, 2].map((variant) => place(`in-${variant}`, "red", 0, variant));
  const before = made(setting("variants", 3), ...pieces);
  const after = applyOps(before, opsToRemoveVariant(before, 1));
  const variants = Array.from(after.pieces, ([id, { variant }]) => `${id}: ${variant}`);
  expect(variants).toEqual(["in-null: null", "in-0: 0", "in-2: 1"]);
  expect(after.plan.variants).toBe(2);
});

const BASICS = { ground: "floor", edge: "#" };
const resized = (draft, size) => applyOps(draft, opsToResize(draft, size, BASICS));

function drawn(...rows: string[]) {
  const cells = rows.flatMap((row, y) => [...row].map((kind, x) => paint([x, y], kind)));
  const size = setting("size", [rows[0].length, rows.length]);
  return made(size, ...cells.filter(({ tile }) => tile.kind !== "."));
}

test("a wall round the map follows its size, both ways", () => {
  const small = drawn("####", "#X.#", "####");
  const large = drawn("######", "#X...#", "#....#", "######");
  expect(resized(small, [6, 4])).toEqual(large);
  expect(resized(large, [4, 3])).toEqual(small);
  const open = drawn("####", "#X..", "####");
  expect(resized(open, [6, 4]).paint).toEqual(open.paint);
});

test("what a smaller map cuts off is named, and comes back", () => {
  const whole = applyOps(drawn("#######", "#o..oX#", "#######"), [
    place("toad", "toad", 0, null, [[3, 1]]),
  ]);
  expect(kindsCutOff(whole, BASICS)).toEqual([]);
  expect(kindsCutOff(resized(whole, [3, 3]), BASICS)).toEqual(["X", "toad"]);
  for (const columns of [1, 3, 6]) {
    expect(resized(resized(whole, [columns, 3]), [7, 3])).toEqual(whole);
  }
});
