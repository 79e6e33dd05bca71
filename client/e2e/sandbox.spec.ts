import { allSee, expect, plainPicture, test } from "./support";
import { GLADE_FILE, hostGlade } from "./support/glade";

const level = (places = "", rest = "") => `name = "Glade"
sandbox = true
map = """
# # # # # # # # # #
 # . . . . . . . # #
# . . . . . . . . #
 # . . . . . . . # #
# . . . . . . . . #
 # # # # # # # # # #
# . . . # b b b . #
 # # # # # # # # # #
"""
place = [{ kind = "wisp", at = [1, 1] }, ${places}]
${rest}
`;

const BEETLE_FILE = "world/rules/creatures/beetle.luau";
const BEETLE_PLACE = `{ kind = "beetle", at = [2, 6] }`;
const BEETLE = `return require("../api").creature({
  name = "Beetle", help = "Counts.", sprite = "creatures/beetle.svg", tags = { "bug" },
  memory = { count = { max = 60000 } },
  act = function(self) self.memory.count:add(1) end,
})
`;
const SURGE = `return require("../api").mechanic({
  name = "Surge", help = "Floods blue cells every few steps.", optional = true,
  memory = { age = { max = 5 } },
  marks = { foam = { sprite = "marks/water.svg" } },
  settle = function(self)
    local age = self.memory.age
    if age:is(2) then self.level:cells("blue"):mark("foam") end
    if age:is(5) then
      self.level:cells("foam"):unmark("foam")
      age:set(0)
    else
      age:add(1)
    end
  end,
})
`;
const BEETLE_FILES = {
  "assets/creatures/beetle.svg": plainPicture("#c020a0"),
  [BEETLE_FILE]: BEETLE,
};

const tileAt = (at) => async (player) => (await player.cell(at)).tile;
const inspector = ({ page }) => page.getByRole("region", { name: "Inspector" });
const fact = (player, name) => inspector(player).locator(`[data-fact="${name}"] dd`);

