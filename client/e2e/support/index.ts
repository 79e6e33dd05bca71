import { test as base, expect } from "@playwright/test";
import { Nginx } from "./nginx";
import { Player } from "./player";
import { Server } from "./server";

export { expect };

/** No level is locked, and no tutorial starts. */
function knowTheGame() {
  // A blank page has no storage.
  try {
    Object.assign(localStorage, { "runeloom.unlocked": true, "runeloom.tutorials": false });
  } catch {}
}

/**
 * `server` and `nginx` are not started yet. Each `newPlayer()` has a browser profile of their own. A console
 * error or a panic fails the test.
 */
export const test = base.extend<{
  server: Server;
  nginx: Nginx;
  newPlayer: (options?) => Promise<Player>;
}>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from here
  async nginx({}, use) {
    const nginx = new Nginx();
    await use(nginx);
    await nginx.dispose();
  },
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from here
  async server({}, use, info) {
    const server = new Server();
    await use(server);
    await server.dispose();
    await info.attach("terminal", { body: server.terminal });
    expect(server.terminal).not.toContain("panicked");
  },
  // It names `server` so that browsers close first, and don't see it go.
  async newPlayer({ browser, server: _ }, use) {
    const players: Player[] = [];
    await use(async ({ isNewcomer = false, ...options } = {}) => {
      const context = await browser.newContext(options);
      if (!isNewcomer) await context.addInitScript(knowTheGame);
      players.push(new Player(await context.newPage()));
      return players.at(-1);
    });
    for (const { page } of players) await page.context().close();
    expect(players.flatMap(({ errors }) => errors)).toEqual([]);
  },
});

/** Waits until `look` gives `expected` for every one of `players`. */
export async function allSee(players: Player[], look: (player: Player) => unknown, expected) {
  await expect.poll(() => Promise.all(players.map(look))).toEqual(players.map(() => expected));
}

/** A picture in one colour, which a test can find on a canvas. */
export function plainPicture(colour: string, width = 128, height = 128) {
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">
    <circle cx="${width / 2}" cy="${height / 2}" r="${width * 0.4}" fill="${colour}"/>
  </svg>`;
}
