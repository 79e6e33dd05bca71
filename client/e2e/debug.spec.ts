import { allSee, expect, test } from "./support";
import { hostGlade } from "./support/glade";

/** The wisp paces its lane for ever. `count` lights in step 5,000, and `late` with it. */
const PACING = `name = "Glade"
map = """
# # # # # # # #
 # @ . . . . # #
# # # # # # # #
 # . . . . . X #
"""
[runes]
wall = { kind = "eye", at = [0, 0] }
free = { kind = "not", in = "wall", at = [144, 0] }
go = { kind = "move", in = "free", at = [288, 0] }
turn = { kind = "right", in = "wall", at = [288, 144] }
far = { kind = "eye", for = "gem", range = 8, at = [0, 144] }
on = { kind = "spark", at = [0, 288] }
count = { kind = "counter", up = "on", to = 4999, at = [144, 288] }
late = { kind = "left", in = "count", at = [288, 288] }
`;
/** One run in four wins, in two steps. The others turn into a pit. */
const TOSS = `name = "Glade"
map = """
@ . X
 ~ ~ ~
"""
[runes]
on = { kind = "spark", at = [0, 0] }
go = { kind = "move", in = "on", at = [240, 0] }
toss = { kind = "chance", at = [0, 144] }
turn = { kind = "right", in = "toss", at = [240, 144] }
`;

const stepOf = (player) => player.step();
const wispOf = async (player) => (await player.actors("wisp"))[0].at;
const part = ({ page }, name) => page.locator(`[data-part="${name}"]`);

async function press({ page }, key, times = 1) {
  for (let time = 0; time < times; time++) await page.keyboard.press(key);
}

/** No press waits for the room's answer to the one before. */
async function speedUp(player) {
  await press(player, "]", 10);
  await expect.poll(async () => (await player.run()).speed).toBe(10_000);
}

/** The point of the timeline at a share of its length. */
async function along(player, share) {
  const { x, y, width, height } = await part(player, "timeline").boundingBox();
  return { x: x + 8 + (width - 16) * share, y: y + height / 2 };
}

test("a run is stepped both ways, charted, stopped by a breakpoint and scrubbed", async ({
  server,
  newPlayer,
}) => {
  const host = await hostGlade(server, newPlayer, PACING);
  const phone = await newPlayer({ viewport: { width: 390, height: 844 }, hasTouch: true });
  await phone.join((await host.links()).watch);
  const everyone = [host, phone];
  const readings = part(host, "diagram").locator(".reading span");

  await test.step("an eye marks the cells that it sees, up to the wall", async () => {
    const colours = () => Promise.all([3, 5, 7].map((column) => host.cellColour([column, 1])));
    const before = await colours();
    await host.select("far");
    const changed = async () => (await colours()).map((it, at) => `${it}` !== `${before[at]}`);
    await expect.poll(changed).toEqual([true, true, false]);
    await press(host, "Escape");
    await host.page.mouse.move(0, 0);
    await expect.poll(colours).toEqual(before);
  });

  await test.step("the room steps back, and the wisp leaves a trail", async () => {
    const isGolden = async () => (await host.cellColour([1, 1]))[0] > 120;
    await press(host, ".", 4);
    await allSee(everyone, wispOf, [5, 1]);
    await expect.poll(isGolden).toBe(true);
    await press(host, "Shift+W");
    await expect.poll(isGolden).toBe(false);
    await press(host, ",");
    await allSee(everyone, wispOf, [4, 1]);
  });

  await test.step("a cell is named under the mouse, and after a tap", async () => {
    const [lane, exit] = [(await host.cell([4, 1])).page, (await phone.cell([6, 3])).page];
    await host.page.mouse.move(lane.x, lane.y);
    await expect(part(host, "cell-name")).toHaveText("Wisp 1 · Floor[4, 1]");
    await phone.page.touchscreen.tap(exit.x, exit.y);
    await expect(part(phone, "cell-name")).toHaveText("Exit (ward)[6, 3]");
  });

  await test.step("the diagram reads ports and memory, and a click in it goes there", async () => {
    await host.select("wall");
    await host.page.keyboard.down("Shift");
    await host.select("count");
    await host.page.keyboard.up("Shift");
    const covered = (await host.rune("late")).page.y;
    await press(host, "j");
    await expect(readings).toHaveText(["dark", "dark", "3"]);
    await expect.poll(async () => (await host.rune("late")).page.y).toBeLessThan(covered);
    await part(host, "diagram")
      .locator(".plot")
      .click({ position: { x: 30, y: 40 } });
    await expect(readings).toHaveText(["dark", "dark", "1"]);
    await allSee(everyone, stepOf, 1);
  });

  await test.step("a breakpoint on an action stops the fastest run on its very step", async () => {
    await host.select("late");
    await press(host, "k");
    await speedUp(host);
    await press(host, "Space");
    for (const { page } of everyone) {
      const note = page.getByRole("status", { name: "Breakpoint" });
      await expect(note).toContainText("lit in step 5,000");
    }
    await expect(readings).toContainText(["lit", "4999"]);
  });

  await test.step("a spectator looks back alone, at what an editor then shows the room", async () => {
    const { x, y } = await along(phone, 0.25);
    await phone.page.touchscreen.tap(x, y);
    await expect(phone.page.getByRole("status", { name: "Looking back" })).toBeVisible();
    await expect.poll(() => phone.step()).toBeLessThan(2_000);
    const past = await phone.scene();
    expect(await host.step()).toBe(5_000);
    await host.drag(await along(host, 1), await along(host, 0.6));
    await expect.poll(() => host.step()).toBeLessThan(3_500);
    await part(host, "timeline").fill(String(past.step));
    await expect.poll(host.scene).toEqual(past);
    await part(host, "timeline").fill("4000");
    await expect.poll(() => host.step()).toBe(4_000);
    expect(await phone.scene()).toEqual(past);
    await phone.button("Back to live").tap();
    await allSee(everyone, stepOf, 4_000);
  });
});

test("runs repeat with a tally, and a loss is replayed from its seed", async ({
  server,
  newPlayer,
}) => {
  const host = await hostGlade(server, newPlayer, TOSS);
  const seedOf = async () => (await host.run()).seed;
  await speedUp(host);
  await host.button("Repeat with fresh seeds").click();
  await expect(part(host, "tally")).toContainText(/[\d,]{3,} runs [\d,]+ won [\d.]+% [\d,]+ lost/);
  await host.button("Pause").click();
  await expect(host.button("Play")).toBeVisible();
  const seed = (await host.run()).tally.failed_seed;
  await host.button("Replay a failure").click();
  await expect.poll(host.run).toMatchObject({ seed, repeating: false });
  await expect.poll(() => host.step()).toBe(0);
  await press(host, "Space");
  await expect(host.ending).toContainText(/Lost after [12] steps?.*pit/);

  await press(host, "r");
  await expect(host.ending).toHaveCount(0);
  expect(await seedOf()).toBe(seed);
  await press(host, "Shift+R");
  await expect.poll(seedOf).not.toBe(seed);
  await host.page.getByLabel("Seed", { exact: true }).fill("42");
  await press(host, "Enter");
  await expect.poll(seedOf).toBe(42);
});
