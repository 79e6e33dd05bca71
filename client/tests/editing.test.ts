import "./screen";
import { describe, expect, test } from "vitest";
import { wheelReader } from "../src/canvas/wheel";
import { duplicate, nudge, place, tidy, writeLabel, writeNote } from "../src/loom/commands";
import { extentOf } from "../src/loom/hit";
import { walk, walkOn } from "../src/loom/walk";
import { overlaps } from "../src/model/vec";
import { loomWith, thread } from "./loom";
import { dice } from "./support";

const ROW = { a: ["spark", 0, 0], b: ["move", 480, 0], c: ["not", 240, 240] };
const NOWHERE = { x: 320, y: -320 };

describe("threads", () => {
  test("snap to a port nearby, or to the nearest of the stone below, from either end", () => {
    const { drag, stone, threads } = loomWith({ ...ROW, d: ["and", 480, 240] });
    drag(stone("a").output[0], { x: 420, y: 10 });
    drag(stone("c").output[0], { x: 490, y: 260 });
    drag(stone("c").input[0], stone("a"));
    expect(threads()).toEqual(["a b.in", "a c.in", "c d.b"]);
  });

  test("dropped on nothing, wait for a rune, and one undo takes both back", () => {
    const { drag, stone, editor, threads, runes, session } = loomWith(ROW);
    drag(stone("a").output[0], NOWHERE);
    const { at, ties } = editor.prompt.value;
    place(editor, "not", at, ties);
    expect(threads()).toEqual([`a ${editor.onlyStone.value.id}.in`]);
    session.undo();
    expect([runes(), threads()]).toEqual([["a", "b", "c"], []]);
  });

  test("are rerouted by their nearer end, and stay if that is given up", () => {
    const { drag, pull, along, stone, threads, tool, editor } = loomWith(ROW, ["a b"]);
    pull(along(0.7), stone("c"));
    expect(editor.layout.value.strands).toEqual([]);
    tool.cancel();
    drag(along(0.3), stone("c"));
    expect(threads()).toEqual(["c b.in"]);
  });

  test("are cut by a stroke that crosses them", () => {
    const { drag, threads } = loomWith(ROW, ["a b", "a c", "c b"]);
    drag({ x: 120, y: -80 }, { x: 120, y: 320 }, { mod: true });
    expect(threads()).toEqual(["c b.in"]);
  });

  test.each([
    ["a loose rune that is dropped on them", [], {}, ["a c.in", "c b.in"]],
    ["none while Control is held", [], { mod: true }, ["a b.in"]],
    ["none that has threads", ["a c"], {}, ["a b.in", "a c.in"]],
  ])("take in %s", (_, more, held, expected) => {
    const { drag, stone, threads, at } = loomWith(ROW, ["a b", ...more]);
    drag(stone("c"), { x: 240, y: 0 }, held);
    expect([at("c"), threads()]).toEqual([[240, 0], expected]);
  });
});

describe("a friend's edit in mid-gesture", () => {
  test("does not pull a rune from the hand", () => {
    const { pull, up, stone, friend, at } = loomWith(ROW);
    pull(stone("a"), { x: 64, y: 32 });
    friend({ op: "move-rune", id: "a", at: [-800, -800] });
    expect(stone("a")).toMatchObject({ x: 64, y: 32 });
    up({ x: 64, y: 32 });
    expect(at("a")).toEqual([64, 32]);
  });

  test("that removes part of what is carried leaves the rest in hand", () => {
    const { pull, up, stone, friend, at, editor } = loomWith(ROW);
    editor.select(["a", "b"]);
    pull(stone("a"), { x: 0, y: 64 });
    friend({ op: "remove-rune", id: "a" });
    up({ x: 0, y: 64 });
    expect([at("a"), at("b")]).toEqual([undefined, [480, 64]]);
  });

  test("that removes a thread's source is told of", () => {
    const { pull, up, stone, friend, threads, notices } = loomWith(ROW);
    pull(stone("a").output[0], stone("b"));
    friend({ op: "remove-rune", id: "a" });
    up(stone("b"));
    expect([threads(), notices]).toEqual([[], [expect.stringMatching(/removed the rune/)]]);
  });

  test("that cuts a thread is not undone by a splice", () => {
    const { pull, up, stone, friend, threads } = loomWith(ROW, ["a b"]);
    pull(stone("c"), { x: 240, y: 0 });
    friend({ op: "remove-thread", thread: thread("a b") });
    up({ x: 240, y: 0 });
    expect(threads()).toEqual([]);
  });

  test("loses no words that are being typed", () => {
    const { editor, stone, friend, session } = loomWith(ROW);
    const seen = stone("a");
    friend({ op: "remove-rune", id: "a" });
    writeLabel(editor, seen, "always on");
    writeNote(editor, "gone", NOWHERE, "mind the pit");
    const notes = [...session.draft.value.notes.values()];
    expect(notes.map(({ text }) => text)).toEqual(["always on", "mind the pit"]);
  });
});