/** How many wisps face more than one way within four steps. */
const turningWisps = ({ page }) =>
  page.evaluate(async () => {
    const first = window.runeloom.scene();
    const facings = new Map(first.actors.map(({ id, facing }) => [id, facing]));
    const turned = new Set();
    for (let now = first; now.step < first.step + 4; now = window.runeloom.scene()) {
      for (const { id, wisp, facing } of now.actors) {
        if (wisp && facing !== facings.get(id)) turned.add(id);
      }
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    return turned.size;
  });

async function click(player, at) {
  const { page } = await player.cell(at);
  await player.page.mouse.click(page.x, page.y);
}

test("three friends play on in a sandbox whose rules are rewritten", async ({
  server,
  newPlayer,
}) => {
  const host = await hostGlade(server, newPlayer, level());
  const friends = [await newPlayer(), await newPlayer()];
  const everyone = [host, ...friends];
  const { play } = await host.links();
  for (const friend of friends) await friend.join(play);
  for (const { page } of everyone) {
    await page.evaluate(() => {
      let last = 0;
      setInterval(() => {
        const { step } = window.runeloom.scene();
        if (step < last) console.error(`the step count fell from ${last} to ${step}`);
        last = step;
      }, 20);
    });
  }
  const { seed } = await host.run();

  await test.step("each runs a wisp", async () => {
    await click(host, [1, 1]);
    await host.button("Adopt").click();
    await host.button("Close the inspector").click();
    for (const [index, player] of everyone.entries()) {
      const [wisp, count] = [[1, 32, 31][index], index + 1];
      if (player !== host) await player.button("Get a wisp").click();
      await expect(player.button("Your wisp")).toContainText(String(wisp));
      await allSee(everyone, async (other) => (await other.actors("wisp")).length, count);
      const spark = await player.place("spark", 0.3, 0.4);
      const left = await player.place("left", 0.6, 0.4);
      await player.tie(spark, left);
      expect((await player.rune(left)).settings).toEqual({ wisp });
      await expect.poll(() => turningWisps(host)).toBe(count);
    }
  });

  await test.step("one paints a wall", async () => {
    await host.button("Paint tiles").click();
    await host.button("Wall").click();
    await host.drag((await host.cell([5, 1])).page, (await host.cell([7, 1])).page);
    await allSee(everyone, tileAt([6, 1]), "wall");
  });

  await test.step("a new creature appears", async () => {
    for (const [path, text] of Object.entries(BEETLE_FILES)) server.save(path, text);
    server.save(GLADE_FILE, level(BEETLE_PLACE));
    await allSee(everyone, async (player) => (await player.actors("beetle"))[0]?.at, [2, 6]);
    await expect.poll(() => host.cellColour([2, 6])).toEqual([0xc0, 0x20, 0xa0]);
  });

  await test.step("a new mechanic takes hold", async () => {
    const dry = await host.cellColour([6, 6]);
    server.save("world/rules/mechanics/surge.luau", SURGE);
    server.save(GLADE_FILE, level(BEETLE_PLACE, "[mechanics]\nsurge = {}"));
    for (const { page } of everyone) {
      for (const count of [3, 0]) {
        await page.waitForFunction((flooded) => {
          const { cells } = window.runeloom.scene();
          return cells.filter(({ marks }) => marks.includes("foam")).length === flooded;
        }, count);
      }
    }
    await expect.poll(() => host.cellColour([6, 6]), { intervals: [50] }).not.toEqual(dry);
  });

  await test.step("a rune's stones go dormant, and wake", async () => {
    const file = "world/rules/runes/spark.luau";
    const rule = server.read(file);
    const flaws = async (player) =>
      (await player.runes()).filter(({ kind }) => kind === "spark").map(({ flaw }) => flaw?.kind);
    server.remove(file);
    await allSee(everyone, flaws, ["dormant", "dormant", "dormant"]);
    await allSee(everyone, turningWisps, 0);
    server.save(file, rule);
    await allSee(everyone, flaws, [undefined, undefined, undefined]);
    await allSee(everyone, turningWisps, 3);
  });

  await host.button("Pause").click();
  await allSee(everyone, async (player) => (await player.run()).playing, false);
  await allSee(everyone, (player) => player.scene(), await host.scene());
  await allSee(everyone, (player) => player.design(), await host.design());
  for (const column of [5, 6, 7]) await allSee(everyone, tileAt([column, 1]), "wall");
  expect(await host.scene()).toMatchObject({ root: await server.root() });
  expect(await host.run()).toMatchObject({ seed });
  expect(everyone.map(({ sockets }) => sockets)).toEqual([1, 1, 1]);
});

test("the map is edited and inspected, and what the rules lose lies dormant", async ({
  server,
  newPlayer,
}) => {
  await server
    .init({ ...BEETLE_FILES, [GLADE_FILE]: level(`{ kind = "sentry", at = [8, 6] }`) })
    .start();
  const [host, spectator] = [await newPlayer(), await newPlayer()];
  await host.makeRoom(server.url, "glade");
  await spectator.join((await host.links()).watch);

  await test.step("a spectator sees a dropped creature's memory change", async () => {
    await host.button("Drop creatures").click();
    await host.button("Beetle").click();
    await click(host, [3, 3]);
    await expect.poll(() => spectator.actors("beetle")).toHaveLength(1);
    // Everyone sees the host's cursor, which would hide the beetle.
    await host.page.mouse.move(0, 0);
    await expect.poll(() => spectator.cellColour([3, 3])).toEqual([0xc0, 0x20, 0xa0]);
    await click(spectator, [3, 3]);
    await expect(fact(spectator, "tags")).toContainText(["bug"]);
    await expect(fact(spectator, "count")).not.toHaveText(
      await fact(spectator, "count").innerText(),
    );
    await expect(spectator.button("Remove from the map")).toHaveCount(0);
  });

  await test.step("a portal's partner is picked on the map", async () => {
    await host.button("Paint tiles").click();
    await host.button("Portal").click();
    await host.button("Pick to").click();
    await click(host, [2, 4]);
    await click(host, [4, 1]);
    await click(spectator, [4, 1]);
    await expect(fact(spectator, "to")).toHaveText("[2, 4]");
    expect(await tileAt([2, 4])(spectator)).toBe("floor");
  });

  await test.step("the level's own creature is turned, and removed for good", async () => {
    await host.button("Pause").click();
    await expect.poll(async () => (await host.run()).playing).toBe(false);
    await host.button("Look and inspect").click();
    const [{ at, facing }] = await host.actors("sentry");
    await expect(async () => {
      await click(host, at);
      await expect(fact(host, "kind")).toHaveText("sentry", { timeout: 1000 });
    }).toPass();
    await host.button("Turn").click();
    await expect(fact(host, "facing")).not.toHaveText(facing);
    await host.button("Remove from the map").click();
    await expect.poll(() => spectator.actors("sentry")).toEqual([]);
  });

  await test.step("paint and drops sleep and wake", async () => {
    // The built-in levels have portals, and a world whose levels are broken is not published.
    server.keepOnlyLevel("glade");
    const files = [BEETLE_FILE, "world/rules/tiles/portal.luau"];
    const texts = files.map((path) => server.read(path));
    for (const path of files) server.remove(path);
    await expect(inspector(spectator)).toContainText("“portal” painted here is dormant");
    await expect.poll(() => host.actors("beetle")).toEqual([]);
    expect(await tileAt([4, 1])(spectator)).toBe("floor");
    await click(spectator, [3, 3]);
    await expect(inspector(spectator)).toContainText("“beetle” dropped here is dormant");
    for (const [index, path] of files.entries()) server.save(path, texts[index]);
    await expect.poll(() => host.actors("beetle")).toHaveLength(1);
    await allSee([host, spectator], tileAt([4, 1]), "portal");
  });

  await test.step("paint is wiped and cleared", async () => {
    await host.button("Paint tiles").click();
    await click(host, [5, 1]);
    await host.button("Wipe paint").click();
    await click(host, [5, 1]);
    expect([await tileAt([4, 1])(host), await tileAt([5, 1])(host)]).toEqual(["portal", "floor"]);
    await host.button("Clear all paint").dblclick();
    await allSee([host, spectator], tileAt([4, 1]), "floor");
    expect(await host.actors("beetle")).toHaveLength(1);
  });

  await test.step("a wisp is dropped and removed", async () => {
    await host.button("Drop creatures").click();
    await host.button("Wisp").click();
    await click(host, [6, 2]);
    await expect.poll(() => spectator.actors("wisp")).toHaveLength(2);
    await host.button("Look and inspect").click();
    await expect(async () => {
      await click(host, [6, 2]);
      await expect(inspector(host)).toContainText("Wisp 32", { timeout: 1000 });
    }).toPass();
    await host.page.keyboard.press("x");
    await expect.poll(() => spectator.actors("wisp")).toHaveLength(1);
  });

  await test.step("a reset brings back the level as its author wrote it", async () => {
    await host.button("Wipe paint").click();
    const box = await host.button("Reset the map").boundingBox();
    await host.button("Reset the map").click();
    expect(await host.button("For everyone?").boundingBox()).toEqual(box);
    await host.button("For everyone?").click();
    const kinds = async (player) => (await player.scene()).actors.map(({ kind }) => kind).sort();
    await allSee([host, spectator], kinds, ["sentry", "wisp"]);
  });
});

test("the lobby shows a sandbox while it is looked at, and leads into it", async ({
  server,
  newPlayer,
}) => {
  await server.start();
  const guest = await newPlayer();
  const { page } = guest;
  await page.goto(server.url);
  const step = async () => Number(await page.locator(".live-step").innerText());
  await expect.poll(step).toBeGreaterThan(1);

  const hide = (hidden) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  await hide(true);
  await expect.poll(() => server.metric("connections")).toBe(0);
  const seen = await step();
  await hide(false);
  await expect.poll(step).toBeGreaterThan(seen);

  await page.getByRole("link", { name: "Watch full size" }).click();
  await expect.poll(guest.scene).toMatchObject({ level: "meadow" });
  await expect(guest.button("Stop following wisp 1")).toBeVisible();
  await hide(true);
  await expect.poll(() => server.metric("connections")).toBe(0);
  await hide(false);

  await guest.button("Make your own").click();
  await guest.button("Pause").click();
  await expect.poll(async () => (await guest.run()).playing).toBe(false);
  expect((await guest.runes()).length).toBeGreaterThan(20);

  const middle = await guest.spot("Map", 0.5, 0.5);
  const offCentre = async () => {
    const { page: at } = await guest.cell((await guest.actors("wisp"))[0].at);
    return Math.hypot(at.x - middle.x, at.y - middle.y);
  };
  await page.keyboard.press("w");
  await expect.poll(offCentre).toBeLessThan(2);
  const start = String((await guest.actors("wisp"))[0].at);
  await guest.button("Play").click();
  await expect.poll(async () => String((await guest.actors("wisp"))[0].at)).not.toBe(start);
  await guest.button("Pause").click();
  await expect.poll(offCentre).toBeLessThan(2);
  await guest.drag(middle, await guest.spot("Map", 0.8, 0.5));
  await expect(guest.button("Stop following wisp 1")).toHaveCount(0);
  expect(await offCentre()).toBeGreaterThan(50);
});
