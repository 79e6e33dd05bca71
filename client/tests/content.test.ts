import { describe, expect, test, vi } from "vitest";
import { loadBundle } from "../src/content/bundle";
import { parseListing } from "../src/content/listing";
import { Objects } from "../src/content/objects";
import { Store, utf8 } from "./support";

const QUICK = { retries: [0, 0], cacheBytes: 1 << 20 };

describe("a listing", () => {
  const hash = "a".repeat(64);

  test("keeps spaces in names, and a folder's slash", () => {
    const listing = parseListing(utf8(`runeloom-tree 1\n${hash} 3 a b.png\n${hash} 0 c/\n`));
    expect([...listing]).toEqual([
      ["a b.png", { hash, size: 3 }],
      ["c/", { hash, size: 0 }],
    ]);
  });

  test.each([
    ["runeloom-tree 2\n", "must start with"],
    [`runeloom-tree 1\n${hash} 3 a`, "cut short"],
    [`runeloom-tree 1\n${hash} 3 a/b\n`, "line 2"],
    [`runeloom-tree 1\n${hash} 3 a\n${hash} 3 a\n`, "line 3"],
    ["runeloom-tree 1\n../../secret 3 a\n", "line 2"],
  ])("refuses %j", (text, cause) => {
    expect(() => parseListing(utf8(text))).toThrow(cause);
  });
});

describe("objects", () => {
  test("are fetched once, however many ask", async () => {
    const store = new Store();
    const { hash } = store.put("fur");
    const objects = new Objects(store.download, QUICK);
    await Promise.all([objects.get(hash), objects.get(hash)]);
    expect(await objects.get(hash)).toEqual(utf8("fur"));
    expect(store.requests).toEqual([hash]);
  });

  test("are fetched again, past any cache, when they fail or arrive damaged", async () => {
    const { hash } = new Store().put("fur");
    const download = vi
      .fn()
      .mockRejectedValueOnce(new Error("offline"))
      .mockResolvedValueOnce(utf8("fir"))
      .mockResolvedValueOnce(utf8("fur"));
    expect(await new Objects(download, QUICK).get(hash)).toEqual(utf8("fur"));
    expect(download.mock.calls.map(([, fresh]) => fresh)).toEqual([false, true, true]);
  });

  test("that stay damaged are never handed out", async () => {
    const { hash } = new Store().put("fur");
    await expect(new Objects(async () => utf8("fir"), QUICK).get(hash)).rejects.toThrow("damaged");
  });

  test("make room by dropping the least recently used", async () => {
    const store = new Store();
    const [a, b, c] = ["aaaa", "bbbb", "cccc"].map((text) => store.put(text).hash);
    const objects = new Objects(store.download, { retries: [], cacheBytes: 8 });
    for (const hash of [a, b, a, c, a, b]) await objects.get(hash);
    expect(store.requests).toEqual([a, b, c, b]);
  });
});

describe("a bundle", () => {
  const catalogue = {
    runes: [],
    tiles: [],
    creatures: [],
    marks: [],
    ground: "floor",
    edge: "wall",
  };
  const sheet = { id: "first", width: 1, height: 1, rows: ["."], assets: ["tiles/a.svg", "b.svg"] };
  const world = ({ a = "A", levels = { "first.json": JSON.stringify(sheet) } } = {}) => ({
    assets: { tiles: { "a.svg": a, "unused.svg": "U" }, "b.svg": "B", late: { "c.svg": "C" } },
    derived: { "catalogue.json": JSON.stringify(catalogue), "levels.json": "[]", levels },
    world: { "world.toml": "id = 'test'" },
  });

  function loader() {
    const store = new Store();
    const objects = new Objects(store.download, QUICK);
    const decode = vi.fn(async (_, bytes) => {
      const text = new TextDecoder().decode(bytes);
      if (text === "broken") throw new Error("not a picture");
      return { text };
    });
    const load = (folder, earlier) =>
      loadBundle(objects, decode, {
        root: store.publish(folder),
        level: "first",
        earlier,
        progress() {},
      });
    return { store, decode, load };
  }

  test("takes only what its level needs, and the rest when it is asked for", async () => {
    const { store, load } = loader();
    const { assets } = await load(world());
    expect(assets.get("tiles/a.svg")).toEqual({ text: "A" });
    for (const unneeded of ["U", "C", world().world, world().assets.late]) {
      expect(store.requests).not.toContain(store.put(unneeded).hash);
    }
    expect(assets.get("late/c.svg")).toBeUndefined();
    await vi.waitFor(() => expect(assets.arrivals.value).toBe(1));
    expect(assets.get("late/c.svg")).toEqual({ text: "C" });
  });

  test("for a changed sprite costs that sprite and the listings above it", async () => {
    const { store, decode, load } = loader();
    const before = await load(world());
    await before.assets.load("late/c.svg");
    store.requests.length = 0;
    decode.mockClear();

    const next = world({ a: "A2" });
    const after = await load(next, before);
    expect(store.requests).toEqual(
      [next, next.assets, next.assets.tiles, "A2"].map((node) => store.put(node).hash),
    );
    expect(decode).toHaveBeenCalledOnce();
    expect(after.assets.get("late/c.svg")).toEqual({ text: "C" });
    expect(before.assets.get("tiles/a.svg")).toEqual({ text: "A" });
  });

  test("does without a picture that can't be decoded", async () => {
    const { assets } = await loader().load(world({ a: "broken" }));
    expect([assets.get("tiles/a.svg"), assets.get("b.svg")]).toEqual([undefined, { text: "B" }]);
  });

  test("keeps its level when the file is deleted", async () => {
    const { load } = loader();
    const without = world({ levels: { "other.json": "{}" } });
    await expect(load(without)).rejects.toThrow('no level "first"');
    expect((await load(without, await load(world()))).sheet).toEqual(sheet);
  });
});
