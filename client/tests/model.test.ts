import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { draftOf, EMPTY_DRAFT } from "../src/model/draft";
import { cellAt, cellKey, cellsWithin, centreOf, mapBounds } from "../src/model/hex";
import { Kinds, searchRunes } from "../src/model/kinds";
import { RunView } from "../src/model/run-view";
import { describeSetting, settingsInUse, settingValue } from "../src/model/settings";
import { Terrain } from "../src/model/terrain";
import { applyOps, Bench, inverse, isChange } from "../src/model/writes";
import { addRune } from "./support";

describe("edits", () => {
  test("give what the server gives", () => {
    const text = readFileSync(new URL("edit-vectors.jsonl", import.meta.url), "utf8");
    const vectors = text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(vectors.length).toBeGreaterThan(100);
    let draft = EMPTY_DRAFT;
    for (const [index, vector] of vectors.entries()) {
      const [bench, line] = [new Bench(draft), `line ${index + 1}`];
      const undo = inverse(bench.apply(vector.ops).filter(isChange));
      expect(bench.draft, line).toEqual(draftOf(vector.design, vector.overlay));
      // A rune's threads, and the cells of a cleared map, may go in any order.
      expect(undo, line).toHaveLength(vector.inverse.length);
      expect(undo, line).toEqual(expect.arrayContaining(vector.inverse));
      expect(applyOps(bench.draft, undo), line).toEqual(draft);
      draft = bench.draft;
    }
  });

  test("leave the draft they start from, and copy only what they touch", () => {
    const draft = applyOps(EMPTY_DRAFT, [addRune("a")]);
    const moved = applyOps(draft, [{ op: "move-rune", id: "a", at: [5, 5] }]);
    expect(draft.runes.get("a").at).toEqual([0, 0]);
    expect(moved.runes.get("a").at).toEqual([5, 5]);
    expect(moved.paint).toBe(draft.paint);
  });
});

describe("hexes", () => {
  test("a point is in the cell whose centre is nearest", () => {
    for (const cell of cellsWithin(mapBounds(4, 4), 4, 4)) {
      const { x, y } = centreOf(cell);
      for (const [dx, dy] of [
        [0, 0],
        [54, 0],
        [-54, 0],
        [0, 62],
        [0, -62],
        [50, 30],
      ]) {
        expect(cellAt({ x: x + dx, y: y + dy })).toEqual(cell);
      }
    }
    expect(centreOf([0, 1])).toEqual({ x: 56, y: 96 });
  });

  test("a small view of a huge map lists few cells, and all that show", () => {
    const box = { left: 5000, top: 5000, right: 5600, bottom: 5400 };
    const listed = new Set(Array.from(cellsWithin(box, 256, 256), cellKey));
    expect(listed.size).toBeLessThan(80);
    for (let x = box.left; x <= box.right; x += 20) {
      for (let y = box.top; y <= box.bottom; y += 20)
        expect(listed).toContain(cellKey(cellAt({ x, y })));
    }
  });
});

