import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, plainPicture, test } from "./support";
import { GLADE, GLADE_FILE, hostGlade } from "./support/glade";
import { BINARY } from "./support/server";

const WALL = "assets/tiles/wall.svg";
const WALL_RULE = "world/rules/tiles/wall.luau";
const [PLUM, PLUM_RGB] = [plainPicture("#c020a0", 112), [0xc0, 0x20, 0xa0]];
const wallColour = (player) => player.cellColour([0, 0]);

/** A link to a new room. Going by the lobby would fetch every level's preview. */
async function roomLink(server, level) {
  const response = await fetch(`http://127.0.0.1:${server.port}/api/rooms`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ world: "grove", level, key: "ab".repeat(16) }),
  });
  const { room, token, error } = await response.json();
  expect(error).toBeUndefined();
  return `${server.url}play#${room}.${token}`;
}

async function pathsOf(server, hashes) {
  const paths = await server.paths(await server.root());
  return hashes.map((hash) => paths.get(hash));
}

const shelved = ({ page }) =>
  page.evaluate(async () => {
    const result = (request) =>
      new Promise((resolve) => {
        request.onsuccess = () => resolve(request.result);
      });
    const database = await result(indexedDB.open("runeloom-content"));
    return result(database.transaction("objects").objectStore("objects").getAllKeys());
  });

test("a world with one changed sprite costs the pack, that sprite and its listings, once", async ({
  server,
  newPlayer,
}) => {
  await server.init({ [WALL]: PLUM }).start();
  const [player, link] = [await newPlayer(), await roomLink(server, "first-light")];
  await player.join(link);
  await expect.poll(() => wallColour(player)).toEqual(PLUM_RGB);
  const cost = ["/", "/assets/", "/assets/tiles/", `/${WALL}`];
  expect([player.packs, await pathsOf(server, player.fetched)]).toEqual([1, cost]);

  await test.step("a reload fetches nothing", async () => {
    await expect.poll(() => shelved(player)).toEqual(expect.arrayContaining(player.fetched));
    await player.page.reload();
    await expect.poll(player.scene).toBeDefined();
    await expect.poll(() => wallColour(player)).toEqual(PLUM_RGB);
    expect([player.packs, player.fetched.length]).toEqual([1, cost.length]);
  });

  await test.step("the next level is fetched before anyone goes there", async () => {
    server.save("world/levels/the-bend.toml", `chapter = "First Steps"\norder = 20\n${GLADE}`);
    await expect
      .poll(() => pathsOf(server, player.fetched))
      .toContain("/derived/levels/the-bend.json");
  });

  await test.step("it plays where storage is denied, and where it is full", async () => {
    const [denied, full] = [await newPlayer(), await newPlayer()];
    await denied.page.addInitScript(() => {
      IDBFactory.prototype.open = () => {
        throw new DOMException("denied", "SecurityError");
      };
    });
    const tools = await full.page.context().newCDPSession(full.page);
    const origin = new URL(link).origin;
    await tools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 200_000 });
    for (const other of [denied, full]) {
      await other.join(link);
      await expect.poll(() => wallColour(other)).toEqual(PLUM_RGB);
      expect(other.fetched).toEqual([...new Set(other.fetched)]);
    }
    // The empty database takes some of that, so only a part of the pack fits.
    await expect.poll(() => shelved(full)).not.toEqual([]);
    expect((await shelved(full)).length).toBeLessThan((await shelved(player)).length * 0.8);
  });
});

test("the map waits behind a progress bar for a slow download, and then a corrupt one", async ({
  server,
  newPlayer,
}, info) => {
  await server.init({ [WALL]: PLUM }).start();
  const paths = await server.paths(await server.root());
  const [hash] = [...paths].find(([, path]) => path === `/${WALL}`);
  const player = await newPlayer();
  const held = new Promise((hold) => player.page.route(`**/${hash.slice(2)}`, hold, { times: 1 }));
  await player.page.goto(await roomLink(server, "first-light"));
  const bar = player.page.getByRole("progressbar", { name: "Fetching the world" });
  await expect.poll(() => bar.evaluate(({ value }) => value)).toBeGreaterThan(0.8);
  expect(await player.scene()).toBeUndefined();
  await player.page.screenshot({ path: info.outputPath("bar.png"), animations: "disabled" });

  await (await held).fulfill({ body: plainPicture("#00ff00", 112) });
  await expect(bar).toHaveCount(0);
  await expect.poll(() => wallColour(player)).toEqual(PLUM_RGB);
  expect(player.fetched.filter((each) => each === hash)).toHaveLength(2);
});

