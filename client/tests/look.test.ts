import { describe, expect, test } from "vitest";
import { captionOf } from "../src/loom/caption";
import { tamed, widthOf, wrapped } from "../src/loom/lettering";
import { readoutOf } from "../src/loom/readout";
import { atTheEnd, ENDING_MS, wakeful } from "../src/map/mood";
import { Motion } from "../src/map/motion";

const number = (id, usual) => ({ id, default: usual, domain: { type: "number", min: 1, max: 99 } });
const stone = (settings, declared, more = {}) => ({
  rune: { kind: "odd", at: [0, 0], settings, ...more },
  kind: { name: "Odd", settings: declared },
});

describe("what is written on a stone", () => {
  const options = ["ahead", "ahead-right", "behind", "here"];
  const eye = [
    { id: "look", default: "ahead", domain: { type: "choice", options } },
    { id: "for", default: "solid", domain: { type: "tag" } },
    number("range", 1),
  ];
  const chips = (settings) => captionOf(stone(settings, eye)).rows.flatMap((row) => row.chips);

  test("an eye says where it looks, how far, and for what", () => {
    expect(chips({ look: "behind", for: "gem", range: 3 })).toMatchObject([
      { words: "1–3 behind", sign: { type: "dial", angle: Math.PI / 2 } },
      { words: "gem", sign: { type: "tag", tag: "gem" } },
    ]);
    expect(chips({ look: "here", range: 3 })[0]).toMatchObject({
      words: "here",
      sign: { angle: undefined },
    });
  });

  test("a label stands in for the name, on one line, and can't turn its neighbours around", () => {
    const { title } = captionOf(stone({}, [], { label: `\u202eway ${"out ".repeat(20)}` }));
    expect(title).toMatch(/^way (out ?)+…$/);
    expect(tamed(`e${"\u0301".repeat(50)}`)).toHaveLength(4);
  });

  test("a note wraps at spaces, and inside a word that has none", () => {
    const text = `turn at the fork northwards ${"z".repeat(40)}`;
    const lines = wrapped(text, 10, 100, 9);
    expect(lines[0]).toBe("turn at the fork");
    expect(lines.join("").replaceAll(" ", "")).toBe(text.replaceAll(" ", ""));
    for (const line of lines) expect(widthOf(line, 10)).toBeLessThanOrEqual(100);
  });

  test("a count shows its goal, and a list its free places", () => {
    const rune = stone({ to: 4 }, [number("to", 2)]);
    expect(readoutOf(rune, 3)).toEqual({ type: "count", words: "3 / 4", share: 0.75 });
    expect(readoutOf(rune, [1, 0])).toEqual({
      type: "cells",
      cells: [1, 0, undefined, undefined],
      more: 0,
    });
    expect(readoutOf(rune, Array(11).fill(1))).toMatchObject({ more: 3 });
  });
});

describe("a wisp", () => {
  function standing() {
    const motion = new Motion();
    const put = (at, now, duration) =>
      motion.follow(new Map([[1, { kind: "wisp", wisp: 1, at, facing: "east" }]]), now, duration);
    put([0, 0], 0, 0);
    return { motion, put, stance: (now) => [...motion.stances(now)][0][1] };
  }

  test("stretches as it sets off, squashes as it lands, and rests round", () => {
    const { put, stance } = standing();
    put([1, 0], 1000, 300);
    expect([1100, 1260, 1300].map((now) => Math.sign(stance(now).stretch))).toEqual([1, -1, 0]);
  });

  test("lunges at a wall and comes back, once however often it is told", () => {
    const { motion, stance } = standing();
    const atRest = stance(0);
    motion.bump(1, "east", 1000);
    motion.bump(1, "west", 1050);
    expect(stance(1105)).toMatchObject({ x: 17, y: 0, isHurt: true });
    expect(stance(1105).stretch).toBeLessThan(0);
    expect([stance(1500), motion.isMoving(1500)]).toEqual([atRest, false]);
  });

  test("asks to be drawn again only when its eyes shut or open", () => {
    const seen = [];
    for (let now = 0; now < 10_000; now += wakeful(1, now).lasts)
      seen.push(wakeful(1, now).expression);
    expect(seen).toEqual(["calm", "blink", "calm", "blink", "calm", "blink", "calm"]);
  });

  test("comes to rest after either ending", () => {
    expect(atTheEnd("won", ENDING_MS / 6).lift).toBeGreaterThan(20);
    expect(atTheEnd("won", ENDING_MS)).toEqual({
      expression: "joy",
      lift: 0,
      vigour: 1,
      lasts: Infinity,
    });
    expect(atTheEnd("lost", Infinity)).toEqual({
      expression: "dazed",
      lift: 0,
      vigour: 0,
      lasts: Infinity,
    });
  });
});