describe("a view of the run", () => {
  const wisp = { id: 1, kind: "wisp", wisp: 1, placement: "wisp-1", at: [1, 1], facing: "east" };

  test("follows actors, and a reset forgets them and the ending", () => {
    const view = new RunView();
    view.apply({ step: 0, reset: true, actors: [wisp] });
    view.apply({ step: 1, moves: [[1, 2, 2, 1]], ending: { outcome: "won", reason: "Out." } });
    expect(view.actors.get(1)).toMatchObject({ at: [2, 2], facing: "south-east" });
    expect(view.ending.outcome).toBe("won");
    view.apply({ step: 0, reset: true });
    expect([view.step, view.actors.size, view.ending]).toEqual([0, 0, null]);
  });

  test("counts a wisp that has left, until the run starts again", () => {
    const view = new RunView();
    view.apply({ step: 0, reset: true, actors: [wisp, { ...wisp, id: 2, wisp: 2 }] });
    view.apply({ step: 1, gone: [2] });
    expect([view.actors.size, view.wisps]).toEqual([1, 2]);
    view.apply({ step: 0, reset: true, actors: [wisp] });
    expect(view.wisps).toBe(1);
  });

  test("a port's number is dark when given, though it was another's", () => {
    const view = new RunView();
    view.apply({
      step: 1,
      ports: [
        [0, "a", "out"],
        [1, "b", "out"],
      ],
      flips: [0, 1],
    });
    view.apply({ step: 1, ports: [[0, "c", "out"]] });
    expect([...view.lit]).toEqual(["b out"]);
    view.apply({ step: 2, flips: [0, 1] });
    expect([...view.lit]).toEqual(["c out"]);
  });

  test("an output keeps its light when its old number is given away", () => {
    const view = new RunView();
    view.apply({ step: 1, ports: [[0, "a", "out"]] });
    view.apply({ step: 1, ports: [[1, "a", "out"]], flips: [1] });
    view.apply({ step: 1, ports: [[0, "b", "out"]] });
    expect([...view.lit]).toEqual(["a out"]);
  });
});

test("a cell shows the run's tile, else the paint, else the level's own", () => {
  const tiles = [
    { id: "floor", glyph: "." },
    { id: "wall", glyph: "#" },
    { id: "tree", glyph: "🌲", settings: [] },
  ];
  const kinds = new Kinds({
    runes: [],
    creatures: [],
    marks: [],
    tiles,
    ground: "floor",
    edge: "wall",
  });
  const terrain = new Terrain({ width: 3, height: 2, rows: ["🌲.#", "."] }, kinds);
  expect(
    [
      [0, 0],
      [1, 0],
      [2, 1],
    ].map((cell) => terrain.ownTile(cell)),
  ).toEqual(["tree", "floor", "wall"]);

  const at = [1, 0];
  const painted = (tile) => applyOps(EMPTY_DRAFT, [{ op: "paint", at, tile }]).paint;
  const paint = painted({ kind: "tree", settings: {} });
  const view = new RunView();
  view.apply({ step: 1, cells: [{ at, tile: "pit", marks: [] }] });
  expect(terrain.tile(at, paint, view.cells)).toBe("pit");
  view.apply({ step: 2, cells: [{ at, tile: null, marks: ["dust"] }] });
  expect(terrain.tile(at, paint, view.cells)).toBe("tree");

  const dormant = [
    { kind: "gem", settings: {} },
    { kind: "tree", settings: { height: 3 } },
  ];
  for (const tile of dormant) expect(terrain.tile(at, painted(tile), view.cells)).toBe("floor");
});

test("a search puts a match by name before a match in the help", () => {
  const rune = (name, help) => ({ id: name.toLowerCase(), name, help, family: "logic" });
  const runes = [rune("Xor", "One or the other"), rune("Not", "Flips"), rune("Or", "Either")];
  expect(searchRunes(runes, " OR ").map(({ name }) => name)).toEqual(["Or", "Xor"]);
  expect(searchRunes(runes, "logic flips").map(({ name }) => name)).toEqual(["Not"]);
});

test("settings read as words, with their defaults", () => {
  const setting = (id, type, value) => ({ id, domain: { type }, default: value });
  const kind = {
    settings: [
      setting("odds", "odds", [1, 2]),
      setting("look", "choice", "ahead"),
      setting("constructor", "flag", false),
      setting("range", "number", 1),
      setting("wisp", "wisp", 1),
    ],
  };
  const rune = { settings: { range: 3 } };
  const words = (wisps) =>
    settingsInUse(rune, kind, wisps).map((each) => describeSetting(each, settingValue(rune, each)));
  expect(words(1)).toEqual(["1 in 2", "ahead", "not constructor", "range 3"]);
  expect(words(2).at(-1)).toBe("wisp 1");
});
