import { allSee, expect, test } from "./support";
import { GLADE_FILE, hostGlade } from "./support/glade";

const level = (places = "", rest = "") => `name = "Glade"
sandbox = true
map = """
# # # # # # # # #
 # @ . . ~ . . # #
# . . . . . . . #
 # . . . . . . # #
# . . . . . . . #
 # # # # # # # # #
"""
place = [${places}]
${rest}
`;

const inspector = ({ page }) => page.getByRole("region", { name: "Inspector" });
const wisps = async (player) =>
  (await player.actors("wisp")).map(({ wisp }) => wisp).sort((a, b) => a - b);

async function click(player, at) {
  const { page } = await player.cell(at);
  await player.page.mouse.click(page.x, page.y);
}

test("friends who ask at once get a wisp each, and the author's still arrives", async ({
  server,
  newPlayer,
}) => {
  const host = await hostGlade(server, newPlayer, level());
  const friend = await newPlayer();
  await friend.join((await host.links()).play);
  server.signal("SIGSTOP");
  for (const player of [host, friend]) await player.button("Get a wisp").click();
  server.signal("SIGCONT");
  await allSee([host, friend], wisps, [1, 31, 32]);
  const own = async () =>
    (await Promise.all([host, friend].map((it) => it.button("Your wisp").innerText())))
      .map((text) => Number.parseInt(text, 10))
      .sort();
  await expect.poll(own).toEqual([31, 32]);
  expect(new Set((await host.actors("wisp")).map(({ at }) => String(at))).size).toBe(3);

  server.save(GLADE_FILE, level(`{ kind = "wisp", at = [1, 4] }`));
  await allSee([host, friend], wisps, [1, 2, 31, 32]);

  await test.step("a dormant stone still counts as its wisp's", async () => {
    const hint = host.page.getByText("is yours");
    await host.place("spark", 0.3, 0.3);
    await expect(hint).toBeVisible();
    const move = await host.place("move", 0.6, 0.3);
    server.remove("world/rules/runes/move.luau");
    await expect.poll(async () => (await host.rune(move)).flaw?.kind).toBe("dormant");
    await expect(hint).toHaveCount(0);
  });
});

test("clicks go deeper, and Delete takes what was clicked last", async ({ server, newPlayer }) => {
  const host = await hostGlade(server, newPlayer, level(`{ kind = "wisp", at = [3, 3] }`));
  const spark = await host.place("spark", 0.3, 0.3);
  for (const heading of ["Wisp 2", "Floor", "Wisp 2"]) {
    await click(host, [3, 3]);
    await expect(inspector(host).getByRole("heading", { level: 2 })).toHaveText(heading);
  }
  await host.page.keyboard.press("Delete");
  await expect.poll(() => wisps(host)).toEqual([1]);
  expect(await host.runes()).toHaveLength(1);

  await click(host, [1, 1]);
  await expect(inspector(host)).toContainText("Wisp 1");
  await host.select(spark);
  await host.page.keyboard.press("Delete");
  await host.page.keyboard.press("Delete");
  await expect(host.connection).toHaveText("Saved");
  expect(await host.runes()).toEqual([]);
  await expect(inspector(host)).toContainText("Wisp 1");
});

test("a sandbox says why a wisp was lost", async ({ server, newPlayer }) => {
  const walk = `[runes]\non = { kind = "spark" }\ngo = { kind = "move", in = "on" }`;
  const host = await hostGlade(server, newPlayer, level("", walk));
  await host.page.keyboard.press("w");
  await expect(host.page.getByRole("log")).toContainText(/Wisp 1 was lost\. .*pit/);
  await host.button("Pause").click();
  await expect(async () => {
    await click(host, (await host.actors("wisp"))[0].at);
    await expect(inspector(host)).toContainText(/Lost in step \d+\. .*pit/, { timeout: 1000 });
  }).toPass();
});

test("a rule that fails in play is named in the lobby, and once in the terminal", async ({
  server,
  newPlayer,
}) => {
  // Validation walks a rule's paths only so far, and this one lies deeper.
  const wear = `return require("../api").mechanic({
  name = "Wear", help = "Wears out.",
  settle = function(self)
    local heads = 0
    for _ = 1, 40 do heads += if self:chance(1, 2) then 1 else 0 end
    if heads == 20 then error("worn out") end
  end,
})`;
  await server.init({ "world/rules/mechanics/wear.luau": wear }).start();
  const guest = await newPlayer();
  await guest.page.goto(server.url);
  await expect(guest.page.getByText(/A rule failed.*wear.luau:6: worn out/)).toBeVisible();
  await expect(guest.page.locator(".run-state.live")).toHaveCount(0);
  await guest.button("Make your own").click();
  await expect(guest.problems).toContainText("worn out");
  expect(server.terminal.match(/wear\.luau:6:\d/g)).toHaveLength(1);
  expect(server.terminal).toContain("worn out");
});

test("stones leave room for their captions, and a phone for Invite", async ({
  server,
  newPlayer,
}) => {
  const kinds = ["eye", "bearing", "bearing", "eye", "heading", "sequencer", "stack", "scent"];
  const runes = kinds.map((kind, index) => `r${index} = { kind = "${kind}" }`).join("\n");
  await server.init({ [GLADE_FILE]: level("", `[runes]\n${runes}`) }).start();
  const host = await newPlayer({ viewport: { width: 360, height: 800 } });
  for (const id of ["glade", "meadow"]) {
    await host.makeRoom(server.url, id);
    const stones = await host.runes();
    expect(stones.length).toBeGreaterThanOrEqual(kinds.length);
    const covers = (a, b) => a.at[0] === b.at[0] && a.at[1] < b.at[1] && a.bottom > b.top;
    expect(stones.filter((a) => stones.some((b) => covers(a, b))).map(({ id }) => id)).toEqual([]);
  }
  const { play, watch } = await host.links();
  for (const link of [play, watch]) await (await newPlayer()).join(link);
  await expect(host.button("People")).toContainText("1");
  await expect(host.button("Invite")).toBeInViewport({ ratio: 1 });
});
