import { once } from "node:events";
import { createServer } from "node:http";
import { allSee, expect, test } from "./support";
import { hostGlade } from "./support/glade";
import type { Player } from "./support/player";

const MARKUP = "<img src=x onerror=a()>";
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

async function takeName(player: Player, name: string) {
  await player.button("People").click();
  await player.page.getByLabel("Your name").fill(name);
  await player.page.keyboard.press("Enter");
  await player.button("People").click();
}

/** Whether `player` sees the colour of `name`'s avatar within `reach` of a point of a view. */
function showsColourOf(player: Player, name: string, view: string, at, reach = 12) {
  return player.page.getByRole("application", { name: view }).evaluate(
    (host, { name, at, reach }) => {
      const pen = new OffscreenCanvas(2 * reach, 2 * reach).getContext("2d");
      const avatar = document.querySelector(`[aria-label="Follow ${name}"] .avatar`);
      pen.fillStyle = getComputedStyle(avatar).backgroundColor;
      pen.fillRect(0, 0, 1, 1);
      const wanted = pen.getImageData(0, 0, 1, 1).data;
      pen.reset();
      for (const layer of host.querySelectorAll("canvas:not([hidden])")) {
        const { left, top, width, height } = layer.getBoundingClientRect();
        pen.drawImage(layer, left - at.x + reach, top - at.y + reach, width, height);
      }
      const seen = pen.getImageData(0, 0, 2 * reach, 2 * reach).data;
      const isIt = (from) => wanted.every((part, index) => Math.abs(seen[from + index] - part) < 3);
      return seen.some((_, from) => from % 4 === 0 && isIt(from));
    },
    { name, at, reach },
  );
}

const placeOf = async (player: Player, id: string) => {
  const { x, y } = (await player.rune(id)).page;
  return { x: Math.round(x), y: Math.round(y) };
};

test("friends see each other's hands, follow, point and chat", async ({ server, newPlayer }) => {
  const [ash, bo] = [await hostGlade(server, newPlayer), await newPlayer()];
  await takeName(ash, "Ash");
  await bo.join((await ash.links()).play);
  const spark = await ash.place("spark", 0.3, 0.4);
  const sees = (view, at, reach?) => expect.poll(() => showsColourOf(bo, "Ash", view, at, reach));

  await test.step("following keeps to a view, until one moves one's own", async () => {
    const before = await placeOf(ash, spark);
    await bo.button("Follow Ash").click();
    await ash.page.mouse.move(before.x + 150, before.y + 150);
    await ash.page.mouse.wheel(0, 100);
    await expect.poll(() => placeOf(ash, spark)).not.toEqual(before);
    await expect.poll(() => placeOf(bo, spark)).toEqual(await placeOf(ash, spark));
    await bo.page.keyboard.press("+");
    await expect(bo.button("Stop following Ash")).toHaveCount(0);
    await bo.page.keyboard.press("Shift+F");
    await expect.poll(() => placeOf(bo, spark)).toEqual(await placeOf(ash, spark));
  });

  await test.step("a selection, a drag and a cursor show in their colour", async () => {
    const from = await placeOf(ash, spark);
    const to = { x: from.x + 200, y: from.y + 120 };
    const above = ({ x, y }) => ({ x, y: y - 32 });
    await ash.select(spark);
    await sees("Loom", above(from), 18).toBe(true);
    await sees("Loom", above(to), 18).toBe(false);
    const saved = await bo.design();
    await ash.page.mouse.down();
    await ash.page.mouse.move(to.x, to.y, { steps: 3 });
    await sees("Loom", above(to), 18).toBe(true);
    expect(await bo.design()).toEqual(saved);
    await ash.page.mouse.up();

    const cell = (await ash.cell([3, 1])).page;
    await sees("Map", cell).toBe(false);
    await ash.page.mouse.move(cell.x, cell.y);
    await sees("Map", cell).toBe(true);
  });

  await test.step("pointing names a cell or a rune", async () => {
    await ash.page.keyboard.press("p");
    await expect(bo.page.getByText("Ash points at cell [3, 1]")).toBeVisible();
    await ash.button("Point for all to see").click();
    await expect(bo.page.getByText("Ash points at Spark")).toBeVisible();
    await bo.button("Go there").click();
    const { x, y } = await bo.spot("Loom", 0.5, 0.5);
    const there = await placeOf(bo, spark);
    expect(Math.hypot(there.x - x, there.y - y)).toBeLessThan(2);
  });

  await test.step("chat stays text, and a code pastes from it", async () => {
    await ash.select(spark);
    await ash.page.keyboard.press("ControlOrMeta+c");
    await ash.page.keyboard.press("c");
    await ash.page.getByLabel("Message", { exact: true }).pressSequentially(`${MARKUP} `);
    await ash.page.keyboard.press("ControlOrMeta+v");
    await ash.page.keyboard.press("Enter");
    await expect(bo.page.getByText(`Ash ${MARKUP} (a share code)`)).toBeVisible();
    await expect(bo.button("Chat")).toHaveText("1");
    await bo.button("Chat").click();
    await bo.button("Paste on the loom").click();
    await allSee([ash, bo], async (player) => (await player.runes()).length, 2);
  });
});

