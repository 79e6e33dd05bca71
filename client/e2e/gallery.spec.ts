import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./support";
import type { Player } from "./support/player";

const NAME = "The <b>long</b> hall";

async function expectAccessible({ page }: Player, within = "html") {
  const { violations } = await new AxeBuilder({ page }).include(within).analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}

async function type({ page }: Player, label: string, text: string) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

async function setDetail(player: Player, label: string, text: string) {
  const details = player.page.locator('.maker-tools [data-action="levelDetails"]');
  await details.click();
  await type(player, label, text);
  await details.click();
}

/** Ties each rune to the next. */
async function weave(player: Player, kinds: string[]) {
  const ids = [];
  for (const kind of kinds) ids.push(await player.place(kind, 0.2 + 0.3 * ids.length, 0.3));
  for (const [index, to] of ids.slice(1).entries()) await player.tie(ids[index], to);
}

const places = ({ page }: Player, board: string) =>
  page.getByRole("region", { name: board }).getByRole("listitem");

test("a level goes from the editor to another player's place on its boards", async ({
  server,
  newPlayer,
}) => {
  await server.start();
  const [ash, bo] = [await newPlayer(), await newPlayer()];

  await test.step("a level can be published once it is won", async () => {
    await ash.makeRoom(server.url, "first-light");
    await ash.page.keyboard.press("Shift+A");
    await ash.button("Publish this level").click();
    await expect(ash.page.getByText("First show that the level can be won")).toBeVisible();
    await expect(ash.button("Publish to the gallery")).toBeDisabled();
    await type(ash, "Your name", "Ash");
    await ash.button("Close").last().click();

    await weave(ash, ["spark", "toggle", "move"]);
    await ash.button("Publish this level").click();
    await expect(ash.page.getByText("Your design earns gold")).toBeVisible();
    await expect(ash.button("Publish to the gallery")).toBeDisabled();
    await type(ash, "Name of the level", NAME);
    await expect(ash.button("Publish to the gallery")).toBeEnabled();
    await expectAccessible(ash, "dialog");
    await ash.button("Publish to the gallery").click();
    await ash.page.getByRole("link", { name: "See it in the gallery" }).click();
    await expect(ash.page.getByRole("heading", { level: 1 })).toHaveText(NAME);
    await expect(places(ash, "Fewest steps")).toHaveText(["1Ash12"]);
  });

  await test.step("another player finds it, and plays it on an empty loom", async () => {
    await bo.page.goto(`${server.url}gallery`);
    await type(bo, "Search the gallery", "short");
    await expect(bo.page.getByText("No level has those words")).toBeVisible();
    await type(bo, "Search the gallery", "LONG ash");
    const picture = bo.page.getByRole("link", { name: NAME }).locator("canvas");
    const isDrawn = (canvas) => canvas.getContext("2d").getImageData(280, 150, 1, 1).data[3] > 0;
    await expect.poll(() => picture.evaluate(isDrawn)).toBe(true);
    await expectAccessible(bo);
    await bo.leadsOn(() => bo.button(`Play ${NAME}`).click());
    expect(await bo.runes()).toEqual([]);
    await expect(bo.button("Paint tiles")).toBeHidden();
  });

  await test.step("a better design takes the lead", async () => {
    await weave(bo, ["spark", "move"]);
    await bo.button("Enter the leader boards").click();
    await type(bo, "Your name", "Bo");
    await bo.button("Enter this design").click();
    await expect(places(bo, "Fewest steps")).toHaveText(["1Bo6", "2Ash12"]);
    await expect(places(bo, "Fewest runes")).toHaveText(["1Bo2", "2Ash3"]);
    await expect(places(bo, "Slowest win")).toHaveText(["1Ash12", "2Bo6"]);
    await expectAccessible(bo, "dialog");
    await ash.page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    await expect(places(ash, "Fewest steps")).toHaveText(["1Bo6", "2Ash12"]);
    await expectAccessible(ash);
  });

  await test.step("its author replaces it on a lucky win, and withdraws it", async () => {
    await ash.leadsOn(() => ash.button(`Edit ${NAME}`).click());
    await setDetail(ash, "Step limit", "5");
    expect(await ash.runes()).toHaveLength(3);
    await ash.page.keyboard.press("r");
    for (let step = 0; step < 12; step++) await ash.page.keyboard.press(".");
    await expect(ash.ending).toBeVisible();
    await ash.page.keyboard.press("Shift+U");
    await ash.button("Replace the level").click();
    await ash.page.getByRole("link", { name: "See it in the gallery" }).click();
    await expect(places(ash, "Slowest win")).toHaveText(["1Ash12", "2Bo6"]);
    await expect(places(ash, "Fewest steps")).toHaveCount(0);
    await ash.button("Withdraw this level").click();
    await ash.button("Withdraw").click();
    await expect(ash.page.getByText("Nothing is published here yet")).toBeVisible();
    await bo.page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    await expect(bo.page.getByText("This level has left the gallery")).toBeVisible();
    await ash.leadsOn(() => ash.button("Make a level").click());
    await expect(ash.button("Fill a region")).toBeVisible();
    for (const player of [ash, bo]) player.excuse(/status of 404/);
  });
});
