import { expect, test } from "./support";
import { Fingers } from "./support/fingers";

/** Each thread by the kinds at its ends. */
async function weave(player) {
  const kinds = new Map((await player.runes()).map(({ id, kind }) => [id, kind]));
  return (await player.threads())
    .map(({ from, to }) => `${kinds.get(from)} ${kinds.get(to)}`)
    .sort();
}

const runeOf = async (player, kind) => (await player.runes()).find((rune) => rune.kind === kind);

test("a level is won by the keyboard alone", async ({ server, newPlayer }) => {
  const host = await newPlayer();
  await host.makeRoom((await server.start()).url, "the-bend");
  const { page } = host;
  const said = page.locator('[data-part="announcer"]');
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  /** Presses a key that opens a field, and answers each question in turn. */
  const answer = async (key, ...answers) => {
    await press(key);
    for (const words of answers) {
      await expect(page.locator(".floating input:focus")).toHaveValue("");
      await page.keyboard.type(words);
      await press("Enter");
    }
  };

  await answer("n", "eye");
  await answer("l", "new", "not");
  await answer("l", "move");
  await press("Alt+ArrowLeft", "Alt+ArrowLeft");
  await expect(said).toHaveText(/^Eye, ahead, for solid, range 1, 0 threads in, 1 out/);
  await answer("l", "right");
  await answer("n", "left");
  await answer("l", "eye");
  expect(await weave(host)).toEqual(["eye left", "eye not", "eye right", "not move"]);
  await answer("u", "eye");
  await press("Shift+m");
  expect((await runeOf(host, "left")).muted).toBe(true);
  expect(await weave(host)).toEqual(["eye not", "eye right", "not move"]);

  await test.step("the menu, a label, settings and a note", async () => {
    await press("q");
    await expect(page.getByRole("menu")).toBeVisible();
    await press("End", "Enter");
    expect(await runeOf(host, "left")).toBeUndefined();
    await press("Shift+t", "i", "Alt+ArrowLeft", "Alt+ArrowLeft");
    await answer("F2", "wall ahead");
    await press("Enter");
    await expect(host.settings.getByRole("radio", { name: "ahead", exact: true })).toBeFocused();
    await press("Tab", "Tab", "3", "Enter");
    expect(await runeOf(host, "eye")).toMatchObject({
      label: "wall ahead",
      settings: { range: 3 },
    });
    await press("Control+z", "o");
    await expect(page.getByRole("textbox", { name: "Note" })).toBeFocused();
    await page.keyboard.type("turn at walls");
    await press("Escape");
    await expect(host.selection).toContainText("1 note");
  });

  await press("?");
  await expect(page.getByRole("region", { name: "Keys" })).toContainText("Tidy upShift+T");
  await press("Escape", "]", "]", "Space");
  await expect.poll(async () => (await host.scene()).ending?.outcome).toBe("won");
});

test("a design is built by touch on a tablet", async ({ server, newPlayer }) => {
  const viewport = { width: 1180, height: 820 };
  const host = await newPlayer({ viewport, hasTouch: true, isMobile: true });
  await host.makeRoom((await server.start()).url, "the-bend");
  const { page } = host;
  const fingers = await Fingers.on(page);
  const pick = (name) => page.getByRole("option", { name: new RegExp(`^${name}`) }).tap();

  const entry = await page.locator('[data-rune="eye"]').boundingBox();
  await fingers.drag({ x: entry.x + 25, y: entry.y + 25 }, await host.spot("Loom", 0.2, 0.25));
  await fingers.drag((await runeOf(host, "eye")).outputs.out, await host.spot("Loom", 0.7, 0.25));
  await pick("Move");

  const space = await host.spot("Loom", 0.5, 0.55);
  await fingers.hold(space, page.getByRole("menu"));
  await page.getByRole("menuitem", { name: "Add rune" }).tap();
  await pick("Not");
  await fingers.drag((await runeOf(host, "not")).page, (await host.threads())[0].page);
  expect(await weave(host)).toEqual(["eye not", "not move"]);

  const eye = await runeOf(host, "eye");
  await page.touchscreen.tap(eye.page.x, eye.page.y + 62);
  await host.settings.getByRole("radio", { name: "behind", exact: true }).tap();
  await host.settings.getByRole("button", { name: "More" }).tap();
  expect((await runeOf(host, "eye")).settings).toEqual({ look: "behind", range: 2 });

  await test.step("one finger pans, and two zoom", async () => {
    const from = await host.spot("Loom", 0.5, 0.75);
    await fingers.drag(from, { x: from.x + 30, y: from.y + 60 });
    const panned = await runeOf(host, "eye");
    expect(panned.page.y - eye.page.y).toBeCloseTo(60, 0);
    await fingers.pinch(from, 200, 100);
    const { page: middle, outputs } = await runeOf(host, "eye");
    expect(outputs.out.x - middle.x).toBeCloseTo((panned.outputs.out.x - panned.page.x) / 2, 0);
  });

  await host.button("Knife").tap();
  const [{ page: thread }] = await host.threads();
  await fingers.drag({ ...thread, y: thread.y - 60 }, { ...thread, y: thread.y + 60 });
  expect(await host.threads()).toHaveLength(1);

  await test.step("upright, the divider moves and a steep drag brings a rune", async () => {
    await page.setViewportSize({ width: viewport.height, height: viewport.width });
    const divider = page.getByRole("separator", { name: /Divider/ });
    await expect(divider).toHaveAttribute("aria-orientation", "horizontal");
    const { x, y, width } = await divider.boundingBox();
    await fingers.drag({ x: x + width / 2, y }, { x: x + width / 2, y: y - 100 });
    await expect.poll(async () => (await divider.boundingBox()).y).toBeCloseTo(y - 100, -1);
    const spark = await page.locator('[data-rune="spark"]').boundingBox();
    await fingers.drag({ x: spark.x + 25, y: spark.y + 25 }, await host.spot("Loom", 0.2, 0.7));
    expect(await runeOf(host, "spark")).toBeDefined();
    await host.button("Undo").tap();
    await expect.poll(() => runeOf(host, "spark")).toBeUndefined();
  });
});
