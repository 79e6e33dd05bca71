import { expect, test } from "vitest";
import { isMet, lessonDue } from "../src/model/tutorial";
import { grow, overlaps } from "../src/model/vec";
import { placeCard } from "../src/panels/tutorial/placing";

const rune = (kind, count = 1, settings = {}) => ({ type: "rune", kind, count, settings });
const port = (kind, port) => ({ type: "port", kind, port });
const [OUT, IN] = [port("eye", "out"), port("move", "in")];
const LESSONS = [
  { until: { type: "read" } },
  { point: { type: "palette", kind: "eye" }, until: rune("eye") },
  { point: { type: "palette", kind: "move" }, until: rune("move") },
  { point: OUT, to: IN, until: { type: "thread", from: OUT, to: IN } },
  { until: { type: "won" } },
  { until: { type: "read" } },
];
const kinds = {
  runes: new Map([
    ["eye", { settings: [{ id: "for", default: "solid" }] }],
    ["move", { settings: [] }],
  ]),
};

/** Each rune's id is its kind, and perhaps a digit. */
function situation(runes, threads = [], rest = {}) {
  const entries = Object.entries(runes).map(([id, settings]) => [
    id,
    { kind: id.replace(/\d/, ""), settings },
  ]);
  const tied = threads.map(([from, to]) => [from + to, { from, output: "out", to, input: "in" }]);
  return { draft: { runes: new Map(entries), threads: new Map(tied) }, kinds, step: 0, ...rest };
}

test("a tutorial passes over what is done, but not over what must be read", () => {
  const both = { eye: {}, move: {} };
  expect(lessonDue(LESSONS, 0, situation(both))).toBe(0);
  expect(lessonDue(LESSONS, 1, situation({ move: {} }))).toBe(1);
  expect(lessonDue(LESSONS, 1, situation(both, [["move", "eye"]]))).toBe(3);
  expect(lessonDue(LESSONS, 1, situation(both, [["eye", "move"]]))).toBe(4);
});

test("it goes back for a removed rune, and on after any win", () => {
  expect(lessonDue(LESSONS, 3, situation({ eye: {} }))).toBe(2);
  expect(lessonDue(LESSONS, 1, situation({}, [], { outcome: "lost" }))).toBe(1);
  expect(lessonDue(LESSONS, 1, situation({}, [], { outcome: "won" }))).toBe(5);
});

test("a gold star passes over the lessons on how to earn it", () => {
  const lessons = ["clicked", "read", "gold", "read"].map((type) => ({ until: { type } }));
  expect(lessonDue(lessons, 0, situation({}, [], { isGold: false }))).toBe(0);
  expect(lessonDue(lessons, 0, situation({}, [], { isGold: true }))).toBe(3);
});

test("runes are counted by their settings, defaults included", () => {
  const now = situation({ eye1: {}, eye2: { for: "pit" } });
  const cues = [rune("eye", 2), rune("eye", 1, { for: "solid" }), rune("eye", 2, { for: "pit" })];
  expect(cues.map((cue) => isMet(cue, now))).toEqual([true, true, false]);
});

test("a card stays on the screen and off what it points at", () => {
  const size = { x: 310, y: 130 };
  for (const screen of [
    { x: 1366, y: 768 },
    { x: 360, y: 640 },
  ]) {
    for (let x = 0; x <= screen.x; x += 40) {
      for (let y = 0; y <= screen.y; y += 40) {
        const mark = grow({ left: x, right: x, top: y, bottom: y }, 30);
        const card = placeCard([mark], size, screen);
        expect(overlaps(card, mark), `${x}, ${y}`).toBe(false);
        expect(
          Math.min(card.left, card.top, screen.x - card.right, screen.y - card.bottom),
        ).toBeGreaterThan(0);
      }
    }
  }
});

test("a card keeps off the panel whose button it points at", () => {
  const panel = { left: 866, top: 138, right: 1366, bottom: 266 };
  const spared = [{ ...panel, top: 0, bottom: 138 }, panel, { ...panel, top: 266, bottom: 768 }];
  const button = { left: 1230, top: 150, right: 1350, bottom: 186 };
  const card = placeCard([button], { x: 310, y: 150 }, { x: 1366, y: 768 }, spared);
  expect(spared.filter((box) => overlaps(card, box))).toEqual([]);
});
