import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./support";
import type { Player } from "./support/player";

const OPENED = ".floating, .popover, dialog";

/** Axe takes a second a look, so it looks at no more than what has changed. */
async function expectNothingSerious({ page }: Player, what: string, within = "html") {
  const { violations } = await new AxeBuilder({ page }).include(within).analyze();
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  expect.soft(serious, what).toEqual([]);
}

test("axe finds nothing serious on any page or panel", async ({ server, newPlayer }) => {
  await server.start();
  const ash = await newPlayer();
  await ash.page.goto(server.url);
  await expect(ash.button("Make a room")).toBeVisible();
  await expectNothingSerious(ash, "the lobby");

  await ash.makeRoom(server.url, "crossing");
  const [spark, move] = [await ash.place("spark", 0.3, 0.3), await ash.place("move", 0.7, 0.3)];
  await ash.tie(spark, move);
  await ash.select(await ash.place("eye", 0.3, 0.6));
  await ash.page.keyboard.press("j");
  await ash.page.keyboard.press(".");
  await expect(ash.page.getByRole("region", { name: "Verdict" })).toContainText("%");
  await expectNothingSerious(ash, "a room");

  for (const key of ["Enter", "q", "n", "l", "?", "c", "ControlOrMeta+e", "ControlOrMeta+s"]) {
    await ash.page.keyboard.press(key);
    await expect(ash.page.locator(OPENED), key).toBeVisible();
    await expectNothingSerious(ash, `what ${key} opens`, OPENED);
    await ash.page.keyboard.press("Escape");
    await expect(ash.page.locator(OPENED), key).toBeHidden();
  }

  const phone = await newPlayer({ viewport: { width: 390, height: 844 } });
  await phone.join((await ash.links()).watch);
  await expectNothingSerious(phone, "a spectator's phone");
});
