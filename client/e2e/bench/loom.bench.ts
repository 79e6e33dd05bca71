// Times the script in each frame while a vast, running design is dragged and panned in Chromium.
// `npm run bench:loom`. MOVES says how long each gesture is, and SPEED how fast the run goes. ONLY
// picks rows by a pattern. With TRACES, a folder, each row's trace is kept there for DevTools.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support";
import type { Player } from "../support/player";
import { CATEGORIES, framesOf, percentile } from "./trace";
import { RUNES, THREADS, wilds } from "./wilds";

const MOVES = Number(process.env.MOVES ?? 240);
const SPEED = Number(process.env.SPEED ?? 30);
const { ONLY = "", TRACES } = process.env;
const TARGET = 8;
/** The rune that is gripped: near the middle, and in the upper half. */
const HELD = RUNES / 2 - 75;
/** With how many CSS pixels to a unit. The middle three are as far out as each kind of detail is drawn. */
const VIEWS = {
  "all in view": undefined,
  "stones, no words": 0.17,
  "some words": 0.41,
  "all words": 0.51,
  close: 1,
};
const SAMPLES = "disabled-by-default-v8.cpu_profiler";
const HEADS = [
  ...["view", "gesture", "frames", "script, median", "script, p95", "its CPU, p95"],
  ...["its CPU, worst", "main thread's CPU, p95", "frame's length, median"],
];

function printRow(cells: unknown[]) {
  console.log(`| ${cells.join(" | ")} |`);
}

/** As text, since Playwright is slow to carry so many objects out of the page. */
async function runesOf({ page }: Player) {
  return JSON.parse(await page.evaluate(() => JSON.stringify(window.runeloom.runes())));
}

function runeOf({ page }: Player, index: number) {
  return page.evaluate((id) => window.runeloom.runes().find((rune) => rune.id === id), `r${index}`);
}

async function zoomOf(player: Player) {
  const [a, b] = [await runeOf(player, 0), await runeOf(player, 1)];
  return (b.page.x - a.page.x) / (b.at[0] - a.at[0]);
}

/** Fits the design, and then turns the wheel over its middle. */
async function view(player: Player, zoom: number | undefined) {
  const { x, y } = await player.spot("Loom", 0.5, 0.5);
  await player.page.mouse.move(x, y);
  await player.page.keyboard.press("f");
  for (let now = await zoomOf(player); zoom && now < zoom; ) {
    await player.page.mouse.wheel(0, Math.max(-150, Math.log(now / zoom) / 0.0018 - 1));
    await expect.poll(() => zoomOf(player)).toBeGreaterThan(now);
    now = await zoomOf(player);
  }
}

/** Boxes the upper half of the design, so that threads stretch to the half that stays. */
async function selectHalf(player: Player) {
  await view(player, undefined);
  const [first, last] = [await runeOf(player, 0), await runeOf(player, RUNES / 2 - 1)];
  await player.page.keyboard.down("Shift");
  await player.drag(
    { x: first.page.x - 6, y: first.page.y - 30 },
    { x: last.page.x + 8, y: last.page.y + 5 },
  );
  await player.page.keyboard.up("Shift");
}

/** Loops twice at about 10 pixels a move, and lets go a little way from where it began. */
async function sweep({ page: { mouse } }: Player, { x, y }, button: "left" | "middle") {
  await mouse.move(x, y);
  await mouse.down({ button });
  for (let move = 1; move <= MOVES; move++) {
    const angle = (move * Math.PI) / 60;
    await mouse.move(x + 190 * Math.sin(angle) + 20, y + 190 * (1 - Math.cos(angle)));
  }
  await mouse.up({ button });
}

test("script time in a frame", async ({ server, newPlayer, browser }) => {
  test.setTimeout(30 * 60_000);
  await server.init({ "world/levels/wilds.toml": wilds() }).start();
  const player = await newPlayer({ viewport: { width: 1920, height: 1080 } });
  const { page } = player;
  await player.makeRoom(server.url, "wilds");
  expect([
    (await runesOf(player)).length,
    await page.evaluate(() => window.runeloom.threads().length),
  ]).toEqual([RUNES, THREADS]);
  expect((await runesOf(player)).filter(({ flaw }) => flaw)).toEqual([]);
  for (let { speed } = await player.run(); speed < SPEED; { speed } = await player.run()) {
    await page.keyboard.press("]");
    await expect.poll(async () => (await player.run()).speed).toBeGreaterThan(speed);
  }
  if (!(await player.run()).playing) await page.keyboard.press("Space");

  const { speed } = await player.run();
  console.log(
    `${RUNES} runes, ${THREADS} threads, ${speed} steps a second. Milliseconds in a frame.\n`,
  );
  printRow(HEADS);
  printRow(HEADS.map(() => "---"));
  let worst = 0;
  for (const [name, zoom] of Object.entries(VIEWS)) {
    for (const gesture of ["pan", "drag 1", `drag ${RUNES / 2}`]) {
      if (!new RegExp(ONLY).test(`${name} ${gesture}`)) continue;
      const count = Number(gesture.split(" ")[1] ?? 0);
      await page.keyboard.press("Escape");
      if (count > 1) await selectHalf(player);
      await view(player, zoom);
      const [before, step] = [await runesOf(player), await player.step()];
      const held = await runeOf(player, HELD);

      await browser.startTracing(page, {
        categories: TRACES ? [...CATEGORIES, SAMPLES] : CATEGORIES,
      });
      await sweep(player, held.page, count > 0 ? "left" : "middle");
      await expect(player.connection).toHaveText(/saved/i);
      const steps = (await player.step()) - step;
      const trace = await browser.stopTracing();
      if (TRACES) writeFileSync(join(TRACES, `${name} ${gesture}.json`), trace);

      const places = new Map(before.map(({ id, at }) => [id, String(at)]));
      const moved = (await runesOf(player)).filter(({ id, at }) => places.get(id) !== String(at));
      expect(moved.length, "runes moved").toBe(count);
      expect((await runeOf(player, HELD)).page).not.toEqual(held.page);
      expect(steps, "steps taken meanwhile").toBeGreaterThan(0);
      if (count > 0) await page.keyboard.press("Control+z");

      const frames = framesOf(trace);
      const moving = frames.filter(({ moves }) => moves > 0);
      const at = (key, share, among = moving) =>
        percentile(
          among.map((frame) => frame[key]),
          share,
        );
      const figures = [at("script", 0.5), at("script", 0.95), at("scriptCpu", 0.95)];
      figures.push(at("scriptCpu", 1, frames), at("busyCpu", 0.95), at("length", 0.5));
      worst = Math.max(worst, figures[1]);
      printRow([name, gesture, moving.length, ...figures.map((it) => it.toFixed(1))]);
    }
  }

  const verdict = worst < TARGET ? "meets" : "misses";
  console.log(
    `\nThe worst p95 is ${worst.toFixed(1)} ms, which ${verdict} the target of ${TARGET}.`,
  );
});
