import { expect, test } from "vitest";
import { allowanceOf } from "../src/model/allowance";
import { chaptersOf, levelAfter, parFigures, stopsOf, stopToContinue } from "../src/model/campaign";

const level = (id, chapter, sandbox = false) => ({ id, chapter, sandbox });
const LEVELS = [
  level("a", "One"),
  level("loose", null),
  level("b", "One"),
  level("yard", "Two", true),
  level("c", "Two"),
  level("d", "Two"),
];
const [WON, GOLD] = [{ won: true }, { won: true, gold: true }];
const stops = (standings, isAllOpen = false) => stopsOf(LEVELS, (id) => standings[id], isAllOpen);
const open = (...given) => stops(...given).flatMap((it) => (it.lockedBy ? [] : it.level.id));

test("a win opens the next level, past any sandbox, and loose levels are always open", () => {
  expect(open({})).toEqual(["a", "loose"]);
  expect(open({ a: WON, b: WON })).toEqual(["a", "b", "yard", "c", "loose"]);
  expect(open({ c: WON })).toEqual(["a", "c", "d", "loose"]);
  expect(open({}, true)).toHaveLength(LEVELS.length);
});

test("chapters are numbered through, and loose levels come last", () => {
  const shape = chaptersOf(stops({})).map((it) => [it.name, ...it.stops.map((s) => s.number)]);
  expect(shape).toEqual([
    ["One", 1, 2],
    ["Two", 3, 4, 5],
    [null, undefined],
  ]);
  const after = ["a", "d", "loose", "own-1"].map((id) => levelAfter(LEVELS, id)?.id);
  expect(after).toEqual(["b", "loose", undefined, undefined]);
});

test("Continue leads to the first level not won, and then to the first without gold", () => {
  const next = (standings) => stopToContinue(stops(standings))?.level.id;
  expect(next({ loose: WON })).toBeUndefined();
  expect(next({ a: WON, b: WON })).toBe("c");
  expect(next({ a: GOLD, b: WON, c: GOLD, d: WON })).toBe("b");
  expect(next({ a: GOLD, b: GOLD, c: GOLD, d: GOLD })).toBeUndefined();
});

test("par is judged on the figure that is shown", () => {
  const met = (runes, steps) =>
    parFigures({ runes: 4, steps: 12 }, { runes, steps }).map((it) => it.isMet);
  expect(met(4, 12.000000001)).toEqual([true, true]);
  expect(met(5, 12.06)).toEqual([false, false]);
  expect(met(null, null)).toEqual([false, false]);
  expect(parFigures({ runes: null, steps: null })).toEqual([]);
});

test("barred runes and the cap are objected to, and muted runes don't count", () => {
  const runes = new Map(
    Object.entries({ a: { kind: "eye" }, b: { kind: "not" }, c: { kind: "or", muted: true } }),
  );
  const judge = (allow, max_runes) => allowanceOf(runes, { allow, max_runes }, (kind) => kind);
  expect(judge(["eye", "not"], 2)).toEqual({ count: 2, barred: [] });
  expect(judge(null, 1).objection).toBe("This level allows 1 rune, not 2.");
  expect(judge([], null)).toEqual({
    count: 2,
    barred: ["a", "b"],
    objection: "This level does not allow the eye or not rune.",
  });
});
