import { allSee, expect, test } from "./support";
import { GLADE_FILE, hostGlade } from "./support/glade";

const level = (runes: string) => `name = "Glade"
goal = "Get home."
limit = 30
map = """
# # # # # # # #
 # @ . . . X # #
# # # ~ # # # #
 # # # # # # # #
"""
[runes]
${runes}
`;
const WALK = `on = { kind = "spark", at = [0, 0] }
go = { kind = "move", in = "on", at = [240, 0] }`;
/** Two draws of one in a thousand turn the wisp towards the pit. */
const STUMBLE = `${WALK}
a = { kind = "chance", odds = [1, 1000], at = [0, 144] }
b = { kind = "chance", odds = [1, 1000], at = [0, 288] }
slip = { kind = "and", a = "a", b = "b", at = [160, 208] }
turn = { kind = "right", in = "slip", at = [320, 208] }`;

const verdict = ({ page }) => page.getByRole("region", { name: "Verdict" });
const note = ({ page }) => page.getByRole("status", { name: "Failing run" });
const isLit = (to) => async (player) => (await player.threads()).find((it) => it.to === to).lit;

test("a risky design is shown failing, mended, and earns the gold star", async ({
  server,
  newPlayer,
}) => {
  const host = await hostGlade(server, newPlayer, level(STUMBLE));
  const spectator = await newPlayer();
  await spectator.join((await host.links()).watch);
  const everyone = [host, spectator];

  await test.step("everyone sees the odds, and where the wisp is lost", async () => {
    for (const player of everyone) {
      await expect(verdict(player)).toContainText(/Risky.*Fails 1 run in [\d,]{7,}/);
      await expect(verdict(player)).toContainText(">99.9% won");
      await expect(verdict(player)).toContainText("gold within 30 steps");
    }
    const redness = async () => {
      const { page } = await host.cell([3, 2]);
      const width = (await host.cell([4, 2])).page.x - page.x;
      const [red, green] = await host.pixel("Map", { x: page.x + 0.4 * width, y: page.y });
      return red - green;
    };
    await expect.poll(redness).toBeGreaterThan(80);
    await host.button("Show where the wisp is lost").click();
    await expect.poll(redness).toBeLessThan(40);
  });

  await test.step("a spectator watches the failing run alone", async () => {
    await spectator.button("Show me").click();
    await expect(spectator.ending).toContainText("Lost after 2 steps");
    await expect(note(spectator)).toContainText("for you alone");
    expect(await isLit("turn")(spectator)).toBe(true);
    expect(await host.scene()).toMatchObject({ step: 0, ending: null });
    await spectator.page.getByRole("slider", { name: "Step" }).fill("1");
    expect([await spectator.step(), await isLit("turn")(spectator)]).toEqual([1, false]);
    await spectator.button("Done").click();
    expect(await spectator.scene()).toEqual(await host.scene());
    await expect(spectator.button("Show the room the failing run")).toHaveCount(0);
  });

  await test.step("an editor shows it to the room", async () => {
    await host.button("Show the room the failing run").click();
    for (const player of everyone) await expect(player.ending).toContainText("Lost after 2 steps");
    await expect(note(spectator)).toContainText("for everyone");
    await allSee(everyone, isLit("turn"), true);
    await host.button("Start over").click();
    await expect(note(spectator)).toHaveCount(0);
  });

  await test.step("the fix ends the showing, and earns the star", async () => {
    await spectator.button("Show me").click();
    await expect(note(spectator)).toBeVisible();
    await host.select("turn");
    await host.page.keyboard.press("Delete");
    await expect(host.page.locator(".gold-star")).toBeVisible();
    for (const player of everyone) {
      await expect(verdict(player)).toContainText(/Gold star.*Always wins, in 4 steps/);
      await expect(verdict(player)).toHaveAttribute("aria-busy", "false");
    }
    await expect(note(spectator)).toHaveCount(0);
    await expect(host.page.locator(".gold-star")).toHaveCount(0);
  });

  await test.step("a save to the level is proved too", async () => {
    server.save(GLADE_FILE, level(STUMBLE).replace(". X", "# X"));
    await expect(verdict(host)).toContainText("every run goes on for ever");
    await host.button("Show me").click();
    await expect(note(host)).toContainText(/All is as it was after step \d, and the run can never/);
  });

  await test.step("a solution that a save breaks is named", async () => {
    const file = "world/levels/first-light.toml";
    server.save(file, server.read(file).replace("*", "~"));
    await expect(host.problems.locator("summary")).toContainText("first-light is broken");
  });
});

test("a long proof tells its progress under the stale verdict, and a sandbox has none", async ({
  server,
  newPlayer,
}) => {
  const host = await hostGlade(server, newPlayer, level(WALK));
  await expect(verdict(host)).toContainText("Gold star");
  const crowd = [2, 3, 4, 5, 6].map((column) => `{ kind = "shade", at = [${column}, 2] }`);
  const row = ". . . . . . . . .\n";
  server.save(GLADE_FILE, `map = """\n@ # X\n${row.repeat(5)}"""\nplace = [${crowd}]`);
  await expect(verdict(host)).toContainText(/Stale · proving [\d,]+ states.*Gold star/);
  await expect(host.button("Play")).toBeEnabled();

  server.save(GLADE_FILE, `murphy = false\n${level(WALK)}`);
  await expect(verdict(host)).toContainText(/Sampled, not proved.*sampled runs/);
  server.save(GLADE_FILE, `sandbox = true\n${level(WALK).replace("limit = 30", "")}`);
  await expect(verdict(host)).toHaveCount(0);
});