test("a phone finds a room in the lobby and watches, and a page embeds it", async ({
  server,
  newPlayer,
}) => {
  const [ash, phone] = [await hostGlade(server, newPlayer), await newPlayer(PHONE)];
  const { play } = await ash.links();
  await ash.place("spark", 0.3, 0.4);
  await phone.page.goto(server.url);
  await ash.button("Room").click();
  await ash.page.getByLabel("List it in the lobby").click();
  await ash.button("Chat").click();
  await ash.page.getByLabel("Message", { exact: true }).fill(`come to ${play}`);
  await ash.page.keyboard.press("Enter");
  await expect(ash.page.getByText("Spectators are not shown this link.")).toBeVisible();

  await test.step("the lobby has its picture and head count", async () => {
    await phone.page.reload();
    const card = phone.page.getByRole("region", { name: "Rooms to watch" }).getByRole("link");
    await expect(card).toContainText("1 weaving");
    await card.scrollIntoViewIfNeeded();
    const colours = (canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return new Set(new Uint32Array(data.buffer)).size;
    };
    await expect.poll(() => card.locator("canvas").evaluate(colours)).toBeGreaterThan(100);
    await phone.leadsOn(() => card.tap());
  });

  await test.step("it sees map, loom and verdict, and never the link that edits", async () => {
    const [map, loom] = ["Map", "Loom"].map((name) =>
      phone.page.getByRole("application", { name }),
    );
    const verdict = phone.page.getByRole("region", { name: "Verdict" });
    for (const part of [map, loom, verdict]) await expect(part).toBeInViewport({ ratio: 0.99 });
    await expect(phone.page.locator("[data-rune]")).toHaveCount(0);
    await phone.page.getByRole("navigation", { name: "Panes" }).getByText("Loom").tap();
    await expect(map).toBeHidden();
    await phone.button("Chat").tap();
    await expect(phone.page.getByRole("log", { name: "Messages" })).toContainText(
      /come to http.*\.\[hidden\]/,
    );
    expect(await phone.page.content()).not.toContain(play.split(".").at(-1));
  });

  await test.step("another site frames it", async () => {
    await ash.button("Invite").click();
    const markup = await ash.page.getByLabel("Embed in a page").inputValue();
    const site = createServer((_, answer) => {
      answer.writeHead(200, { "content-type": "text/html" }).end(markup);
    });
    await once(site.listen(0, "127.0.0.1"), "listening");
    try {
      await phone.page.goto(`http://127.0.0.1:${site.address().port}/`);
      const frame = phone.page.frameLocator("iframe");
      await expect(
        frame.getByRole("heading", { name: /Glade.*1 weaving · 1 watching/ }),
      ).toBeVisible();
      await expect(frame.getByRole("application", { name: "Map" })).toBeVisible();
    } finally {
      site.close().closeAllConnections();
    }
  });

  await test.step("a phone that edits says in words where its edits are", async () => {
    await phone.join(play);
    const says = async (words: string) => {
      await expect(phone.connection.getByText(words)).toBeInViewport({ ratio: 0.99 });
      const bar = phone.page.getByRole("banner");
      expect(await bar.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
    };
    await says("Saved");
    await expect(phone.button("Room").locator(".icon-menu")).toBeVisible();
    await ash.page.close();
    server.signal("SIGSTOP");
    await phone.page.keyboard.press("ControlOrMeta+a");
    await phone.page.keyboard.press("Delete");
    await says("Saving…");
    await server.stop("SIGKILL");
    await says("Offline");
    await phone.page.close();
    phone.excuse(/WebSocket|ERR_CONNECTION/);
  });
});
