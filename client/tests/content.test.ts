import { describe, expect, test, vi } from "vitest";
import { loadBundle, prefetch } from "../src/content/bundle";
import { Decoded } from "../src/content/decoded";
import { parseListing } from "../src/content/listing";
import { Network } from "../src/content/network";
import { Objects } from "../src/content/objects";
import { Store, utf8 } from "./support";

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
    const objects = new Objects({ network: new Network(store.download) });
    const decode = vi.fn(async (_, bytes) => {
      const text = new TextDecoder().decode(bytes);
      if (text === "broken") throw new Error("not a picture");
      return { text };
    });
    const [freed, shares] = [[], []];
    const decoded = new Decoded({
      decode,
      animate: ({ fps }, pictures) => ({ text: `${pictures.map(({ text }) => text)} at ${fps}` }),
      free: ({ text }) => freed.push(text),
    });
    const load = (folder, earlier, { signal } = new AbortController()) =>
      loadBundle(objects, decoded, {
        root: store.publish(folder),
        level: "first",
        earlier,
        signal,
        progress: (share) => shares.push(share),
      });
    return { store, decode, load, freed, shares };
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
    before.assets.get("late/c.svg");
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

  test("frees what the next root doesn't hold, and nothing else", async () => {
    const { load, freed } = loader();
    const [first, second] = [new AbortController(), new AbortController()];
    await load(world({ a: "A2" }), await load(world(), undefined, first), second);
    first.abort();
    await vi.waitFor(() => expect(freed).toEqual(["A"]));
    second.abort();
    await vi.waitFor(() => expect(freed.sort()).toEqual(["A", "A2", "B"]));
  });

  test("decodes once what two paths share, and counts progress by size", async () => {
    const twins = loader();
    await twins.load(world({ a: "B" }));
    expect(twins.decode).toHaveBeenCalledOnce();

    const { load, shares } = loader();
    await load(world({ a: "A".repeat(100_000) }));
    expect(shares).toHaveLength(2);
    expect(Math.abs(shares[0] - 0.5)).toBeGreaterThan(0.4);
    expect(shares[1]).toBe(1);
  });

  test("puts an animation together, and again when a picture or its pace changes", async () => {
    const { load, decode } = loader();
    const animated = (a, fps) => {
      const levels = { "first.json": JSON.stringify({ ...sheet, assets: ["x.anim.toml"] }) };
      const folder = world({ a, levels });
      const animations = { "x.anim.toml": { pictures: ["tiles/a.svg", "b.svg"], fps } };
      folder.derived["animations.json"] = JSON.stringify(animations);
      return load(folder).then(({ assets }) => assets.get("x.anim.toml")?.text);
    };
    expect(await animated("A", 8)).toBe("A,B at 8");
    expect(await animated("A", 2)).toBe("A,B at 2");
    expect(await animated("A2", 2)).toBe("A2,B at 2");
    expect(decode).toHaveBeenCalledTimes(3);
    expect(await animated("broken", 2)).toBeUndefined();
  });

  test("prefetches another level only when idle, and decodes none of it", async () => {
    const { store, load, decode } = loader();
    const next = JSON.stringify({ ...sheet, assets: ["b.svg", "tiles/unused.svg"] });
    const levels = { "first.json": JSON.stringify(sheet), "next.json": next };
    const { tree } = await load(world({ levels }));
    store.requests.length = 0;
    decode.mockClear();
    const seen = [];
    await prefetch(tree, "next", async () => seen.push(store.requests.length));
    expect(store.requests).toEqual([next, "U"].map((text) => store.put(text).hash));
    expect(seen).toEqual([0, 1]);
    expect(decode).not.toHaveBeenCalled();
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
