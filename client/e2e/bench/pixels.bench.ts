// Times a save until its pixels are on the map in Chromium. `npm run bench:pixels`; RUNELOOM_BIN
// names the binary, which should be a release build, and ROUNDS says how many saves of each kind.

import { setTimeout as sleep } from "node:timers/promises";
import { expect, plainPicture, test } from "../support";
import { GLADE, GLADE_FILE } from "../support/glade";

const ROUNDS = Number(process.env.ROUNDS ?? 30);
const WARM_UP_ROUNDS = 3;
/** Saves that follow each other more closely are taken for one. */
const PAUSE = 250;
const TARGET = 100;
const WALL_RULE = "world/rules/tiles/wall.luau";
const rgb = (colour) => `rgb(${colour})`;

/** In the page: `window.changed` resolves after the first frame that has `colour` at that point. */
function awaitColour(host, { x, y, colour }) {
  const { root } = window.runeloom.scene();
  const isShown = () => {
    // Reading pixels is slow enough to be in the way, so it waits until there can be news.
    if (window.runeloom.scene().root === root) return false;
    const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    for (const layer of host.querySelectorAll("canvas:not([hidden])")) {
      const { left, top } = layer.getBoundingClientRect();
      const [column, row] = [x - left, y - top].map((css) => Math.round(css * devicePixelRatio));
      pen.drawImage(layer, column, row, 1, 1, 0, 0, 1, 1);
    }
    return String(pen.getImageData(0, 0, 1, 1).data.slice(0, 3)) === String(colour);
  };
  window.changed = new Promise((resolve) => {
    const look = () =>
      requestAnimationFrame(() => setTimeout(() => (isShown() ? resolve() : look())));
    look();
  });
}

test("save to changed pixels", async ({ server, newPlayer }) => {
  test.setTimeout(60_000 + ROUNDS * 10_000);
  const colours = [
    [200, 30, 30],
    [30, 30, 200],
  ];
  const [red, blue] = colours.map((colour) => plainPicture(rgb(colour), 112));
  server.init({ [GLADE_FILE]: GLADE, "assets/tiles/red.svg": red, "assets/tiles/blue.svg": blue });
  const glyphs = ["red", "blue"].map(
    (tile) => /glyph = "(.)"/.exec(server.read(`world/rules/tiles/${tile}.luau`))[1],
  );
  const rule = server.read(WALL_RULE);
  await server.start();
  const player = await newPlayer();
  await player.makeRoom(server.url, "glade");
  const map = player.page.getByRole("application", { name: "Map" });

  // Each save makes a file that the browser has never seen, so no cache answers for it.
  const kinds = {
    sprite: (n) => {
      const colour = [n % 256, 200, Math.floor(n / 256)];
      return ["assets/tiles/floor.svg", plainPicture(rgb(colour), 112), [3, 1], colour];
    },
    level: (n) => {
      const text = GLADE.replace("@ . . . .", `@ . . . ${glyphs[n % 2]}`);
      return [GLADE_FILE, text.replace("down.", `down, ${n}.`), [5, 1], colours[n % 2]];
    },
    rule: (n) => {
      const text = rule.replace("wall.svg", n % 2 ? "blue.svg" : "red.svg");
      return [WALL_RULE, text.replace("through.", `through, ${n}.`), [7, 5], colours[n % 2]];
    },
  };
  const times = { sprite: [], level: [], rule: [] };
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    for (const [kind, make] of Object.entries(kinds)) {
      const [path, text, cell, colour] = make(round);
      expect(await player.cellColour(cell)).not.toEqual(colour);
      await sleep(PAUSE);
      await map.evaluate(awaitColour, { ...(await player.cell(cell)).page, colour });
      const start = performance.now();
      server.save(path, text);
      await player.page.evaluate(() => window.changed);
      if (round >= WARM_UP_ROUNDS) times[kind].push(performance.now() - start);
    }
  }

  console.log(`Milliseconds over ${ROUNDS} saves each, with the browser's answer included.\n`);
  console.log(`| save | median | 95th percentile | under ${TARGET} |\n|---|---|---|---|`);
  for (const [kind, all] of Object.entries(times)) {
    all.sort((a, b) => a - b);
    const [median, high] = [0.5, 0.95].map((at) => all[Math.round(at * (ROUNDS - 1))].toFixed(1));
    const quick = all.filter((time) => time < TARGET).length;
    console.log(`| ${kind} | ${median} | ${high} | ${quick} of ${ROUNDS} |`);
  }
});
