import { allSee, expect, test } from "./support";
import { hostGlade } from "./support/glade";
import type { Player } from "./support/player";

const MARKUP = "<img src=x onerror=a()>";
const kinds = async (player: Player) => (await player.runes()).map(({ kind }) => kind).sort();

test("undo takes back one's own gestures, and leaves a friend's work", async ({
  server,
  newPlayer,
}) => {
  const [host, friend] = [await hostGlade(server, newPlayer), await newPlayer()];
  await friend.join((await host.links()).play);
  await expect(host.button("Undo")).toBeDisabled();
  const spark = await host.place("spark", 0.3, 0.3);
  const placed = await host.design();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowRight"]) await host.page.keyboard.press(key);
  const nudged = await host.design();
  await host.page.keyboard.press("ControlOrMeta+z");
  expect(await host.design()).toEqual(placed);
  await host.page.keyboard.press("ControlOrMeta+Shift+z");
  await allSee([host, friend], (player) => player.design(), nudged);

  await host.place("not", 0.6, 0.2);
  const move = await friend.place("move", 0.7, 0.5);
  await friend.tie(spark, move);
  await expect.poll(host.threads).toHaveLength(1);
  for (let times = 0; times < 3; times++) await host.page.keyboard.press("ControlOrMeta+z");
  await allSee([host, friend], kinds, ["move", "spark"]);
  await allSee([host, friend], async (player) => (await player.threads()).length, 1);
});

test("a phone's view follows what friends weave, until its player joins in", async ({
  server,
  newPlayer,
}) => {
  const host = await hostGlade(server, newPlayer);
  const phone = await newPlayer({ viewport: { width: 390, height: 844 }, hasTouch: true });
  await phone.join((await host.links()).play);
  const inView = async () => {
    const [from, to] = [await phone.spot("Loom", 0, 0), await phone.spot("Loom", 1, 1)];
    const spots = (await phone.runes()).map(({ page }) => page);
    return spots.map(({ x, y }) => from.x < x && x < to.x && from.y < y && y < to.y);
  };
  const spark = await host.place("spark", 0.1, 0.2);
  await expect.poll(inView).toEqual([true]);
  await phone.select(spark);
  await host.place("move", 0.9, 0.8);
  await expect.poll(async () => (await inView()).sort()).toEqual([false, true]);
});

test("edits made offline in two tabs survive a closed tab and a reload", async ({
  server,
  newPlayer,
}) => {
  const host = await hostGlade(server, newPlayer);
  const link = host.page.url();
  const other = await host.newTab();
  await other.join(link);
  await server.stop("SIGKILL");
  await expect(host.connection).toHaveText("Offline");
  await host.place("spark", 0.3, 0.3);
  await other.place("move", 0.6, 0.3);
  await other.place("not", 0.6, 0.6);
  await expect(other.connection).toHaveText("Offline, 2 unsaved");
  for (const tab of [host, other])
    await expect(tab.connection).toHaveAttribute("title", /keeps your/);
  await other.page.close();
  await host.page.goto("about:blank");

  await server.start();
  await host.join(link);
  await expect.poll(() => kinds(host)).toEqual(["move", "not", "spark"]);
  await expect(host.connection).toHaveText("Saved");
  expect(await server.metric("edits_total")).toBe(3);
  host.excuse(/WebSocket|ERR_CONNECTION/);
});

test("a checkpoint is named, previewed, restored and forked", async ({ server, newPlayer }) => {
  const [host, friend] = [await hostGlade(server, newPlayer), await newPlayer()];
  await friend.join((await host.links()).play);
  const spark = await host.place("spark", 0.3, 0.3);
  await host.tie(spark, await host.place("move", 0.6, 0.3));
  const first = await host.design();
  const history = host.page.getByRole("dialog", { name: "Version history" });
  const named = history.getByRole("button", { name: MARKUP });
  await host.page.keyboard.press("ControlOrMeta+s");
  await host.page.keyboard.type(MARKUP);
  await host.page.keyboard.press("Enter");
  await expect(named).toContainText("2 runes");
  await host.page.keyboard.press("Escape");

  await friend.select(spark);
  await friend.page.keyboard.press("Delete");
  await friend.place("not", 0.4, 0.6);
  await expect.poll(() => kinds(host)).toEqual(["move", "not"]);
  const second = await host.design();
  await host.button("Version history").click();
  await named.click();
  await expect(history.getByRole("status")).toContainText(
    "brings back 1 rune, removes 1 rune and ties 1 thread",
  );
  await host.button("Restore").click();
  await allSee([host, friend], (player) => player.design(), first);
  await host.button("Undo").click();
  await allSee([host, friend], (player) => player.design(), second);

  const room = friend.page.url();
  await friend.button("Version history").click();
  await friend.page.getByRole("button", { name: MARKUP }).click();
  await friend.leadsOn(() => friend.button("Fork").click());
  expect(friend.page.url()).not.toBe(room);
  expect([await friend.design(), await host.design()]).toEqual([first, second]);
});

test("the host renames, lists, renews, removes and deletes", async ({ server, newPlayer }) => {
  const host = await hostGlade(server, newPlayer);
  const [friend, stranger] = [await newPlayer(), await newPlayer()];
  const old = await host.links();
  await host.place("spark", 0.3, 0.3);
  await friend.join(old.play);
  await friend.button("Room").click();
  await expect(friend.button("Fork this room")).toBeVisible();
  await expect(friend.button("Delete this room")).toHaveCount(0);

  await host.button("Room").click();
  await host.page.getByLabel("Room name").fill(MARKUP);
  await host.page.keyboard.press("Enter");
  await expect(friend.button("Room")).toHaveText(MARKUP);
  await host.page.getByLabel("List it in the lobby").click();
  await expect(host.page.getByLabel("List it in the lobby")).toBeChecked();

  await test.step("a stranger finds it in the lobby, and forks it", async () => {
    await stranger.page.goto(server.url);
    const card = stranger.page.getByRole("link", { name: MARKUP });
    await expect(card).toContainText("2 weaving");
    await stranger.leadsOn(() => card.click());
    await stranger.button("Room").click();
    await stranger.leadsOn(() => stranger.button("Fork this room").click());
    await stranger.place("not", 0.6, 0.6);
    expect([await kinds(stranger), await kinds(host)]).toEqual([["not", "spark"], ["spark"]]);
  });

  await test.step("a renewed link shuts out only those who are not there", async () => {
    await host.button("Invite").click();
    await host.button("Renew the link for friends").click();
    await host.button("Renew").click();
    await expect.poll(() => friend.page.url()).not.toBe(old.play);
    await friend.leadsOn(() => friend.page.reload());
    await expect(friend.connection).toHaveText("Saved");
    await stranger.page.goto(old.play);
    await expect(stranger.page.getByRole("alert")).toContainText(/link/);
  });

  await host.button("People").click();
  await host.page.getByRole("button", { name: /^Remove / }).click();
  await host.button("Remove").click();
  await expect(friend.page.getByRole("alert")).toContainText(/removed/);

  await host.button("Room").click();
  await host.button("Delete this room").click();
  await host.button("Delete for good").click();
  await expect(host.page.getByRole("alert")).toContainText(/deleted/);
  await host.page.getByRole("link", { name: "To the lobby" }).click();
  await expect(host.button("Make a room")).toBeVisible();
  await expect(host.page.getByRole("region", { name: "Your rooms" })).toBeHidden();
});
