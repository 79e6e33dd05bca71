import { join } from "node:path";
import { expect, test } from "../support";

const PICTURE = join(import.meta.dirname, "../../../docs/screenshot.jpg");

const DESIGN = `[runes]
moss   = { kind = "eye", look = "here", for = "ward", at = [0, 0] }
danger = { kind = "scent", for = "monster", range = 3, at = [0, 176] }
wall   = { kind = "eye", at = [0, 352] }
wait   = { kind = "and", a = "moss", b = "danger", label = "Wait", at = [192, 80] }
clear  = { kind = "not", in = ["wait", "wall"], at = [368, 192] }
go     = { kind = "move", in = "clear", at = [544, 192] }
tired  = { kind = "counter", up = "clear", to = 9, at = [544, 368] }

[[note]]
at = [432, -16]
text = "Shades keep off moss, so wait there."
`;

test("two friends on The Crossing, for the README", async ({ server, newPlayer }) => {
  await server.start();
  const ash = await newPlayer({ viewport: { width: 1440, height: 810 }, deviceScaleFactor: 1.25 });
  await ash.makeRoom(server.url, "crossing");
  const asked = ash.page.waitForEvent("filechooser");
  await ash.scene();
  await ash.page.keyboard.press("ControlOrMeta+o");
  const buffer = Buffer.from(DESIGN);
  await (await asked).setFiles({ name: "Patience.toml", mimeType: "text/plain", buffer });
  await expect.poll(async () => (await ash.runes()).length).toBe(7);

  const birch = await newPlayer();
  await birch.join(ash.page.url());
  await birch.select((await birch.runes()).find(({ label }) => label === "Wait").id);
  const aside = await birch.spot("Loom", 0.5, 0.75);
  await birch.page.mouse.move(aside.x, aside.y);

  await ash.select((await ash.runes()).find(({ kind }) => kind === "scent").id);
  for (const step of [1, 2]) {
    await ash.page.keyboard.press(".");
    await expect.poll(ash.step).toBe(step);
  }
  await expect(ash.page.getByRole("region", { name: "Verdict" })).toContainText("%");
  await expect(ash.page.locator(".toast")).toHaveCount(0);
  // A layer's redraw may wait a few frames, so the picture is the one that no longer changes.
  let last: Buffer;
  await expect(async () => {
    const before = last;
    last = await ash.page.screenshot({ path: PICTURE, quality: 88, animations: "disabled" });
    expect(before?.equals(last)).toBe(true);
  }).toPass();
});
