import { expect, test } from "./support";
import { hostGlade } from "./support/glade";

test("runes are found, moved, selected and deleted, and threads cut", async ({
  server,
  newPlayer,
}) => {
  const host = await hostGlade(server, newPlayer);
  const { keyboard, mouse } = host.page;
  const kinds = async () => (await host.runes()).map(({ kind }) => kind).sort();

  await keyboard.press("/");
  await keyboard.type("chanc");
  await keyboard.press("Enter");
  const [{ id: chance }] = await host.runes();
  await host.set("odds out of", 5000);
  expect((await host.rune(chance)).settings).toEqual({ odds: [1, 1000] });

  await host.page.locator('[data-rune="move"]').click();
  const move = (await host.runes()).find(({ kind }) => kind === "move");
  await host.drag(move.page, { x: move.page.x + 100, y: move.page.y + 130 });
  expect((await host.rune(move.id)).at).toEqual([move.at[0] + 96, move.at[1] + 128]);

  await test.step("Escape gives a drag up", async () => {
    const { page, at } = await host.rune(chance);
    await mouse.move(page.x, page.y);
    await mouse.down();
    await mouse.move(page.x + 80, page.y + 80, { steps: 2 });
    expect((await host.rune(chance)).page).not.toEqual(page);
    await keyboard.press("Escape");
    await mouse.up();
    expect(await host.rune(chance)).toMatchObject({ page, at });
  });

  await host.tie(chance, move.id);
  await host.drag(await host.spot("Loom", 0.95, 0.7), await host.spot("Loom", 0.05, 0.1));
  await expect(host.selection).toContainText("2 runes");
  await keyboard.press("Control+d");
  expect([await kinds(), (await host.threads()).length]).toEqual([
    ["chance", "chance", "move", "move"],
    2,
  ]);
  await keyboard.press("Delete");
  await keyboard.press("f");

  await test.step("the right button and Space pan, and the wheel zooms at the pointer", async () => {
    const { page } = await host.rune(chance);
    await host.drag(page, { x: page.x + 20, y: page.y }, "right");
    await keyboard.down("Space");
    await host.drag(page, { x: page.x, y: page.y + 30 });
    await keyboard.up("Space");
    const [x, y] = [page.x + 20, page.y + 30];
    await mouse.move(x, y);
    await mouse.wheel(0, 120);
    await expect.poll(async () => (await host.rune(chance)).outputs.out.x - x).toBeLessThan(36);
    const near = (value) => expect.closeTo(value, -0.3);
    expect((await host.rune(chance)).page).toEqual({ x: near(x), y: near(y) });
    expect((await host.run()).playing).toBe(false);
  });

  await test.step("a name typed at the pointer lays a rune there", async () => {
    const spot = await host.spot("Loom", 0.25, 0.75);
    await mouse.dblclick(spot.x, spot.y);
    await host.page.getByRole("combobox", { name: "Add a rune" }).fill("echo");
    await keyboard.press("Enter");
    const { page } = (await host.runes()).find(({ kind }) => kind === "echo");
    expect(Math.hypot(page.x - spot.x, page.y - spot.y)).toBeLessThan(12);
    await keyboard.press("Control+z");
  });

  const [{ page: middle }] = await host.threads();
  await mouse.click(middle.x, middle.y, { button: "right" });
  await host.page.getByRole("menuitem", { name: "Cut" }).click();
  await expect(host.connection).toHaveText("Saved");
  const design = await host.design();
  expect([await kinds(), design.threads]).toEqual([["chance", "move"], []]);

  await host.page.reload();
  await expect.poll(host.scene).toBeDefined();
  expect(await host.design()).toEqual(design);
});

test("a loop without memory is marked with its reason, until it is cut", async ({
  server,
  newPlayer,
}) => {
  const host = await hostGlade(server, newPlayer);
  const [first, second] = [await host.place("not", 0.3, 0.3), await host.place("not", 0.7, 0.5)];
  await host.tie(first, second);
  await host.tie(second, first);
  await expect.poll(async () => (await host.rune(first)).flaw?.kind).toBe("loop");
  await host.select(first);
  await expect(host.page.getByRole("tooltip")).toContainText(/In a loop.*memory/);

  await test.step("the card keeps off the stone that it describes", async () => {
    const { page } = await host.rune(second);
    await host.drag(page, await host.spot("Loom", 0.7, 0.9));
    const card = await host.selection.boundingBox();
    expect(card.y + card.height).toBeLessThan((await host.rune(second)).page.y - 32);
  });

  await host.select(second);
  await host.button("Delete").click();
  await expect.poll(async () => (await host.rune(first)).flaw).toBeUndefined();
});

test("a friend's edits neither break a drag nor wipe what is being typed", async ({
  server,
  newPlayer,
}) => {
  const [host, friend] = [await hostGlade(server, newPlayer), await newPlayer()];
  await friend.join((await host.links()).play);
  const eye = await host.place("eye", 0.3, 0.3);
  const { page, at } = await host.rune(eye);
  await friend.select(eye);

  const range = await host.setting("range");
  await range.fill("7");
  await friend.set("range", 2);
  await expect.poll(async () => (await host.rune(eye)).settings).toEqual({ range: 2 });
  await expect(range).toBeFocused();
  await host.page.keyboard.press("Enter");

  await host.page.mouse.move(page.x, page.y);
  await host.page.mouse.down();
  await host.page.mouse.move(page.x + 64, page.y, { steps: 2 });
  await friend.set("look", "behind");
  await expect.poll(async () => (await host.rune(eye)).settings.look).toBe("behind");
  await host.page.mouse.up();
  const settings = { range: 7, look: "behind" };
  await expect.poll(() => friend.rune(eye)).toMatchObject({ at: [at[0] + 64, at[1]], settings });
});
