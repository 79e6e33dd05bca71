import { allSee, expect, plainPicture, test } from "./support";
import { GLADE, GLADE_FILE, hostGlade } from "./support/glade";

const SHADE = "world/rules/creatures/shade.luau";
const SPINNING_SHADE = `return require("../api").creature({
  name = "Shade", help = "Turns on the spot.", sprite = "creatures/shade.svg", tags = { "monster" },
  act = function(self)
    self:turn("left")
  end,
})
`;

/** The cells and facings that an actor is seen in, while the run takes `steps` more steps. */
function watch(player, kind, steps) {
  return player.page.evaluate(
    async ({ kind, steps }) => {
      const [cells, facings] = [new Set(), new Set()];
      const until = window.runeloom.scene().step + steps;
      while (window.runeloom.scene().step < until) {
        const { at, facing } = window.runeloom.scene().actors.find((actor) => actor.kind === kind);
        cells.add(String(at));
        facings.add(facing);
        await new Promise(requestAnimationFrame);
      }
      return { cells: cells.size, facings: facings.size };
    },
    { kind, steps },
  );
}

test("friends weave one network in a running world that is edited live", async ({
  server,
  newPlayer,
}) => {
  const host = await hostGlade(server, newPlayer);
  const [friend, spectator] = [await newPlayer(), await newPlayer()];
  const everyone = [host, friend, spectator];

  await test.step("the host invites a friend and a spectator", async () => {
    expect(await host.page.evaluate(() => isSecureContext)).toBe(false);
    await host.button("Invite").click();
    await expect(host.page.getByText("can't be reached from other machines")).toBeVisible();
    await host.page.keyboard.press("Escape");

    const { play, watch } = await host.links();
    await friend.join(play);
    await spectator.join(watch);
    await friend.button("People").click();
    await friend.page.getByLabel("Your name").fill("<b>Wren</b>");
    await friend.page.keyboard.press("Enter");
    await friend.button("People").click();
    await host.button("People").click();
    const people = host.page.getByRole("region", { name: "People" });
    await expect(people).toContainText("<b>Wren</b>");
    await expect(people).toContainText("1 watching");
    await host.button("People").click();

    const paths = await server.paths(await server.root());
    const fetched = friend.fetched.map((hash) => paths.get(hash));
    expect(fetched).toContain("/derived/levels/glade.json");
    expect(fetched.filter((path) => path.startsWith("/assets/"))).toEqual([]);
    expect(fetched.filter((path) => path.startsWith("/world/"))).toEqual([]);
    expect(fetched).toEqual([...new Set(fetched)]);
  });

  await test.step("two people build one design", async () => {
    const eye = await host.place("eye", 0.15, 0.35);
    const not = await friend.place("not", 0.45, 0.18);
    const move = await host.place("move", 0.78, 0.18);
    const left = await friend.place("left", 0.78, 0.5);
    const spare = await host.place("spark", 0.15, 0.62);
    await host.tie(eye, not);
    await friend.tie(not, move);
    await friend.tie(eye, left);
    await host.tie(spare, left);

    await friend.select(eye);
    await friend.set("range", 3);
    await host.select(eye);
    await expect(await host.setting("range")).toHaveValue("3");
    await host.set("range", 1);
    await expect(await friend.setting("range")).toHaveValue("1");
    await friend.page.keyboard.press("Escape");

    await friend.select(spare);
    await friend.page.keyboard.press("Delete");
    const design = await friend.design();
    expect(Object.keys(design.runes).sort()).toEqual([eye, not, move, left].sort());
    expect(design.threads).toHaveLength(3);
    await allSee(everyone, (player) => player.design(), design);
  });
  const design = await host.design();

  await test.step("all three see a step light a thread and move the wisp", async () => {
    await friend.button("Take one step").click();
    await allSee(everyone, async (player) => (await player.actors("wisp"))[0].at, [2, 1]);
    for (const player of everyone) {
      const lit = (await player.threads()).filter((thread) => thread.lit);
      expect(lit.map(({ to }) => design.runes[to].kind)).toEqual(["move"]);
      await expect
        .poll(async () => (await player.pixel("Loom", lit[0].page))[0])
        .toBeGreaterThan(240);
    }
    await expect(spectator.button("Play")).toHaveCount(0);
  });

  await test.step("one presses Play, and the wisp crosses the map", async () => {
    await host.button("Play").click();
    await host.button("Faster").click();
    for (const player of everyone) {
      await expect.poll(async () => (await watch(player, "wisp", 8)).cells).toBeGreaterThan(2);
    }
    await expect.poll(async () => (await watch(host, "shade", 8)).cells).toBeGreaterThan(1);
  });

  const { seed } = await host.run();
  const visits = everyone.map(({ sockets, loads }) => ({ sockets, loads }));

  /** Saves a file, and checks that all fetch just `wanted`, with no break in the run. */
  async function saveLive(path, text, wanted) {
    const [before, step] = [await server.root(), await host.step()];
    for (const player of everyone) player.fetched = [];
    server.save(path, text);
    await expect.poll(() => server.root()).not.toBe(before);
    const root = await server.root();
    await allSee(everyone, async (player) => (await player.scene()).root, root);
    expect(await host.step()).toBeGreaterThanOrEqual(step);
    expect(await host.run()).toMatchObject({ seed, playing: true });
    expect(everyone.map(({ sockets, loads }) => ({ sockets, loads }))).toEqual(visits);
    const paths = await server.paths(root);
    await allSee(everyone, ({ fetched }) => fetched.map((hash) => paths.get(hash)), wanted);
  }

  await test.step("a saved rule takes hold", async () => {
    await saveLive(SHADE, SPINNING_SHADE, ["/", "/derived/", "/derived/catalogue.json"]);
    for (const seen of await Promise.all(everyone.map((player) => watch(player, "shade", 16)))) {
      expect(seen.cells).toBe(1);
      expect(seen.facings).toBeGreaterThan(1);
    }
  });

  await test.step("a saved level shows", async () => {
    const level = GLADE.replace("# # # # # # # #", ". # # # # # # #");
    const wall = await host.cellColour([0, 0]);
    const sheet = ["/", "/derived/", "/derived/levels/", "/derived/levels/glade.json"];
    await saveLive(GLADE_FILE, level, sheet);
    await allSee(everyone, async (player) => (await player.cell([0, 0])).tile, "floor");
    await expect.poll(() => host.cellColour([0, 0])).not.toEqual(wall);
  });

  await test.step("a saved sprite shows", async () => {
    const sprite = ["/", "/assets/", "/assets/tiles/", "/assets/tiles/wall.svg"];
    await saveLive("assets/tiles/wall.svg", plainPicture("#c020a0", 112), sprite);
    await allSee(everyone, (player) => player.cellColour([7, 5]), [0xc0, 0x20, 0xa0]);
  });

  await test.step("a typo is shown with file, line and cause, and the world runs on", async () => {
    const root = await server.root();
    server.save(SHADE, SPINNING_SHADE.replace('self:turn("left")', 'self:turn("left"]'));
    for (const { problems } of everyone) {
      await expect(problems).toContainText(`${SHADE}:4`);
      await expect(problems).toContainText("Expected ')'");
      await expect(problems).toContainText('self:turn("left"]');
    }
    await expect.poll(() => server.terminal).toContain(`${SHADE}:4`);
    expect(server.terminal).toContain("Expected ')'");
    expect((await watch(spectator, "shade", 8)).cells).toBe(1);
    await allSee(everyone, async (player) => (await player.scene()).root, root);

    server.save(SHADE, SPINNING_SHADE);
    // All that is left to say is that this shade spoils a solution.
    for (const { problems } of everyone) {
      await expect(problems.locator("li")).toHaveText([/the solution of crossing is broken/]);
    }
  });

  await test.step("the room outlives the server, and so does an edit made meanwhile", async () => {
    await expect(host.connection).toHaveText("Saved");
    await server.stop();
    for (const { connection } of everyone) await expect(connection).toHaveText("Offline");
    const spark = await friend.place("spark", 0.15, 0.62);
    await expect(friend.connection).toHaveText("Offline, 1 unsaved");

    await server.start();
    await expect(friend.connection).toHaveText("Saved");
    const expected = { ...design, runes: { ...design.runes, [spark]: expect.anything() } };
    await allSee(everyone, (player) => player.design(), expected);
    for (const player of everyone) player.excuse(/^WebSocket connection to .* failed/);

    await host.page.goto(server.url);
    await host.page.getByRole("region", { name: "Your rooms" }).getByRole("link").click();
    await expect.poll(host.scene).toBeDefined();
    expect(await host.design()).toEqual(expected);
  });
});
