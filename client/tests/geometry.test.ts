import "./screen";
import { expect, test } from "vitest";
import { Camera } from "../src/canvas/camera";
import { pointAlong } from "../src/loom/curves";
import { hitAt, snapPort } from "../src/loom/hit";
import { layOut } from "../src/loom/layout";
import { Motion } from "../src/map/motion";
import { draftOf } from "../src/model/draft";

const kinds = {
  runes: new Map([
    ["spark", { inputs: [], outputs: ["out"] }],
    ["and", { inputs: ["a", "b"], outputs: ["out"] }],
  ]),
};
const rune = (kind, x, y) => ({ kind, at: [x, y], settings: {} });
const layout = layOut(
  draftOf(
    {
      runes: { spark: rune("spark", 0, 0), and: rune("and", 300, 100), lost: rune("gone", 0, 300) },
      threads: [
        { from: "spark", output: "out", to: "and", input: "a" },
        { from: "lost", output: "beam", to: "and", input: "c" },
      ],
    },
    { tiles: [], actors: {} },
  ),
  kinds,
);

test("ports that the rules have lost stay while a thread is tied to them", () => {
  expect(layout.stones.get("and").input.map(({ name }) => name)).toEqual(["a", "b", "c"]);
  expect(layout.stones.get("lost").output.map(({ name }) => name)).toEqual(["beam"]);
  expect(layout.strands).toHaveLength(2);
});

test("a point hits a port before its stone, and a thread last", () => {
  const points = [
    { x: 31, y: 0 },
    { x: 10, y: 0 },
    pointAlong(layout.strands[0].curve, 0.4),
    { x: 150, y: -60 },
  ];
  expect(points.map((at) => hitAt(layout, at, 1)?.type)).toEqual([
    "port",
    "stone",
    "strand",
    undefined,
  ]);
});

test("a thread snaps to the other side's nearest port", () => {
  const [start] = layout.stones.get("spark").output;
  expect(snapPort(layout, start, { x: 325, y: 102 }, 1)).toMatchObject({
    name: "b",
    side: "input",
  });
  expect(snapPort(layout, start, { x: 245, y: 66 }, 1)).toMatchObject({ name: "a" });
  expect(snapPort(layout, start, { x: 0, y: 300 }, 1)).toBeUndefined();
});

test("zooming keeps what is under the pointer there", () => {
  const camera = new Camera(0.1, 2);
  camera.size.value = { x: 800, y: 600 };
  const pointer = { x: 100, y: 500 };
  const before = camera.toWorld(pointer);
  camera.zoomBy(10, pointer);
  expect([camera.zoom, camera.toWorld(pointer)]).toEqual([2, before]);
});

test("an actor glides, turns the short way, and leaps when it is sent far", () => {
  const motion = new Motion();
  const put = (at, facing, now) =>
    motion.follow(new Map([[1, { kind: "wisp", at, facing }]]), now, 100);
  const stance = (now) => [...motion.stances(now)][0][1];
  put([0, 0], "east", 0);
  put([1, 0], "north-east", 1000);
  expect([stance(1050), motion.isMoving(1050)]).toMatchObject([{ x: 56, y: 0, turn: -1 }, true]);
  expect([stance(1100).x, motion.isMoving(1100)]).toEqual([112, false]);
  put([9, 0], "east", 2000);
  expect(stance(2000).x).toBe(9 * 112);
});
