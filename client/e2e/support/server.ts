import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { expect } from "@playwright/test";

export const BINARY = resolve(
  process.env.RUNELOOM_BIN || join(import.meta.dirname, "../../../target/debug/runeloom"),
);

/** The real binary, in a temporary folder of its own. */
export class Server {
  /** All that it has printed, across restarts. */
  terminal = "";
  port = 0;
  readonly folder = mkdtempSync(join(tmpdir(), "runeloom-"));
  world: string | undefined;
  env: Record<string, string> = {};
  private child;

  /** As a friend on a LAN reaches it: by a name, on plain HTTP. */
  get url() {
    return `http://lan.test:${this.port}/`;
  }

  /** Makes an editable world, to be served in place of the built-in one. */
  init(files: Record<string, string> = {}) {
    this.world = join(this.folder, "grove");
    execFileSync(BINARY, ["init", this.world], { stdio: "pipe" });
    for (const [path, text] of Object.entries(files)) this.save(path, text);
    return this;
  }

  read(path: string) {
    return readFileSync(join(this.world, path), "utf8");
  }

  /** Writes aside and renames, as most editors do. */
  save(path: string, text: string | Uint8Array) {
    const [aside, file] = [join(this.folder, "saving"), join(this.world, path)];
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(aside, text);
    renameSync(aside, file);
  }

  remove(path: string) {
    rmSync(join(this.world, path));
  }

  keepOnlyLevel(id: string) {
    for (const folder of ["world/solutions", "world/levels"]) {
      const others = readdirSync(join(this.world, folder)).filter((file) => file !== `${id}.toml`);
      for (const file of others) this.remove(`${folder}/${file}`);
    }
  }

  /** Takes a free port at first, and the same one after a stop. */
  async start(...more: string[]) {
    const from = this.terminal.length;
    const worlds = this.world ? [this.world] : [];
    const flags = ["--bind", `127.0.0.1:${this.port}`, "--data", join(this.folder, "data")];
    flags.push("--allow-host", "lan.test");
    const env = { ...process.env, NO_COLOR: "1", ...this.env };
    this.child = spawn(BINARY, ["serve", ...worlds, ...flags, ...more], { cwd: this.folder, env });
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        this.terminal += text;
      });
    }
    const link = /https?:\/\/(?:127\.0\.0\.1|localhost):(\d+)/;
    await expect.poll(() => this.terminal.slice(from)).toMatch(link);
    this.port = Number(link.exec(this.terminal.slice(from))[1]);
    return this;
  }

  signal(signal: string) {
    this.child.kill(signal);
  }

  async stop(signal = "SIGTERM") {
    if (this.child?.exitCode !== null || this.child.signalCode) return;
    this.child.kill(signal);
    await once(this.child, "exit");
  }

  async dispose() {
    await this.stop("SIGKILL");
    rmSync(this.folder, { recursive: true, force: true });
  }

  async metric(name: string) {
    const text = await (await fetch(`http://127.0.0.1:${this.port}/metrics`)).text();
    return Number(new RegExp(`^runeloom_${name} (.+)$`, "m").exec(text)[1]);
  }

  async root() {
    return (await this.content("roots/grove")).trim();
  }

  /** The path of every object under a root, by its hash. The root's own is `/`. */
  async paths(hash: string, path = "/", found = new Map<string, string>()) {
    found.set(hash, path);
    if (!path.endsWith("/")) return found;
    const listing = await this.content(`objects/${hash.slice(0, 2)}/${hash.slice(2)}`);
    for (const [, child, name] of listing.matchAll(/^([0-9a-f]{64}) \d+ (.+)$/gm)) {
      await this.paths(child, path + name, found);
    }
    return found;
  }

  private async content(path: string) {
    const response = await fetch(`http://127.0.0.1:${this.port}/content/${path}`);
    expect(response.status, path).toBe(200);
    return response.text();
  }
}
