import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { allSee, expect, test } from "./support";
import type { Player } from "./support/player";
import { BINARY } from "./support/server";

const WALKER = `[runes]
on   = { kind = "spark", label = "Always", at = [0, 0] }
go   = { kind = "move", in = "on", at = [192, 0] }
coin = { kind = "chance", odds = [1, 3], muted = true, at = [0, 128] }

[[note]]
at = [96, -160]
text = "Straight on"
`;

const kinds = async (player: Player) => (await player.runes()).map(({ kind }) => kind).sort();
const tabs = (player: Player) =>
  player.page.getByRole("navigation", { name: "Designs" }).getByRole("button").allInnerTexts();
const press = (player: Player, keys: string) =>
  player.page.keyboard.press(keys.replace("Mod", "ControlOrMeta"));

/** All but ids and places. */
async function shape(player: Player) {
  const runes = await player.runes();
  const kindOf = (id) => runes.find((rune) => rune.id === id).kind;
  return [
    ...runes.map(({ kind, settings, muted, label }) =>
      JSON.stringify([kind, settings, !!muted, label]),
    ),
    ...(await player.threads()).map(({ from, to }) => `${kindOf(from)} ${kindOf(to)}`),
  ].sort();
}

async function importFile(player: Player, name: string, text: string) {
  const asked = player.page.waitForEvent("filechooser");
  // The browser is told to hold back its file dialog only after `waitForEvent` has returned.
  await player.scene();
  await press(player, "Mod+o");
  await (await asked).setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

test("runes go by the clipboard through a chat to another room, and into the toolbox", async ({
  server,
  newPlayer,
}) => {
  await server.start();
  const ash = await newPlayer();
  await ash.makeRoom(server.url, "first-light");
  expect(await ash.page.evaluate(() => navigator.clipboard)).toBeUndefined();
  await ash.tie(await ash.place("spark", 0.3, 0.3), await ash.place("move", 0.6, 0.3));
  const made = await shape(ash);
  for (const keys of ["Mod+a", "Mod+x"]) await press(ash, keys);
  expect(await ash.runes()).toEqual([]);

  // A bare field stands in for a chat program.
  const { page: chat } = await ash.newTab();
  await chat.setContent("<textarea></textarea>");
  const message = chat.getByRole("textbox");
  await message.press("ControlOrMeta+v");
  const code = await message.inputValue();
  expect(code).toMatch(/^RLoom1\w{20,90}$/);
  const receive = async (text: string) => {
    await message.fill(text);
    for (const key of ["a", "c"]) await message.press(`ControlOrMeta+${key}`);
    await ash.page.bringToFront();
    await press(ash, "Mod+v");
  };
  await ash.makeRoom(server.url, "the-bend");
  await receive(code.slice(0, -2));
  await expect(ash.page.getByText("That share code is cut short")).toBeVisible();
  await receive(`Try this:\n> ${code.replace(/.{20}/g, "$&\n> ")} and tell me`);
  expect(await shape(ash)).toEqual(made);

  await press(ash, "Shift+K");
  await ash.page.keyboard.type("Walker\n");
  await press(ash, "Mod+z");
  await expect(ash.connection).toHaveText("Saved");
  await ash.leadsOn(() => ash.page.reload());
  expect(await ash.runes()).toEqual([]);
  await ash.button("Toolbox").click();
  const { x, y } = await ash.button("Walker 2 runes").boundingBox();
  await ash.drag({ x: x + 30, y: y + 20 }, await ash.spot("Loom", 0.5, 0.4));
  expect(await shape(ash)).toEqual(made);
  for (const _ of [1, 2]) await ash.button("Walker 2 runes").click();
  expect(new Set((await ash.runes()).map(({ at }) => `${at}`)).size).toBe(6);
  await press(ash, "/");
  await expect(ash.page.getByLabel("Find a rune")).toBeFocused();
});

test("a design comes as a file, and leaves as a file and as a link to a new room", async ({
  server,
  newPlayer,
}) => {
  await server.start();
  const [ash, birch] = [await newPlayer(), await newPlayer()];
  await ash.makeRoom(server.url, "first-light");
  const panel = ash.page.getByRole("region", { name: "Share" });
  await importFile(ash, "slip.toml", WALKER.replace("spark", "sprak"));
  await expect(panel.getByRole("alert")).toContainText(/slip\.toml:2.*did you mean `?spark/s);
  await importFile(ash, "walker.toml", WALKER);
  await expect.poll(() => tabs(ash)).toEqual(["Design 1", "walker"]);

  await ash.button("Share").click();
  const saved = ash.page.waitForEvent("download");
  await ash.button("Export TOML").click();
  const file = readFileSync(await (await saved).path(), "utf8");
  for (const line of WALKER.split("\n")) expect(file).toContain(line);

  const field = panel.getByLabel("Design link");
  const before = await field.inputValue();
  await birch.join(ash.page.url());
  await birch.place("left", 0.7, 0.7);
  await expect(field).not.toHaveValue(before);
  const link = await field.inputValue();
  const [room, token] = new URL(ash.page.url()).hash.slice(1).split(".");
  for (const secret of [room, token]) expect(link).not.toContain(secret);
  const proof = execFileSync(BINARY, ["prove", "first-light", link, "--json"], { stdio: "pipe" });
  expect(JSON.parse(String(proof)).verdict).toBe("certain");

  await birch.join(link);
  expect(birch.page.url()).not.toContain(room);
  expect([await shape(birch), await tabs(birch)]).toEqual([await shape(ash), ["Design 1"]]);
  await birch.page.setViewportSize({ width: 390, height: 780 });
  await press(birch, "Mod+e");
  await press(birch, "Enter");
  await birch.page.getByLabel("Lay a friend's code").click();
  await press(birch, "Mod+v");
  expect(await birch.runes()).toHaveLength(8);
  await birch.page.goto(link.slice(0, -5));
  await expect(birch.page.getByText("cut short")).toBeVisible();
});

test("a level's designs are tabs that the room turns together", async ({ server, newPlayer }) => {
  await server.start();
  const both = [await newPlayer(), await newPlayer()];
  const [ash, birch] = both;
  await ash.makeRoom(server.url, "first-light");
  await birch.join(ash.page.url());
  await ash.place("spark", 0.3, 0.3);
  await ash.button("This design").click();
  await ash.page.locator("[data-action=duplicateDesign]").click();
  await ash.button("Design 1 copy").dblclick();
  await ash.page.keyboard.type("Bold\n");
  await allSee(both, tabs, ["Design 1", "Bold"]);
  await ash.place("move", 0.8, 0.3);
  await allSee(both, kinds, ["move", "spark"]);

  await press(birch, "PageUp");
  await allSee(both, kinds, ["spark"]);
  await expect(ash.page.getByText("The room has turned to “Design 1”")).toBeVisible();
  await press(ash, "Mod+z");
  await allSee(both, kinds, []);
  await birch.button("Bold").click();
  await allSee(both, kinds, ["move", "spark"]);

  await press(ash, "Mod+Shift+x");
  await allSee(both, tabs, ["Design 1"]);
  await press(birch, "Mod+s");
  await birch.page.getByRole("button", { name: "Deleted: Bold" }).click();
  await birch.button("Restore").click();
  await allSee(both, tabs, ["Design 1", "Bold"]);
  await allSee(both, kinds, ["move", "spark"]);
});
