import { expect, test } from "./support";
import type { Player } from "./support/player";

const cardOf = ({ page }: Player) => page.getByRole("region", { name: "Tutorial" });

/** All that the overlay shows but its words: the count, the rings and whether it has a button to go on. */
function overlayOf({ page }: Player) {
  return page.evaluate(async () => {
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    const middle = (selector) => {
      const box = document.querySelector(`.tutorial ${selector}`)?.getBoundingClientRect();
      return box && { x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) };
    };
    const count = document.querySelector(".lesson small")?.textContent;
    const [point, to, button] = [".point", ".to", ".primary"].map(middle);
    return count && { level: window.runeloom.scene().level, count, point, to, button };
  });
}

/** Knows nothing of the game. It goes on until no tutorial is left. */
async function followArrows(player: Player) {
  const levels = new Set<string>();
  for (let shown = await overlayOf(player); shown; shown = await overlayOf(player)) {
    const { level, count, point, to, button } = shown;
    levels.add(level);
    if (to) await player.drag(point, to);
    else await player.page.mouse.click((button ?? point).x, (button ?? point).y);
    const hasMovedOn = async () => {
      const now = await overlayOf(player);
      return now?.count !== count || now.level !== level;
    };
    await expect.poll(hasMovedOn, `${level}, lesson ${count}`).toBe(true);
    // Between two levels there is no tutorial for a moment.
    if (!button && !(await overlayOf(player))) await expect(cardOf(player)).toBeVisible();
  }
  return [...levels];
}

test("a newcomer wins the first levels by following arrows, and the campaign opens up", async ({
  server,
  newPlayer,
}) => {
  await server.start();
  const player = await newPlayer({ isNewcomer: true });
  const { page } = player;
  const cards = page.locator("[data-level]");
  await page.goto(server.url);
  await expect(cards.nth(1)).toBeDisabled();
  await player.leadsOn(() => cards.first().click());
  await expect(cardOf(player)).toBeVisible();

  const taught = await followArrows(player);
  expect(taught.length).toBeGreaterThan(1);

  const room = page.url();
  await page.goto(server.url);
  for (const level of taught) {
    await expect(page.locator(`[data-level="${level}"]`).getByLabel("Gold star")).toBeVisible();
  }
  const [next, beyond] = [cards.nth(taught.length), cards.nth(taught.length + 1)];
  await expect(page.getByRole("button", { name: /^Continue/ })).toHaveText(
    `Continue: ${await next.locator("strong").textContent()}`,
  );
  await expect(next).toBeEnabled();
  await expect(beyond).toBeDisabled();
  await page.getByLabel("Unlock all levels").check();
  await expect(beyond).toBeEnabled();

  await player.leadsOn(() => cards.first().click());
  expect(page.url()).toBe(room);
  await expect.poll(async () => (await player.scene()).level).toBe(taught[0]);
  expect(await player.runes()).toHaveLength(2);
});

test("the Causeway's tutorial leads through a lucky design to a proved one", async ({
  server,
  newPlayer,
}) => {
  await server.start();
  const player = await newPlayer({ isNewcomer: true });
  const card = cardOf(player);
  const verdict = player.page.getByRole("region", { name: "Verdict" });
  const arrowOf = async (lesson) => {
    await expect(card).toContainText(`${lesson + 1} of 8`);
    await expect.poll(async () => (await overlayOf(player)).point).toBeDefined();
    return overlayOf(player);
  };
  const dragAlong = async (lesson) => {
    const { point, to } = await arrowOf(lesson);
    await player.drag(point, to);
  };
  await player.makeRoom(server.url, "causeway");

  await player.button("Next").click();
  await dragAlong(1);
  await arrowOf(2);
  const [{ id: eye }] = await player.runes();
  await player.set("for", "deadly");
  await dragAlong(3);
  await dragAlong(4);
  await arrowOf(5);
  await player.tie(await player.place("spark", 0.3, 0.55), await player.place("move", 0.7, 0.55));
  await expect(verdict).toContainText("Risky");
  await expect(verdict).toHaveAttribute("aria-busy", "false");
  const { point } = await arrowOf(6);
  await player.page.mouse.click(point.x, point.y);
  await expect(player.ending).toContainText("Lost");

  await arrowOf(7);
  await player.select(eye);
  await player.set("look", "ahead-left");
  const other = await player.place("eye", 0.3, 0.75);
  await player.set("for", "deadly");
  await player.set("look", "ahead-right");
  await player.tie(other, await player.place("left", 0.7, 0.75));
  await expect(verdict).toContainText("Gold star");
  await expect(card).toBeHidden();
});

const LANE = `map = "@ . X"
hints = ["Walk.", "Keep walking."]
allow = ["spark", "move"]
runes = { on = { kind = "spark" }, go = { kind = "move", in = "on" }, odd = { kind = "not" } }

[[tutorial]]
say = "Here is <b>home</b>."
point = { cell = [2, 0] }
until = "clicked"

[[tutorial]]
say = "That is all."
`;

test("an author's tutorial reloads, skips and replays, beside hints and a barred rune", async ({
  server,
  newPlayer,
}) => {
  const file = "world/levels/lane.toml";
  await server.init({ [file]: LANE }).start();
  const author = await newPlayer({ isNewcomer: true });
  const [{ page }, card] = [author, cardOf(author)];
  await author.makeRoom(server.url, "lane");
  await expect(card).toContainText("Here is <b>home</b>.");

  server.save(file, LANE.replace("[2, 0]", "[9, 0]"));
  await expect(author.problems).toContainText("from [0, 0] to [2, 0]");
  await author.button("Put these warnings away").click();
  await expect(author.problems).toBeHidden();
  server.save(file, LANE.replace("[2, 0]", "[8, 0]").replace("@ . X", "@ . . X"));
  await expect(author.problems).toContainText("from [0, 0] to [3, 0]");
  server.save(file, LANE.replace("[2, 0]", "[1, 0]").replace("<b>home</b>", "the way"));
  await expect(card).toContainText("Here is the way.");
  const { page: cell } = await author.cell([1, 0]);
  const { point } = await overlayOf(author);
  expect(Math.hypot(point.x - cell.x, point.y - cell.y)).toBeLessThan(2);

  await author.button("Skip the tutorial").click();
  await author.leadsOn(() => page.reload());
  await author.button("Replay the tutorial").click();
  await expect(card).toContainText("1 of 2");
  await page.mouse.click(cell.x, cell.y);
  await author.button("Got it").click();
  await expect(card).toBeHidden();

  const hint = page.getByRole("region", { name: "Hint" }).getByRole("status");
  await author.button("Show a hint").click();
  await expect(hint).toHaveText("Walk.");
  await author.button("Another hint").click();
  await expect(hint).toHaveText("Keep walking.");
  const [words, map] = [hint, page.locator(".map-pane .surface")].map((it) => it.boundingBox());
  expect((await words).y + (await words).height).toBeLessThanOrEqual((await map).y);

  const verdict = page.getByRole("region", { name: "Verdict" });
  await expect(page.locator("[data-rune]")).toHaveCount(2);
  await expect(verdict).toContainText("It earns no win or star. Always wins");
  await author.button("Select it").click();
  await page.keyboard.press("Delete");
  await expect(verdict).toContainText("Gold star");
});
