import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";

const NOBODY = 65534;

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** The system's nginx, unprivileged and in a folder of its own. */
export class Nginx {
  readonly folder = mkdtempSync(join(tmpdir(), "runeloom-nginx-"));
  readonly store = join(this.folder, "store");
  url = "";
  private child;

  /** Serves `store` as the docs say. */
  async start() {
    const port = await freePort();
    this.url = `http://127.0.0.1:${port}/store/`;
    await this.run(`server {
      listen 127.0.0.1:${port};
      location /store/ {
        root .;
        add_header Access-Control-Allow-Origin * always;
      }
    }`);
  }

  async run(server: string) {
    const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    writeFileSync(
      join(this.folder, "nginx.conf"),
      `daemon off; master_process off; pid nginx.pid; events {}
      http {
        access_log off;
        ${temporary.map((name) => `${name}_temp_path ${name};`).join(" ")}
        ${server}
      }`,
    );
    chmodSync(this.folder, 0o777);
    this.child = spawn("nginx", ["-p", this.folder, "-c", "nginx.conf", "-e", "error.log"], {
      env: { PATH: `${process.env.PATH}:/usr/sbin` },
      stdio: ["ignore", "ignore", "inherit"],
      ...(process.getuid() === 0 && { uid: NOBODY, gid: NOBODY }),
    });
    // It writes its id once it listens.
    await expect.poll(() => existsSync(join(this.folder, "nginx.pid"))).toBe(true);
  }

  async stop() {
    if (this.child?.exitCode !== null || this.child.signalCode) return;
    this.child.kill();
    await once(this.child, "exit");
  }

  async dispose() {
    await this.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
