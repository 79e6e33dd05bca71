import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { BadAnswer, hashOf, httpDownload } from "../src/content/download";
import { Network } from "../src/content/network";
import { Objects } from "../src/content/objects";
import { Pack, parsePack } from "../src/content/pack";
import { Store, utf8 } from "./support";

const FUR = hashOf(utf8("fur"));
const over = (server, mirror, limits) =>
  new Objects({ network: new Network(server, mirror, { retries: [0, 0], ...limits }) });

function stocked(...texts) {
  const store = new Store();
  return { store, hashes: texts.map((text) => store.put(text).hash) };
}

describe("objects", () => {
  test("are fetched once, however many ask", async () => {
    const { store } = stocked("fur");
    const objects = over(store.download);
    await Promise.all([objects.get(FUR, 3), objects.get(FUR, 3)]);
    expect(await objects.get(FUR, 3)).toEqual(utf8("fur"));
    expect(store.requests).toEqual([FUR]);
  });

  test("are fetched again, past any cache, when they fail or arrive damaged", async () => {
    const download = vi
      .fn()
      .mockRejectedValueOnce(new Error("offline"))
      .mockResolvedValueOnce(utf8("fir"))
      .mockResolvedValueOnce(utf8("fur"));
    expect(await over(download).get(FUR, 3)).toEqual(utf8("fur"));
    expect(download.mock.calls.map(([, fresh]) => fresh)).toEqual([false, true, true]);
  });

  test("that stay damaged are never handed out", async () => {
    await expect(over(async () => utf8("fir")).get(FUR, 3)).rejects.toThrow("damaged");
  });

  test("make room by dropping the least recently used", async () => {
    const { store, hashes } = stocked("aaaa", "bbbb", "cccc");
    const [a, b, c] = hashes;
    const objects = new Objects({ network: new Network(store.download) }, 8);
    for (const hash of [a, b, a, c, a, b]) await objects.get(hash, 4);
    expect(store.requests).toEqual([a, b, c, b]);
  });

  test("come several at a time, and not at all once nobody wants them", async () => {
    const { store, hashes } = stocked("a", "b", "c", "d");
    const [a, b, c, d] = hashes;
    const gates = [];
    const slow = (path) => new Promise((open) => gates.push(open)).then(() => store.download(path));
    const objects = over(slow, undefined, { parallel: 2 });
    const older = new AbortController();
    const all = Promise.allSettled(hashes.map((hash) => objects.get(hash, 1, older.signal)));
    await vi.waitFor(() => expect(gates).toHaveLength(2));
    older.abort();
    const stillWanted = objects.get(d, 1, new AbortController().signal);
    for (const open of gates) open();
    await vi.waitFor(() => gates[2]());
    await Promise.all([all, stillWanted]);
    expect(store.requests).toEqual([a, b, d]);
    expect([await objects.has(a), await objects.has(c)]).toEqual([true, false]);
  });
});

describe("a mirror", () => {
  test("is asked first, and the server for what it lacks or gets wrong", async () => {
    const { store, hashes } = stocked("held", "lacked", "wrong");
    const mirror = vi
      .fn()
      .mockRejectedValueOnce(new BadAnswer("the server answered 404"))
      .mockResolvedValueOnce(utf8("wring"))
      .mockResolvedValueOnce(utf8("held"));
    const objects = over(store.download, mirror, { retries: [] });
    for (const index of [1, 2, 0]) await objects.get(hashes[index], 6);
    expect(store.requests).toEqual(hashes.slice(1));
  });

  test.each([
    [60_000, 1],
    [0, 2],
  ])("that is down rests for %d ms", async (mirrorRest, asked) => {
    const { store, hashes } = stocked("a", "b");
    const mirror = vi.fn().mockRejectedValue(new TypeError("Failed to fetch"));
    const objects = over(store.download, mirror, { mirrorRest });
    for (const hash of hashes) await objects.get(hash, 1);
    expect(mirror).toHaveBeenCalledTimes(asked);
  });
});

describe("a pack", () => {
  const texts = ["a\n", "", "ccc", "d", "e"];
  const bytes = utf8(`runeloom-pack 1\n${texts.map((it) => `${it.length}\n${it}`).join("")}`);

  function packed(answer, shelved = []) {
    const { store, hashes } = stocked(...texts, "fur");
    const offer = [hashOf(bytes), ...hashes.slice(0, -1).map((hash) => hash.slice(0, 8))].join(" ");
    const download = vi.fn(async () => answer);
    const shelf = { get() {}, put() {}, hashes: () => shelved.map((index) => hashes[index]) };
    const network = new Network(store.download);
    const objects = new Objects({ network, shelf, pack: new Pack(offer, download) });
    return { store, hashes, download, objects };
  }

  test("is fetched once, and only for an object that it holds", async () => {
    const { store, hashes, download, objects } = packed(bytes);
    await objects.get(FUR, 3);
    expect(download).not.toHaveBeenCalled();
    const got = await Promise.all(hashes.map((hash) => objects.get(hash, 3)));
    expect(got).toEqual([...texts, "fur"].map(utf8));
    expect([download.mock.calls.length, store.requests]).toEqual([1, [FUR]]);
  });

  test.each([
    ["most of it is at hand", bytes, [1, 2, 3, 4], 0],
    ["it stays damaged", bytes.slice(0, -3), [], 2],
  ])("gives way to single objects when %s", async (_, answer, shelved, downloads) => {
    const { store, hashes, download, objects } = packed(answer, shelved);
    await objects.get(hashes[0], 2);
    expect([download.mock.calls.length, store.requests]).toEqual([downloads, [hashes[0]]]);
  });

  test.each([
    ["runeloom-pack 2\n", "must start with"],
    ["runeloom-pack 1\n4\nabc", "cut short"],
    ["runeloom-pack 1\n1\nab", "cut short"],
    ["runeloom-pack 1\n-1\na", "malformed"],
  ])("refuses %j", (text, cause) => {
    expect(() => parsePack(utf8(text))).toThrow(cause);
  });
});

test("a download ends when it is too long or falls silent, and tells a lack from a fault", async () => {
  const server = createServer(({ url }, answer) => {
    if (url === "/silent") answer.write("f");
    else answer.writeHead(Number(url.slice(1))).end("fur");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const base = new URL(`http://127.0.0.1:${server.address().port}/`);
  const download = httpDownload(base, 60_000);
  expect(await download("200", false, 3)).toEqual(utf8("fur"));
  await expect(download("200", false, 2)).rejects.toThrow(BadAnswer);
  await expect(download("404", false, 3)).rejects.toThrow(BadAnswer);
  await expect(download("503", false, 3)).rejects.not.toBeInstanceOf(BadAnswer);
  await expect(httpDownload(base, 20)("silent", false, 3)).rejects.toThrow("doesn't answer");
});
