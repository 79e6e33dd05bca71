import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "./support";
import type { Player } from "./support/player";
import { Gate, SECRET } from "./support/provider";

const EMAIL = "ash@forest.example";

const test = base.extend<{ gate: Gate }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from here
  async gate({}, use) {
    const gate = await new Gate().start();
    await use(gate);
    gate.stop();
  },
});

const dialogOf = ({ page }: Player) => page.getByRole("dialog", { name: "Your account" });
const starsOf = (player: Player) => dialogOf(player).getByRole("definition").last();

async function popUp(player: Player) {
  const opened = player.page.waitForEvent("popup");
  await player.button("Sign in with The Gate").click();
  return opened;
}

async function logIn(popup) {
  await popup.getByLabel("E-mail").fill(EMAIL);
  await Promise.all([popup.waitForEvent("close"), popup.getByLabel("E-mail").press("Enter")]);
}

test("a star and a room follow a player to other devices", async ({ server, gate, newPlayer }) => {
  server.env = { RUNELOOM_OIDC_SECRET: SECRET };
  const flags = ["--oidc-client-id", "loom", "--oidc-name", "The Gate"];
  await server.start("--oidc-issuer", gate.issuer, ...flags);
  const ash = await newPlayer();
  await ash.makeRoom(server.url, "first-light");
  await ash.tie(await ash.place("spark", 0.3, 0.3), await ash.place("move", 0.7, 0.3));
  const { loads, sockets } = ash;
  await ash.button("People").click();
  await ash.page.getByLabel("Your name").fill("Ash");
  await ash.button("Your account").click();
  await expect(starsOf(ash)).toHaveText("1");

  const popup = await popUp(ash);
  await expect(popup.getByRole("alert")).toContainText("The Gate can't be reached");
  gate.open(`${server.url}sign-in`);
  await popup.getByRole("button", { name: "Try again" }).click();
  await logIn(popup);
  await expect(dialogOf(ash)).toContainText("Signed in as Ash.");
  expect(ash, "the room stayed on screen").toMatchObject({ loads, sockets });
  expect((await ash.page.content()) + server.terminal).not.toContain(EMAIL);

  const phone = await newPlayer({ viewport: { width: 390, height: 844 } });
  await phone.page.goto(server.url);
  await expect(phone.button("Account")).toBeInViewport({ ratio: 1 });
  await phone.button("Account").click();
  await expect(starsOf(phone)).toHaveText("0");
  const { violations } = await new AxeBuilder({ page: phone.page }).include("dialog").analyze();
  expect(violations).toEqual([]);
  await logIn(await popUp(phone));
  await expect(dialogOf(phone)).toContainText("Signed in as Ash.");
  await expect(starsOf(phone)).toHaveText("1");
  await expect(phone.page.getByLabel("Your name")).toHaveValue("Ash");
  await expect(phone.page.locator(".recent-rooms a")).toHaveCount(1);

  await ash.button("Sign out").click();
  await ash.button("Sign out").click();
  await ash.button("Account").click();
  await expect(ash.button("Sign in with The Gate")).toBeVisible();
  await expect(starsOf(ash)).toHaveText("0");
  await expect(ash.page.getByRole("region", { name: "Your rooms" })).toBeHidden();

  await phone.button("Show").click();
  const key = await phone.page.getByLabel("This browser's key").inputValue();
  await phone.page.close();
  await ash.page.getByLabel("The key of your other device").fill(key);
  await ash.button("Link").click();
  await expect(starsOf(ash)).toHaveText("1");
  await ash.leadsOn(() => dialogOf(ash).getByRole("link").click());
  expect(await ash.runes()).toHaveLength(2);
  expect(server.terminal).not.toContain(SECRET);
});
