import { expect, plainPicture, test } from "./support";
import { GLADE, GLADE_FILE, hostGlade } from "./support/glade";

const LANTERN_FILE = "world/rules/runes/lantern.luau";
const LANTERN = `return require("../api").rune({
  name = "Lantern", help = "Lit when it is turned up far enough.",
  icon = "runes/lantern.svg", family = "sense",
  settings = {
    { id = "wick", min = 1, max = 5, default = 1, help = "How far it is turned up." },
    { id = "oil", options = { "lamp", "water" }, default = "water", help = "What it burns." },
  },
  show = function(self)
    return self.settings.wick >= 3 and self.settings.oil == "lamp"
  end,
})`;

const BOG = `return require("../api").tile({
  name = "Bog", help = "It swallows wisps.", sprite = "tiles/bog.svg", glyph = "%",
  enter = function(_, wisp)
    wisp:lose("The bog swallowed the wisp.")
  end,
})`;

const SNAIL = `return require("../api").creature({
  name = "Snail", help = "Creeps ahead.", sprite = "creatures/snail.svg", avoids = { "solid" },
  act = function(self)
    if self:open("ahead") then self:move() end
  end,
})`;

test("a rune, a tile and a creature are each one Luau file and one picture", async ({
  server,
  newPlayer,
}) => {
  const host = await hostGlade(server, newPlayer);
  const entry = host.page.locator('[data-rune="lantern"]');
  let lantern: string;

  await test.step("a rune joins the open palette, with its settings", async () => {
    await expect(entry).toHaveCount(0);
    server.save("assets/runes/lantern.svg", plainPicture("#20c0f0", 48, 48));
    server.save(LANTERN_FILE, LANTERN);
    await expect(entry).toHaveText("Lantern");

    lantern = await host.place("lantern", 0.3, 0.3);
    await host.set("wick", 3);
    await host.set("oil", "lamp");
    const { page } = await host.rune(lantern);
    // A glyph is tinted by its family. Bare stone is far darker.
    await expect.poll(async () => (await host.pixel("Loom", page))[2]).toBeGreaterThan(0xe0);
    await host.tie(lantern, await host.place("move", 0.7, 0.3));
    await host.button("Take one step").click();
    await expect.poll(async () => (await host.actors("wisp"))[0].at).toEqual([2, 1]);
  });

  await test.step("without its file it lies dormant, and with it wakes", async () => {
    server.remove(LANTERN_FILE);
    await expect(entry).toHaveCount(0);
    expect((await host.rune(lantern)).flaw.kind).toBe("dormant");
    await host.select(lantern);
    await expect(host.selection).toContainText((await host.rune(lantern)).flaw.reason.slice(1));

    server.save(LANTERN_FILE, LANTERN);
    await expect(await host.setting("wick")).toHaveValue("3");
    await host.page.keyboard.press("Escape");
    expect((await host.rune(lantern)).flaw).toBeUndefined();
  });

  const withSnail = `${GLADE}\n[[place]]\nkind = "snail"\nat = [1, 3]\n`.replace(
    "[3, 3]",
    "[5, 4]",
  );
  await test.step("a creature appears and acts", async () => {
    server.save("assets/creatures/snail.svg", plainPicture("#f08020"));
    server.save("world/rules/creatures/snail.luau", SNAIL);
    server.save(GLADE_FILE, withSnail);
    await expect.poll(() => host.cellColour([1, 3])).toEqual([0xf0, 0x80, 0x20]);
    await host.button("Take one step").click();
    await expect.poll(async () => (await host.actors("snail"))[0].at).toEqual([2, 3]);
  });

  await test.step("a tile appears and acts", async () => {
    server.save("assets/tiles/bog.svg", plainPicture("#604020", 112));
    server.save("world/rules/tiles/bog.luau", BOG);
    server.save(GLADE_FILE, withSnail.replace("@ . . . .", "@ . . . %"));
    // The heat map would cover it.
    await host.button("Show where the wisp is lost").click();
    await expect.poll(() => host.cellColour([5, 1])).toEqual([0x60, 0x40, 0x20]);
    await host.button("Play").click();
    await expect(host.ending).toContainText("Lost after 4 steps");
    await expect(host.ending).toContainText("The bog swallowed the wisp.");
  });

  expect(host.sockets).toBe(1);
  await host.button("Start over").click();
  await expect(host.ending).toBeHidden();
  expect(await host.step()).toBe(0);
});
