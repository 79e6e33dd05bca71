import { expect, test } from "./support";
import { Onlooker } from "./support/onlooker";
import type { Player } from "./support/player";

/** It is won in three steps. Both long threads lie level: the upper is lit, and the lower dark. */
const LANE = `name = "Lane"
map = """
# # # # # #
 @ . . X #
# # # # # #
"""

[runes]
on = { kind = "spark", at = [0, 0] }
go = { kind = "move", in = "on", at = [352, 0] }
off = { kind = "eye", look = "here", for = "gem", at = [0, 160] }
turn = { kind = "left", in = "off", at = [352, 160] }
tally = { kind = "counter", to = 9, up = "on", at = [352, -160] }
`;
const MOST_SCRIPT_BYTES = 200_000;
/** Greys above which a pixel is part of a dark thread, and of something that shines. */
const [FAINT, BRIGHT] = [75, 170];

async function enterLane(server, newPlayer, options?) {
  await server.init({ "world/levels/lane.toml": LANE }).start();
  const player: Player = await newPlayer({ reducedMotion: "no-preference", ...options });
  const onlooker = await Onlooker.of(player);
  const scripts = [];
  player.page.on("requestfinished", (request) => {
    if (request.resourceType() === "script") scripts.push(request.sizes());
  });
  await player.makeRoom(server.url, "lane");
  await expect(player.page.getByRole("region", { name: "Verdict" })).toContainText("Always wins");
  await onlooker.stopClock();

  const step = async (milliseconds: number) => {
    const before = await player.step();
    await player.page.keyboard.press(".");
    await expect.poll(player.step).toBe(before + 1);
    await onlooker.wait(milliseconds);
  };
  /** Whether the wisp's brow is so far along the lane, in cells. */
  const isWispAt = async (column: number) => {
    const [from, to] = [(await player.cell([0, 1])).page, (await player.cell([1, 1])).page];
    const width = to.x - from.x;
    const box = { x: from.x + column * width, y: from.y - width / 5, width: 1, height: 1 };
    return (await onlooker.greys("Map", box))[0] > BRIGHT;
  };
  // Pictures come in their own time.
  await expect
    .poll(async () => {
      await onlooker.wait(100);
      return [await isWispAt(0), await onlooker.redrawn()];
    })
    .toEqual([true, 0]);
  return { player, onlooker, scripts, step, isWispAt };
}

test("the page is light, sharp, and draws only what has changed", async ({ server, newPlayer }) => {
  const lane = await enterLane(server, newPlayer, { deviceScaleFactor: 2 });
  const { player, onlooker, scripts, step } = lane;
  const { page } = player;
  const sizes = await Promise.all(scripts);
  const bytes = sizes.reduce((sum, { responseBodySize }) => sum + responseBodySize, 0);
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThan(MOST_SCRIPT_BYTES);

  const densities = await page
    .locator(".surface canvas:not([hidden])")
    .evaluateAll((layers) => layers.map((it) => it.width / it.getBoundingClientRect().width));
  expect(new Set(densities)).toEqual(new Set([2]));

  await onlooker.wait(4000);
  expect(await onlooker.redrawn(), "while idle").toBe(0);

  const [lit, dark] = [(await player.rune("go")).page, (await player.rune("turn")).page];
  await step(400);
  expect(await onlooker.redrawn(lit), "a step redraws a stone's light").toBe(1);
  await step(400);
  expect(await onlooker.redrawn(dark), "but neither the stone nor the forest").toBe(0);
  await onlooker.wait(4000);
  expect(await onlooker.redrawn(), "while paused").toBe(0);

  const bare = await player.spot("Loom", 0.1, 0.8);
  await page.mouse.move(bare.x, bare.y);
  await page.mouse.down({ button: "middle" });
  await page.mouse.move(bare.x + 80, bare.y);
  await page.mouse.up({ button: "middle" });
  await onlooker.wait(50);
  expect((await player.rune("go")).page.x).toBeCloseTo(lit.x + 80);
  const [moved] = await onlooker.greys("Loom", {
    ...(await player.rune("on")).outputs.out,
    width: 1,
    height: 1,
  });
  expect(moved).toBeGreaterThan(BRIGHT);
  expect(await onlooker.redrawn(), "a short pan only moves the pictures").toBe(0);
});

