import { readFile } from "node:fs/promises";
import AxeBuilder from "@axe-core/playwright";
import { allSee, expect, test } from "./support";
import type { Player } from "./support/player";

const tileAt = (cell) => async (player: Player) => (await player.cell(cell)).tile;
const verdict = ({ page }: Player) =>
  page.getByRole("region", { name: "Verdict" }).getByRole("heading");

async function click(player: Player, cell) {
  const { x, y } = (await player.cell(cell)).page;
  await player.page.mouse.click(x, y);
}

async function type({ page }: Player, label: string, text: string) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

async function importFile(player: Player, text: string) {
  const chooser = player.page.waitForEvent("filechooser");
  await player.button("Import a level's file").click();
  await (await chooser).setFiles({
    name: "a.toml",
    mimeType: "text/plain",
    buffer: Buffer.from(text),
  });
}

test("friends make a level, Murphy follows it, and its file joins the world", async ({
  server,
  newPlayer,
}) => {
  await server.init().start();
  const [ash, bo] = [await newPlayer(), await newPlayer()];
  await ash.makeRoom(server.url, "first-light");
  await ash.page.keyboard.press("Shift+A");
  await expect(ash.button("Fill a region")).toBeVisible();
  await bo.join(ash.page.url());
  await ash.tie(await ash.place("spark", 0.3, 0.3), await ash.place("move", 0.7, 0.3));
  await expect(verdict(bo)).toHaveText("Gold star");

  await test.step("paint, fill and undo", async () => {
    await ash.button("Paint tiles").click();
    await ash.drag((await ash.cell([1, 2])).page, (await ash.cell([9, 2])).page);
    await ash.button("Fill a region").click();
    await click(ash, [5, 1]);
    await allSee([ash, bo], tileAt([9, 1]), "wall");
    expect(await tileAt([5, 3])(bo)).toBe("floor");
    await ash.page.keyboard.press("Control+z");
    await allSee([ash, bo], tileAt([9, 1]), "floor");
  });

  await test.step("a second start for the wisp is a risk, until it is moved", async () => {
    await ash.button("Select a piece").click();
    await click(ash, [2, 3]);
    await ash.button("Other cells").click();
    await click(ash, [3, 1]);
    await expect(verdict(bo)).toHaveText("Risky");
    await ash.button("Other cells").click();
    await ash.drag((await ash.cell([3, 1])).page, (await ash.cell([4, 3])).page);
    await expect(verdict(bo)).toHaveText("Gold star");
  });

  await test.step("a creature on a start is told of", async () => {
    await ash.button("Place pieces").click();
    await ash.button("Shade").click();
    await click(ash, [4, 3]);
    await expect(bo.page.getByText("could start at [4, 3], on wisp 1")).toBeVisible();
    await ash.page.keyboard.press("Control+z");
  });

  await test.step("details", async () => {
    await ash.page.keyboard.press("Shift+D");
    await type(ash, "Name", "Two Starts");
    await type(ash, "Columns", "8");
    await expect(ash.page.getByText("Off the map at this size: Exit.")).toBeVisible();
    await type(ash, "Columns", "10");
    await type(ash, "Step limit", "5");
    await expect(verdict(bo)).toHaveText("Certain, but no gold");
    await type(ash, "Rune cap", "1");
    await expect(verdict(bo)).toHaveText("Against the level's rules");
    await expect(bo.page).toHaveTitle(/^Two Starts/);
    const axe = new AxeBuilder({ page: ash.page }).include(".maker-cards").include(".map-pane");
    expect((await axe.analyze()).violations).toEqual([]);
  });

  await test.step("import is one edit, and a bad file is none", async () => {
    await importFile(ash, "map = '@ . X'\nlimt = 3");
    await expect(ash.page.getByRole("alert").getByText("a.toml:2:1")).toBeVisible();
    await importFile(ash, "name = 'Short'\nmap = '@ . X'");
    await allSee([ash, bo], tileAt([2, 0]), "exit");
    await ash.page.keyboard.press("Control+z");
    await expect(bo.page).toHaveTitle(/^Two Starts/);
  });

  const download = ash.page.waitForEvent("download");
  await ash.button("Export this level as TOML").click();
  const file = await download;
  const text = await readFile(await file.path(), "utf8");
  expect(text).toContain("at = [[2, 3], [4, 3]]");
  server.save(`world/levels/${file.suggestedFilename()}`, text);
  await bo.button("Levels").click();
  await bo.page.locator(".level-list").getByRole("button", { name: "Two Starts" }).click();
  await allSee([ash, bo], async (player) => (await player.scene()).level, "two-starts");
  expect(await tileAt([5, 2])(bo)).toBe("wall");
});