test("pictures of every format make an animation, which is freed when it goes", async ({
  server,
  newPlayer,
}) => {
  const player = await hostGlade(server, newPlayer);
  const { page } = player;
  const colours = { png: "#f00", jpeg: "#0f0", webp: "#00f" };
  for (const [format, colour] of Object.entries(colours)) {
    const bytes = await page.evaluate(
      async ([type, fillStyle]) => {
        const pen = new OffscreenCanvas(32, 16).getContext("2d");
        Object.assign(pen, { fillStyle }).fillRect(0, 0, 16, 16);
        Object.assign(pen, { fillStyle: "#fff" }).fillRect(16, 0, 16, 16);
        return [...new Uint8Array(await (await pen.canvas.convertToBlob({ type })).arrayBuffer())];
      },
      [`image/${format}`, colour],
    );
    server.save(`assets/blink.${format}`, Uint8Array.from(bytes));
  }
  const pictures = JSON.stringify(Object.keys(colours).map((format) => `blink.${format}`));
  server.save("assets/blink.anim.toml", `pictures = ${pictures}\ncolumns = 2\nfps = 7`);
  const rule = server.read(WALL_RULE);
  server.save(WALL_RULE, rule.replace("tiles/wall.svg", "blink.anim.toml"));

  await page.emulateMedia({ reducedMotion: "no-preference" });
  await player.button("Play").click();
  const rough = async () => (await wallColour(player)).map((it) => Math.round(it / 255)).join("");
  const seen = new Set();
  await expect
    .poll(async () => [...seen.add(await rough())], { intervals: [20] })
    .toEqual(expect.arrayContaining(["100", "010", "001", "111"]));

  await page.emulateMedia({ reducedMotion: "reduce" });
  const twoFrames = () => page.evaluate(() => new Promise((done) => setTimeout(done, 2000 / 7)));
  for (let look = 0; look < 3; look++) expect(await twoFrames().then(rough)).toBe("100");

  await page.evaluate(() => {
    const revoke = URL.revokeObjectURL;
    window.freed = 0;
    URL.revokeObjectURL = (url) => revoke(url, window.freed++);
  });
  server.save(WALL_RULE, rule);
  await expect.poll(rough).not.toBe("100");
  server.save(WALL, PLUM);
  await expect.poll(() => page.evaluate(() => window.freed)).toBe(4);
});

test("a rule's sound is played", async ({ server, newPlayer }) => {
  const player = await hostGlade(server, newPlayer, GLADE.replace("@ .", "@ *"));
  await player.page.evaluate(() => {
    const { play } = HTMLMediaElement.prototype;
    HTMLMediaElement.prototype.play = async function () {
      await play.call(this);
      window.heard = this.duration;
    };
  });
  await player.tie(await player.place("spark", 0.3, 0.4), await player.place("move", 0.7, 0.4));
  await player.button("Play").click();
  await expect.poll(() => player.page.evaluate(() => window.heard ?? 0)).toBeGreaterThan(0.1);
});

test("objects come from nginx, and from the game server where it fails", async ({
  server,
  nginx,
  newPlayer,
}) => {
  // Not next to the sandbox, whose prefetch would take every picture.
  server.init({ [GLADE_FILE]: `chapter = "First Steps"\norder = 15\n${GLADE}`, [WALL]: PLUM });
  execFileSync(BINARY, ["publish", server.world, nginx.store], { stdio: "pipe" });
  await nginx.start();
  await server.start("--content-url", nginx.url);
  const paths = await server.paths(await server.root());
  const file = (wanted) => {
    const [hash] = [...paths].find(([, path]) => path === wanted);
    return join(nginx.store, "objects", hash.slice(0, 2), hash.slice(2));
  };
  rmSync(file("/assets/wisp.svg"));
  rmSync(file(`/${WALL}`));
  writeFileSync(file(`/${WALL}`), plainPicture("#00ff00", 112));

  const player = await newPlayer();
  const from = { mirror: [], server: [] };
  player.page.on("request", (request) => {
    const [, base, ...hash] = /^(.+)objects\/(\w{2})\/(\w{62})$/.exec(request.url()) ?? [];
    if (base) from[base === nginx.url ? "mirror" : "server"].push(paths.get(hash.join("")));
  });
  await player.join(await roomLink(server, "glade"));
  await expect.poll(() => wallColour(player)).toEqual(PLUM_RGB);
  expect(from.server.sort()).toEqual([`/${WALL}`, "/assets/wisp.svg"]);
  expect(from.mirror).toContain("/assets/creatures/shade.svg");
  expect(from.mirror).not.toContain("/assets/creatures/sentry.svg");
  expect(from.mirror).toEqual([...new Set(from.mirror)]);
  await player.tie(await player.place("spark", 0.3, 0.4), await player.place("move", 0.7, 0.4));
  await player.button("Play").click();
  await expect.poll(player.step).toBeGreaterThan(1);

  await test.step("a save shows although it is not published, and with nginx down", async () => {
    server.save(WALL, plainPicture("#2040c0", 112));
    await expect.poll(() => wallColour(player)).toEqual([0x20, 0x40, 0xc0]);
    await nginx.stop();
    server.save(WALL, plainPicture("#40c020", 112));
    await expect.poll(() => wallColour(player)).toEqual([0x40, 0xc0, 0x20]);
  });
  player.excuse(/status of 404|ERR_CONNECTION_/);
});
