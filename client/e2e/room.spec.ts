import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { allSee, expect, plainPicture, test } from "./support";
import { hostGlade } from "./support/glade";

test("a spectator follows the room from level to level, and can change nothing", async ({
  server,
  newPlayer,
}) => {
  const [host, spectator] = [await hostGlade(server, newPlayer), await newPlayer()];
  const spark = await host.place("spark", 0.4, 0.4);
  const design = await host.design();

  await test.step("the link is copied without a secure context", async () => {
    const { watch } = await host.links();
    await host.button("Invite").click();
    await host.button("Copy").nth(1).click();
    const search = host.page.getByRole("searchbox");
    await search.click();
    await search.press("ControlOrMeta+v");
    await expect(search).toHaveValue(watch);
    await search.press("Escape");
    await spectator.join(watch);
  });

  await test.step("the page that may be framed never edits, even with the editors' token", async () => {
    const framed = await host.newTab();
    await framed.join(host.page.url().replace("/play#", "/watch#"));
    await expect(framed.connection).toHaveText("Watching");
    await framed.page.close();
  });

  await spectator.select(spark);
  await spectator.page.keyboard.press("Delete");
  const { page } = await spectator.rune(spark);
  await spectator.drag(page, { x: page.x + 90, y: page.y });
  expect(await spectator.design()).toEqual(design);
  await spectator.button("Invite").click();
  await expect(spectator.page.getByLabel("Link for spectators")).toBeVisible();
  await expect(spectator.page.getByLabel("Link for friends")).toHaveCount(0);

  const levels = host.page.getByRole("region", { name: "Levels" }).getByRole("button");
  await host.button("Levels").click();
  await levels.filter({ hasNotText: "Glade" }).first().click();
  await allSee([host, spectator], (player) => player.runes(), []);
  await host.button("Levels").click();
  await levels.filter({ hasText: "Pace up and down" }).click();
  await allSee([host, spectator], (player) => player.design(), design);
  await expect(spectator.page.getByRole("region", { name: "Goal" })).toContainText(
    "Pace up and down.",
  );
});

test("a wrong link says what is wrong, and is not tried again", async ({ server, newPlayer }) => {
  await server.start();
  const player = await newPlayer();
  await player.makeRoom(server.url);
  const [room, token] = new URL(player.page.url()).hash.slice(1).split(".");
  for (const [fragment, reason] of [
    [`${room}.${"0".repeat(token.length)}`, /link/i],
    [`nowhere.${token}`, /room/i],
    [room, /cut short/],
  ]) {
    const stranger = await newPlayer();
    await stranger.page.goto(`${server.url}play#${fragment}`);
    await expect(stranger.page.getByRole("alert")).toContainText(reason);
    expect(stranger.sockets).toBeLessThanOrEqual(1);
  }
});

test("a sprite that arrives damaged holds the old root on screen until it is whole", async ({
  server,
  newPlayer,
}) => {
  const host = await hostGlade(server, newPlayer);
  const { root } = await host.scene();
  const picture = plainPicture("#c020a0", 112);
  let damaging = true;
  await host.page.route("**/content/objects/**", async (route) => {
    const response = await route.fetch({
      url: route.request().url().replace("lan.test", "127.0.0.1"),
    });
    const body = await response.text();
    await route.fulfill({
      body: damaging && body === picture ? plainPicture("#00ff00", 112) : body,
    });
  });

  server.save("assets/tiles/wall.svg", picture);
  await expect(host.page.getByText("it arrived damaged")).toBeVisible();
  expect((await host.scene()).root).toBe(root);
  damaging = false;
  await expect.poll(() => host.cellColour([7, 5])).toEqual([0xc0, 0x20, 0xa0]);
});

test("the game works behind a proxy, under a path", async ({ server, newPlayer }) => {
  await server.start();
  const target = { host: "127.0.0.1", port: server.port };
  const inner = ({ url }) =>
    url.startsWith("/games/loom/") ? url.slice("/games/loom".length) : "/astray";
  const proxy = createServer((asked, answer) => {
    const { method, headers } = asked;
    const onward = request({ ...target, path: inner(asked), method, headers }, (response) => {
      response.pipe(answer.writeHead(response.statusCode, response.headers));
    });
    asked.pipe(onward).on("error", () => answer.destroy());
  });
  proxy.on("upgrade", (asked, socket) => {
    const headers = Object.entries(asked.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    const onward = connect(target);
    onward.write(`GET ${inner(asked)} HTTP/1.1\r\n${headers.join("")}\r\n`);
    socket
      .pipe(onward)
      .on("error", () => socket.destroy())
      .pipe(socket)
      .on("error", () => onward.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");

  const lobby = `http://lan.test:${proxy.address().port}/games/loom/`;
  const player = await newPlayer();
  await player.makeRoom(lobby);
  await player.place("spark", 0.4, 0.4);
  await expect(player.connection).toHaveText("Saved");
  expect((await player.links()).watch).toContain(`${lobby}watch#`);
  proxy.close();
});
