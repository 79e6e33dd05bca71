import "./screen";
import { describe, expect, test } from "vitest";
import { magnification } from "../src/loom/caption";
import { place, tidy } from "../src/loom/commands";
import { pointAlong } from "../src/loom/curves";
import { boundsOf, extentOf } from "../src/loom/hit";
import { distinction } from "../src/loom/words";
import { searchRunes } from "../src/model/kinds";
import { tagChoices, withTags } from "../src/model/tags";
import { contains } from "../src/model/vec";
import { loomWith } from "./loom";

const PHONE = { x: 390, y: 222 };

/** Each thread that passes under a stone, with that stone. */
function hidden({ layout }) {
  const { strands, stones } = layout.value;
  return strands.flatMap(({ key, curve }) => {
    const points = Array.from({ length: 400 }, (_, index) => pointAlong(curve, index / 400));
    const over = [...stones.values()].filter((it) =>
      points.some((at) => contains(boundsOf(it), at)),
    );
    return over.map(({ id }) => `${key} under ${id}`);
  });
}

describe("a thread", () => {
  const row = Object.fromEntries([..."abcdefgh"].map((id, index) => [id, ["not", index * 160, 0]]));
  const ties = ["a b", "b c", "c d", "d e", "a e", "b f", "c e", "a h", "h b"];

  test("arcs round the stones that it skips, also after tidying", () => {
    const { editor, along } = loomWith(row, ties);
    expect(hidden(editor)).toEqual([]);
    expect(along(0.5, 0).y).toBe(0);
    tidy(editor);
    expect(hidden(editor)).toEqual([]);
  });

  test("is hit where it is drawn, and keeps its arc in a drag", () => {
    const { editor, along, pull } = loomWith(row, ["a c"]);
    expect(editor.hitAt(along(0.5))?.type).toBe("strand");
    pull({ x: 0, y: 0 }, { x: -32, y: 0 });
    expect(editor.layout.value.drag.stretched).toHaveLength(1);
    expect(hidden(editor)).toEqual([]);
  });
});

describe("in a small view", () => {
  test("tapped runes go from left to right", () => {
    const { editor } = loomWith({});
    editor.camera.size.value = PHONE;
    const across = ["spark", "not", "not", "move"].map((kind) => {
      place(editor, kind);
      expect(contains(editor.camera.visible, editor.onlyStone.value)).toBe(true);
      return editor.onlyStone.value.x;
    });
    expect(across.map((x) => x - across[0])).toEqual([0, 160, 320, 480]);
  });

  test("a fitted design is clear of the buttons", () => {
    const { editor, stone } = loomWith({ a: ["not", 0, 0], b: ["not", 0, 320] });
    editor.camera.size.value = PHONE;
    editor.fit();
    expect(editor.camera.toScreen({ x: 0, y: boundsOf(stone("a")).top }).y).toBeGreaterThan(52);
    expect(extentOf(stone("b")).bottom).toBeLessThan(editor.camera.visible.bottom);
  });

  test("runes stay above the card when the view loses height, though it was steered", () => {
    const { editor, stone } = loomWith({ a: ["not", 0, 0], b: ["not", 0, 400] });
    const { camera } = editor;
    camera.size.value = { x: 590, y: 680 };
    camera.lookAt({ x: 0, y: 200 }, 1);
    const before = camera.visible;
    camera.resize({ x: 590, y: 400 });
    editor.keepInSight(before);
    expect(camera.toScreen({ x: 0, y: extentOf(stone("b")).bottom }).y).toBeLessThan(400 - 80);
    expect(contains(camera.visible, stone("a"))).toBe(true);
  });

  test("words are magnified, and are hit where they are drawn", () => {
    const { editor, stone } = loomWith({ a: ["not", 0, 0] });
    expect([1, 0.6].map((zoom) => magnification(stone("a"), zoom))).toEqual([1, 1.4]);
    const below = { x: 0, y: 58 };
    expect(editor.hitAt(below)).toBeUndefined();
    editor.camera.lookAt(below, 0.6);
    expect(editor.hitAt(below)?.part).toBe("title");
  });
});

test("namesakes are told apart by their settings, or else by number", () => {
  const kind = {
    name: "Eye",
    settings: [{ id: "for", default: "solid", domain: { type: "tag" } }],
  };
  const eye = (settings, label?) => ({ kind, rune: { kind: "eye", settings, label } });
  const eyes = [eye({ for: "ward" }), eye({}), eye({}), eye({}, "wall")];
  expect(eyes.map((each) => distinction(each, eyes))).toEqual(["ward", "2 solid", "3 solid", ""]);
});

test("a tag is shown with what has it, this level's first", () => {
  const tile = (name, ...tags) => ({ name, tags, sprite: `${name}.svg` });
  const tiles = [tile("Lake", "deadly"), tile("Pit", "deadly"), tile("Exit", "exit", "ward")];
  const catalogue = { tiles, creatures: [], marks: [], tags: ["deadly", "exit", "wisp"] };
  expect(tagChoices(catalogue, ["Pit.svg"])).toEqual([
    { tag: "deadly", label: "deadly: pit, lake", isOnLevel: true },
    { tag: "exit", label: "exit", isOnLevel: false },
    { tag: "wisp", label: "wisp", isOnLevel: false },
  ]);
  expect(withTags(tiles[2])).toBe("Exit (ward)");
});

test("a search puts first the rune whose help says the word soonest", () => {
  const rune = (name, help) => ({ id: name, name, help, family: "action" });
  const runes = [rune("Move", "Moves on, after any turn."), rune("Left", "Turns the wisp.")];
  expect(searchRunes(runes, "turn").map(({ name }) => name)).toEqual(["Left", "Move"]);
});
