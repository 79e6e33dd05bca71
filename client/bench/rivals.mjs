// The two servers that the reload benchmark compares, each on a folder of its own, with one client.

import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decode, encode } from "@msgpack/msgpack";

/** @import { ClientMessage, RoomMade, ServerMessage } from "../src/protocol/generated" */
/** @typedef {"sprite" | "level" | "rule"} Kind */
/**
 * @typedef {object} Rival
 * @property {(kind: Kind, version: number) => Promise<number>} save Milliseconds from before the
 *   write until the client hears of it.
 * @property {() => Promise<void>} stop
 */
/** @typedef {(assets: string) => void} Fill Adds assets to a folder that has `creatures/`. */

const PATIENCE = 60_000;
const SPRITE = "assets/creatures/shade.svg";
const VITE = join(import.meta.dirname, "../node_modules/vite/bin/vite.js");

/** @param {string} program @param {string[]} args @param {string} cwd */
async function launch(program, args, cwd) {
  const env = { ...process.env, NO_COLOR: "1" };
  const child = spawn(program, args, { cwd, env, stdio: ["pipe", "pipe", "ignore"] });
  process.once("exit", () => child.kill());
  /** @type {string} */
  const address = await new Promise((resolve, reject) => {
    child.once("error", reject).once("exit", () => reject(new Error(`${program} did not start`)));
    child.stdout.on("data", (text) => {
      const found = /127\.0\.0\.1:\d+/.exec(String(text));
      if (found) resolve(found[0]);
    });
  });
  const stop = async () => {
    child.kill();
    await once(child, "exit");
  };
  return { address, stop };
}

/**
 * The time at which the first message came that `wanted` holds for.
 * @param {WebSocket} socket @param {(data: string | ArrayBuffer) => boolean} wanted
 * @returns {Promise<number>}
 */
function heard(socket, wanted) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`${socket.url} stayed silent`)), PATIENCE);
    socket.onmessage = ({ data }) => {
      const now = performance.now();
      if (!wanted(data)) return;
      clearTimeout(timer);
      resolve(now);
    };
  });
}

/** @param {string} path @param {string} text @param {Promise<number>} news */
async function timed(path, text, news) {
  const start = performance.now();
  writeFileSync(path, text);
  return (await news) - start;
}

/** @param {string} svg @param {number} version */
function redrawn(svg, version) {
  return svg.replace("</svg>", `<circle r="${version}"/></svg>`);
}

/** @param {string} binary @param {string} dir @param {Fill} fill @returns {Promise<Rival>} */
export async function runeloom(binary, dir, fill) {
  execFileSync(binary, ["init", "grove"], { cwd: dir, stdio: "ignore" });
  fill(join(dir, "grove/assets"));
  /** @param {string} path @param {(text: string, version: number) => string} change */
  const file = (path, change) => {
    const text = readFileSync(join(dir, "grove", path), "utf8");
    return { path: join(dir, "grove", path), text, change };
  };
  const files = {
    sprite: file(SPRITE, redrawn),
    level: file("world/levels/first-light.toml", (text, n) =>
      text.replace("limit = 20", `limit = ${20 + n}`),
    ),
    rule: file("world/rules/creatures/shade.luau", (text, n) =>
      text.replace("chance(3, 4)", `chance(3, ${4 + n})`),
    ),
  };
  const { address, stop } = await launch(binary, ["serve", "grove", "--bind", "127.0.0.1:0"], dir);
  const key = randomBytes(16).toString("hex");
  const made = await fetch(`http://${address}/api/rooms`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ world: "grove", level: "first-light", key }),
  });
  /** @type {RoomMade} */
  const link = await made.json();
  const socket = new WebSocket(`ws://${address}/ws`);
  socket.binaryType = "arraybuffer";
  await once(socket, "open");

  let root = "";
  const newRoot = () =>
    heard(socket, (data) => {
      const message = /** @type {ServerMessage} */ (decode(/** @type {ArrayBuffer} */ (data)));
      if (!("root" in message) || message.root === root) return false;
      root = message.root;
      return true;
    });
  /** @type {ClientMessage} */
  const hello = { type: "hello", version: 1, key, name: "Ash", resume: [], ...link };
  socket.send(encode(hello).slice());
  await newRoot();
  return {
    save(kind, version) {
      const { path, text, change } = files[kind];
      return timed(path, change(text, version), newRoot());
    },
    stop,
  };
}

/** A page that accepts a new picture, JSON file or module without a reload.
 * @param {string} dir @param {Fill} fill @returns {Promise<Rival>} */
export async function vite(dir, fill) {
  fill(join(dir, "assets"));
  const svg = readFileSync(join(import.meta.dirname, "../..", SPRITE), "utf8");
  /** @type {Record<Kind, { path: string, text: (version: number) => string }>} */
  const files = {
    sprite: { path: SPRITE, text: (n) => redrawn(svg, n) },
    level: { path: "level.json", text: (n) => JSON.stringify({ limit: 20 + n }) },
    rule: { path: "rule.js", text: (n) => `export default (self) => self.chance(3, ${4 + n});` },
  };
  const all = Object.values(files);
  for (const { path, text } of all) writeFileSync(join(dir, path), text(0));
  const imports = all.map(({ path }) => `import "./${path}";\n`).join("");
  writeFileSync(join(dir, "main.js"), `${imports}import.meta.hot.accept();\n`);
  const flags = ["--host", "127.0.0.1", "--port", "0"];
  const { address, stop } = await launch(process.execPath, [VITE, ...flags], dir);
  // Vite only tells of the modules that a page has loaded.
  const load = async () => {
    for (const path of ["main.js", ...all.map(({ path }) => `${path}?import`)]) {
      await (await fetch(`http://${address}/${path}`)).arrayBuffer();
    }
  };
  await load();
  const socket = new WebSocket(`ws://${address}/`, "vite-hmr");
  /** @param {string} type */
  const message = (type) => heard(socket, (data) => JSON.parse(String(data)).type === type);
  await message("connected");
  return {
    async save(kind, version) {
      const { path, text } = files[kind];
      const time = await timed(join(dir, path), text(version), message("update"));
      await load();
      return time;
    },
    stop,
  };
}
