import "fake-indexeddb/auto";
import { openDB } from "idb";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { hashOf } from "../src/content/download";
import { Shelf } from "../src/content/shelf";
import { utf8 } from "./support";

beforeEach(() => {
  let time = 0;
  vi.spyOn(Date, "now").mockImplementation(() => time++);
  vi.stubGlobal("indexedDB", new IDBFactory());
});
afterEach(() => vi.restoreAllMocks());

const LETTERS = [..."abcdefgh"];
const hash = (letter) => hashOf(utf8(letter));
const newShelf = (limits) => new Shelf({ writeAfter: 0, ...limits });

async function put(shelf, letters) {
  for (const letter of letters) shelf.put(hash(letter), utf8(letter));
  await shelf.settled();
}

/** What is really stored, whatever the labels say. */
async function stored() {
  const hashes = await (await openDB("runeloom-content")).getAllKeys("objects");
  return LETTERS.filter((letter) => hashes.includes(hash(letter))).join("");
}

test.each([{ bytes: 4 }, { objects: 4 }])(
  "within %j, the least recently used go",
  async (limits) => {
    const first = newShelf(limits);
    for (const letter of "abcd") await put(first, letter);
    const reloaded = newShelf(limits);
    expect(await reloaded.get(hash("a"))).toEqual(utf8("a"));
    await put(reloaded, "ef");
    expect(await stored()).toBe("adef");
  },
);

test("two tabs keep to one bound", async () => {
  const tabs = [newShelf({ bytes: 4 }), newShelf({ bytes: 4 })];
  for (const [index, letter] of LETTERS.entries()) {
    await put(tabs[index % 2], letter);
    expect((await stored()).length).toBe(Math.min(4, index + 1));
  }
});

test("an object that has rotted on disk is not handed out, and can be stored again", async () => {
  const shelf = newShelf();
  await put(shelf, "a");
  await (await openDB("runeloom-content")).put("objects", utf8("x"), hash("a"));
  expect(await shelf.get(hash("a"))).toBeUndefined();
  await put(shelf, "a");
  expect(await shelf.get(hash("a"))).toEqual(utf8("a"));
});

test("when storage is full, older objects make room", async () => {
  const shelf = newShelf();
  for (const letter of "abcdefg") await put(shelf, letter);
  vi.spyOn(IDBObjectStore.prototype, "put").mockImplementationOnce(function () {
    this.transaction.abort();
    throw new DOMException("full", "QuotaExceededError");
  });
  await put(shelf, "h");
  expect(await stored()).toBe("efgh");
});

test.each([
  ["is denied", () => vi.stubGlobal("indexedDB", undefined)],
  ["never answers", () => vi.spyOn(indexedDB, "open").mockReturnValue(new IDBOpenDBRequest())],
])("storage that %s holds nothing, and fails nobody", async (_, spoil) => {
  spoil();
  const shelf = newShelf({ patience: 10 });
  await put(shelf, "a");
  expect([await shelf.get(hash("a")), await shelf.hashes()]).toEqual([undefined, []]);
});
