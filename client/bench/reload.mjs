// Times a save until a connected client hears of it: Runeloom's new root against Vite's HMR
// message, in turns. `npm run bench:reload [-- ROUNDS]`; RUNELOOM_BIN names a binary to use.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { runeloom, vite } from "./rivals.mjs";

/** @import { Fill, Kind } from "./rivals.mjs" */

const ROUNDS = Number(process.argv[2] ?? 30);
const WARM_UP_ROUNDS = 3;
/** Both servers take saves that follow each other more closely for one. */
const PAUSE = 100;
/** Lets both finish their first scan. */
const SETTLING = 4_000;
/** @type {Kind[]} */
const KINDS = ["sprite", "level", "rule"];
/** The sprite that is saved lies in `creatures`.
 * @type {{ name: string, assets: number, folder: (n: number) => string }[]} */
const WORLDS = [
  { name: "as `init` makes it", assets: 0, folder: () => "" },
  { name: "10,000 assets in 100 folders", assets: 10_000, folder: (n) => `art/${n % 100}` },
  { name: "10,000 assets beside the sprite", assets: 10_000, folder: () => "creatures" },
];

function build() {
  const args = ["build", "--release", "--message-format=json-render-diagnostics"];
  const said = execFileSync("cargo", args, {
    cwd: join(import.meta.dirname, "../.."),
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: 64 << 20,
  });
  const messages = String(said).trim().split("\n");
  return String(messages.map((line) => JSON.parse(line).executable).findLast(Boolean));
}

/** @param {number[]} times @param {number} share */
function quantile(times, share) {
  return times.toSorted((a, b) => a - b)[Math.round(share * (times.length - 1))] ?? Number.NaN;
}

/** @param {string} binary @param {Fill} fill */
async function measure(binary, fill) {
  const top = mkdtempSync(join(tmpdir(), "runeloom-bench-"));
  process.once("exit", () => rmSync(top, { recursive: true, force: true, maxRetries: 5 }));
  const [ours, theirs] = await Promise.all([
    runeloom(binary, mkdtempSync(join(top, "runeloom-")), fill),
    vite(mkdtempSync(join(top, "vite-")), fill),
  ]);
  await sleep(SETTLING);
  /** @type {{ kind: Kind, ours: number[], theirs: number[] }[]} */
  const rows = KINDS.map((kind) => ({ kind, ours: [], theirs: [] }));
  for (let round = 1; round <= WARM_UP_ROUNDS + ROUNDS; round++) {
    for (const row of rows) {
      await sleep(PAUSE);
      const ourTime = await ours.save(row.kind, round);
      await sleep(PAUSE);
      const theirTime = await theirs.save(row.kind, round);
      if (round <= WARM_UP_ROUNDS) continue;
      row.ours.push(ourTime);
      row.theirs.push(theirTime);
    }
  }
  await Promise.all([ours.stop(), theirs.stop()]);
  return rows;
}

if (!Number.isInteger(ROUNDS) || ROUNDS < 1) throw new Error("ROUNDS is a whole number above 0");
const binary = resolve(process.env.RUNELOOM_BIN || build());
/** @type {Map<Kind, number>} */
const inFirstWorld = new Map();
console.log(`Milliseconds over ${ROUNDS} saves each: the median, and the 95th percentile.\n`);
console.log("| world | save | Runeloom | Vite | to Vite | to the first world |");
console.log("|---|---|---|---|---|---|");
for (const { name, assets, folder } of WORLDS) {
  const rows = await measure(binary, (dir) => {
    mkdirSync(join(dir, "creatures"), { recursive: true });
    for (let n = 0; n < assets; n++) {
      mkdirSync(join(dir, folder(n)), { recursive: true });
      const svg = `<svg xmlns="http://www.w3.org/2000/svg"><circle r="${n}"/></svg>`;
      writeFileSync(join(dir, folder(n), `picture-${n}.svg`), svg);
    }
  });
  for (const { kind, ours, theirs } of rows) {
    const median = quantile(ours, 0.5);
    const first = inFirstWorld.get(kind) ?? median;
    inFirstWorld.set(kind, first);
    const times = [ours, theirs].map(
      (all) => `${quantile(all, 0.5).toFixed(2)} (${quantile(all, 0.95).toFixed(1)})`,
    );
    const ratios = [quantile(theirs, 0.5), first].map((other) => `${(median / other).toFixed(2)}×`);
    console.log(`| ${[name, kind, ...times, ...ratios].join(" | ")} |`);
  }
}
