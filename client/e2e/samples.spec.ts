import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support";

const SAMPLES = join(import.meta.dirname, "../../tests/samples");

for (const release of readdirSync(SAMPLES).filter((name) => /^\d+$/.test(name))) {
  test(`a browser has all that samples ${release} stored in it`, async ({ server, newPlayer }) => {
    const stored = JSON.parse(readFileSync(join(SAMPLES, release, "browser.json"), "utf8"));
    const kept = (key: string) => JSON.parse(stored[`runeloom.${key}`]);
    await server.start();
    const player = await newPlayer({ isNewcomer: true });
    const { page } = player;
    await page.addInitScript(
      (it) => localStorage.length || Object.assign(localStorage, it),
      stored,
    );

    const asked = page.waitForRequest(/api\/progress/);
    await page.goto(server.url);
    expect((await asked).postDataJSON().key).toBe(kept("key"));
    const [{ name, link }] = kept("visits");
    await expect(page.getByRole("link", { name })).toHaveAttribute("href", link);

    await player.makeRoom(server.url, "crossing");
    await player.button("People").click();
    await expect(page.getByLabel("Your name")).toHaveValue(kept("name"));
    await player.button("People").click();
    await player.button("Toolbox").click();
    await page.getByRole("button", { name: new RegExp(`^${kept("toolbox")[0].name}`) }).click();
    await expect.poll(async () => (await player.threads()).length).toBe(5);
    const kinds = (await player.runes()).map(({ kind }) => kind).sort();
    expect(kinds).toEqual(["and", "chance", "eye", "left", "move", "not", "scent"]);
  });
}
