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
  await keyboard.down("Shift");
  await host.drag(await host.spot("Loom", 0.02, 0.02), await host.spot("Loom", 0.95, 0.65));
  await keyboard.up("Shift");
  await expect(host.selection).toContainText("2 runes");
  await keyboard.press("Control+d");
  expect([await kinds(), (await host.threads()).length]).toEqual([
    ["chance", "chance", "move", "move"],
    2,
  ]);
  await keyboard.press("Delete");

  const [{ page: middle }] = await host.threads();
  await mouse.click(middle.x, middle.y, { button: "right" });
  await host.page.getByRole("menuitem", { name: "Delete" }).click();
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
  await expect(host.selection).toContainText(/loop/i);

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

  await host.selection.getByLabel("range").fill("7");
  await friend.set("range", 2);
  await expect.poll(async () => (await host.rune(eye)).settings).toEqual({ range: 2 });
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