describe("the selection", () => {
  const chosen = (editor) => [...editor.runes.value].sort().join("");

  test("is what a box touches, Shift adds to it, and a box given up leaves it", () => {
    const { drag, pull, editor, tool } = loomWith(ROW);
    drag({ x: -100, y: -100 }, { x: 215, y: 215 });
    expect(chosen(editor)).toBe("ac");
    pull({ x: 600, y: -100 }, { x: 480, y: 0 }, { shift: true });
    expect(chosen(editor)).toBe("abc");
    tool.cancel();
    expect(chosen(editor)).toBe("ac");
  });

  test("is copied with its inner threads by a drag with Alt, and by a duplicate", () => {
    const { drag, stone, editor, threads, at, runes } = loomWith(ROW, ["a b", "a c"]);
    editor.select(["a", "b"]);
    drag(stone("a"), { x: 0, y: -320 }, { alt: true });
    duplicate(editor);
    expect([at("a"), runes().length, threads().length]).toEqual([[0, 0], 7, 4]);
  });

  test("is nudged many times for one undo", () => {
    const { editor, at, session } = loomWith(ROW);
    editor.select(["a"]);
    for (let count = 0; count < 3; count++) nudge(editor, { x: 16, y: 0 });
    expect(at("a")).toEqual([48, 0]);
    session.undo();
    expect(at("a")).toEqual([0, 0]);
  });

  test("goes by keys to a neighbour, and in turn to every rune of a heap", () => {
    const { editor } = loomWith({ ...ROW, d: ["not", 240, 240] });
    editor.select(["a"]);
    walk(editor, { x: 1, y: 0 });
    expect(chosen(editor)).toBe("b");
    const visits = [1, 2, 3].map(() => {
      walkOn(editor, 1);
      return chosen(editor);
    });
    expect(visits).toEqual(["c", "d", "a"]);
  });
});

test("tidying parts any heap, and without loops makes every thread run to the right", () => {
  for (let seed = 1; seed <= 40; seed++) {
    const roll = dice(seed);
    const [count, hasLoops] = [2 + roll(24), seed % 2 === 0];
    const ids = Array.from({ length: count }, (_, index) => `r${index}`);
    const pairs = ids.map(() => [roll(count), roll(count)]);
    const { editor } = loomWith(
      Object.fromEntries(ids.map((id) => [id, ["and", 16 * roll(9), 16 * roll(9)]])),
      pairs.filter(([a, b]) => hasLoops || a < b).map(([a, b]) => `r${a} r${b}.${"ab"[roll(2)]}`),
    );
    tidy(editor);
    const { stones, strands } = editor.layout.value.resting;
    const boxes = stones.map(extentOf);
    const covered = boxes.filter((box) => boxes.some((it) => it !== box && overlaps(it, box)));
    expect(covered, `seed ${seed}`).toEqual([]);
    const backwards = strands.filter(({ curve }) => curve[0].x >= curve[3].x);
    if (!hasLoops) expect(backwards, `seed ${seed}`).toEqual([]);
  }
});

test.each([
  ["a mouse's wheel zooms", { deltaY: -100 }, "zoom"],
  ["two fingers on a touchpad pan", { deltaX: 2, deltaY: 5 }, "pan"],
  ["a pinch on a touchpad zooms", { deltaY: 3, ctrlKey: true }, "zoom"],
  ["a wheel with Shift pans", { deltaY: 100, shiftKey: true }, "pan"],
])("%s", (_, roll, wish) => {
  const read = wheelReader(true);
  expect(Object.keys(read({ deltaMode: 0, deltaX: 0, timeStamp: 0, ...roll }))).toEqual([wish]);
});
