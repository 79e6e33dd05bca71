import { readFileSync } from "node:fs";
import { crc32, deflateRawSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { draftOf, EMPTY_DRAFT } from "../src/model/draft";
import { fragmentOf, inOrder, opsToLay } from "../src/model/fragment";
import { applyOps } from "../src/model/writes";
import { findCode, readCode, writeCode } from "../src/share/code";
import { designInLink, designLink } from "../src/share/link";
import { readPayload, writePayload } from "../src/share/payload";
import { CodeError } from "../src/share/refusal";
import { MAX_KEPT, Toolbox } from "../src/share/toolbox";
import { dice } from "./support";

const vectors = readFileSync(new URL("code-vectors.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const sound = vectors.filter(({ design }) => design);
const whole = (design) => fragmentOf(draftOf(design, { tiles: [], actors: {} }));

/** All but its ids. */
function shape(fragment) {
  const runes = inOrder(fragment);
  const index = new Map(runes.map(([id], at) => [id, at]));
  const threads = fragment.threads.map(
    ({ from, output, to, input }) => `${index.get(from)}.${output} ${index.get(to)}.${input}`,
  );
  return { runes: runes.map(([, rune]) => rune), threads: threads.sort(), notes: fragment.notes };
}

function refusalOf(read) {
  try {
    read();
  } catch (error) {
    if (error instanceof CodeError) return error.kind;
    throw error;
  }
}

function tangle(count, roll = dice(count)) {
  const id = (index) => `r${String(index).padStart(5, "0")}`;
  const rune = (index) => ({
    kind: ["eye", "not", "and", "echo"][roll(4)],
    at: [(index % 70) * 128, Math.floor(index / 70) * 96 + roll(3) * 16],
    settings: roll(4) === 0 ? { range: 1 + roll(8) } : {},
  });
  const runes = new Map(Array.from({ length: count }, (_, index) => [id(index), rune(index)]));
  const threads = [...runes.keys()].flatMap((to) =>
    ["a", "b"].map((input) => ({ from: id(roll(count)), output: "out", to, input })),
  );
  return { runes, threads, notes: [] };
}

/** A code by the format's description, with another deflater and checksum than the page's. */
function codeHolding(payload, level) {
  const digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  const spell = (number, count) =>
    count === 0 ? "" : spell(Math.floor(number / 62), count - 1) + digits[number % 62];
  const deflated = deflateRawSync(payload, { level });
  const blocks = Math.ceil((4 + deflated.length) / 5);
  const bytes = Buffer.concat([Buffer.alloc(4), deflated], blocks * 5);
  bytes.writeUInt32BE(crc32(bytes.subarray(4)));
  const body = Array.from({ length: blocks }, (_, at) => spell(bytes.readUIntBE(at * 5, 5), 7));
  return `RLoom1${spell(blocks, 3)}${body.join("")}`;
}

describe("a share code", () => {
  test("is read as the server reads it, and holds what the server would write", () => {
    expect(sound.length).toBeGreaterThan(20);
    for (const { text, design, payload } of sound) {
      const fragment = whole(design);
      expect(shape(readCode(text)), text).toEqual(shape(fragment));
      expect([...writePayload(fragment)], text).toEqual(payload);
      expect(shape(readCode(writeCode(fragment)))).toEqual(shape(fragment));
    }
  });

  test("is refused for the reason that the server gives", () => {
    const refused = vectors.filter(({ error }) => error);
    expect(new Set(refused.map(({ error }) => error)).size).toBe(5);
    for (const { text, error } of refused) {
      const kind = refusalOf(() => readCode(text));
      expect(kind, text.slice(0, 200)).toBe(error.toLowerCase());
    }
  });

  test("carries 5,000 runes and 10,000 threads through a chat's wrapping", () => {
    const fragment = tangle(5_000);
    const code = writeCode(fragment);
    expect(code).toMatch(/^[0-9A-Za-z]{1,75000}$/);
    const found = findCode(`Look:\n> ${code.replace(/.{72}/g, "$&\r\n> ")} and tell me`);
    expect(found.code).toBe(code);
    expect(shape(found.fragment)).toEqual(shape(fragment));
  });

  test("is read wherever its end falls among the pieces that are inflated", () => {
    for (let length = 0; length < 40; length++) {
      const notes = [1_000, length].map((count) => ({ at: [0, 0], text: "n".repeat(count) }));
      const payload = writePayload({ runes: new Map(), threads: [], notes });
      expect(readCode(codeHolding(payload, 0)).notes).toEqual(notes);
    }
  });

  test("is refused if it would inflate to 32 MiB", () => {
    expect(refusalOf(() => readCode(codeHolding(Buffer.alloc(32 << 20), 6)))).toBe("large");
  });

  test("never gives another design when a letter is changed or lost", () => {
    const code = writeCode(tangle(6));
    const expected = shape(readCode(code));
    for (let at = 0; at < code.length; at++) {
      for (const other of ["", "0", "z"]) {
        const text = `${code.slice(0, at)}${other}${code.slice(at + 1)} and so on`;
        if (!refusalOf(() => readCode(text))) expect(shape(readCode(text))).toEqual(expected);
      }
    }
  });

  test("with a fuzzed payload is refused, or can be laid and written again", () => {
    const roll = dice(7);
    let read = 0;
    for (let round = 0; round < 4_000; round++) {
      const bytes = [...sound[roll(sound.length)].payload];
      for (let left = 1 + roll(2); left > 0; left--) {
        bytes.splice(roll(bytes.length), roll(3) && 1, ...(roll(5) ? [roll(2 << roll(8))] : []));
      }
      if (refusalOf(() => readPayload(Uint8Array.from(bytes)))) continue;
      const fragment = readPayload(Uint8Array.from(bytes));
      expect(shape(readPayload(writePayload(fragment)))).toEqual(shape(fragment));
      expect(applyOps(EMPTY_DRAFT, opsToLay(fragment)).runes.size).toBe(fragment.runes.size);
      read++;
    }
    expect(read).toBeGreaterThan(100);
  });
});

test("a fragment is laid beside itself, in its order, and never off the loom", () => {
  const fragment = tangle(40);
  const once = applyOps(EMPTY_DRAFT, opsToLay(fragment));
  expect(shape(fragmentOf(once))).toEqual(shape(fragment));
  const twice = applyOps(once, opsToLay(fragment, { x: 1e6, y: -1e6 }));
  expect([twice.runes.size, twice.threads.size]).toEqual([80, 160]);
  expect(Math.max(...[...twice.runes.values()].flatMap(({ at }) => at.map(Math.abs)))).toBe(1e6);
});

test("a design link comes back from a chat, and one that is cut short is none", () => {
  const linked = { world: "my_own_wood", level: "ängen", code: writeCode(tangle(3)) };
  const link = new URL(designLink(linked), "http://a.example/games/");
  expect(link.href).toMatch(/^http:\/\/a\.example\/games\/design#[^_]+$/);
  expect(designInLink(link.hash)).toEqual(linked);
  expect(designInLink(link.hash.replace("wood", "wo%0A%3E%20od"))).toEqual(linked);
  for (const hash of ["", "#base/crossing/", "#base/%E0/RLoom1"]) {
    expect(designInLink(hash)).toBeUndefined();
  }
});

describe("the toolbox", () => {
  function drawer(text = null) {
    const it = {
      text,
      read: () => it.text,
      write: (written) => Object.assign(it, { text: written }),
    };
    return it;
  }
  const names = (toolbox) => toolbox.items.value.map(({ name }) => name);

  test("keeps what two tabs put in it", () => {
    const shared = drawer();
    const [one, other] = [new Toolbox(shared), new Toolbox(shared)];
    const first = one.keep("First", tangle(2));
    const second = other.keep(" \n", tangle(3));
    one.rename(first.id, "Clock");
    expect(names(new Toolbox(shared))).toEqual(["Unnamed", "Clock"]);
    other.remove(second.id);
    expect(one.refresh().map(({ code }) => shape(readCode(code)))).toEqual([shape(tangle(2))]);
  });

  test("says when it is full or can't be stored, and loses nothing", () => {
    const shared = drawer();
    const toolbox = new Toolbox(shared);
    for (let count = 0; count < MAX_KEPT; count++)
      toolbox.add({ id: `${count}`, name: "", code: "" });
    expect(() => toolbox.keep("One more", tangle(1))).toThrow("full");
    shared.write = () => {
      throw new Error("quota");
    };
    expect(() => toolbox.remove("0")).toThrow("won't store");
    expect(toolbox.items.value).toHaveLength(MAX_KEPT);
  });

  test("takes what it can from a damaged store", () => {
    expect(names(new Toolbox(drawer("{")))).toEqual([]);
    const mixed = JSON.stringify([null, 3, { id: "a" }, { id: "b", name: "Kept", code: "" }]);
    expect(names(new Toolbox(drawer(mixed)))).toEqual(["Kept"]);
  });
});