test("a run is seen without colour, and heard unless muted", async ({ server, newPlayer }) => {
  const { player, onlooker, step, isWispAt } = await enterLane(server, newPlayer);
  const { page } = player;
  await step(176);
  expect([await isWispAt(0.5), await isWispAt(1.1)], "half way").toEqual([true, false]);
  await onlooker.wait(400);
  expect([await isWispAt(0.5), await isWispAt(1.1)], "there").toEqual([false, true]);

  const shapeOf = async (source: string) => {
    const { x, y } = (await player.rune(source)).outputs.out;
    const along = await onlooker.greys("Loom", { x: x + 190, y, width: 52, height: 1 });
    const across = await onlooker.greys("Loom", { x: x + 200, y: y - 8, width: 13, height: 16 });
    const thickness = across.filter((grey) => grey > FAINT).length / 13;
    return {
      isWhole: along.every((grey) => grey > FAINT),
      isThick: thickness > 3,
      isSeen: thickness > 0,
    };
  };
  expect(await shapeOf("on")).toEqual({ isWhole: true, isThick: true, isSeen: true });
  expect(await shapeOf("off")).toEqual({ isWhole: false, isThick: false, isSeen: true });

  const tally = (await player.rune("tally")).page;
  const held = () =>
    onlooker.greys("Loom", { x: tally.x - 20, y: tally.y - 52, width: 40, height: 12 });
  const before = await held();
  await step(400);
  expect(await held(), "the count above a counter").not.toEqual(before);

  const isSealed = async () => {
    const [red, green] = await player.pixel("Loom", { x: tally.x - 35, y: tally.y + 27 });
    return red > 2 * green;
  };
  expect(await isSealed()).toBe(false);
  await player.select("tally");
  await page.keyboard.press("k");
  await expect.poll(() => onlooker.wait(20).then(isSealed), "a breakpoint's seal").toBe(true);

  const { x, y } = (await player.cell([2, 1])).page;
  const sparks = async () => {
    const greys = await onlooker.greys("Map", { x, y: y - 170, width: 160, height: 100 });
    return greys.filter((grey) => grey > BRIGHT).length;
  };
  const [calm, silence] = [await sparks(), await onlooker.notes()];
  await step(800);
  await expect(player.ending).toContainText("Won in 3 steps");
  expect(await sparks(), "fireflies").toBeGreaterThan(calm + 50);
  const heard = await onlooker.notes();
  expect(heard).toBeGreaterThan(silence);
  await onlooker.wait(3000);
  expect(await sparks()).toBe(calm);

  await player.button("Mute").click();
  await page.keyboard.press("r");
  await expect.poll(player.step).toBe(0);
  for (let steps = 0; steps < 3; steps++) await step(20);
  await expect(player.ending).toContainText("Won");
  expect(await onlooker.notes()).toBe(heard);
});

test("with reduced motion nothing glides, and the divider is dragged", async ({
  server,
  newPlayer,
}) => {
  const lane = await enterLane(server, newPlayer, { reducedMotion: "reduce" });
  const { player, onlooker, step, isWispAt } = lane;
  const { page } = player;
  await step(40);
  expect([await isWispAt(0), await isWispAt(1)]).toEqual([false, true]);
  await step(40);
  await step(400);
  await expect(player.ending).toHaveCSS("animation-duration", "0s");
  await onlooker.redrawn();
  await onlooker.wait(800);
  expect(await onlooker.redrawn(), "an ending is a still picture").toBe(0);

  await page.clock.resume();
  const divider = page.getByRole("separator", { name: /Divider/ });
  const loomWidth = async () =>
    Math.round((await page.getByRole("application", { name: "Loom" }).boundingBox()).width);
  const [usual, { x, y, height }] = [await loomWidth(), await divider.boundingBox()];
  await player.drag({ x, y: y + height / 2 }, { x: x - 150, y: y + height / 2 });
  await expect.poll(loomWidth).toBe(usual - 150);
  await player.leadsOn(() => page.reload());
  await expect.poll(loomWidth).toBe(usual - 150);
  await divider.press("Enter");
  await expect.poll(loomWidth).toBe(usual);
});
