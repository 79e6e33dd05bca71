import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

function chromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const found = process.env.CHROMIUM || candidates.find((path) => existsSync(path));
  if (!found) throw new Error("Chromium is not on PATH. Install it, or name it in CHROMIUM.");
  return found;
}

export default defineConfig({
  testDir: "e2e",
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  // Ceilings for a loaded machine. Tests wait on conditions, so they cost nothing on an idle one.
  timeout: 240_000,
  expect: { timeout: 30_000 },
  use: {
    actionTimeout: 30_000,
    viewport: { width: 1366, height: 768 },
    // With no GPU, motion is most of what a page costs. A test of motion asks for it.
    contextOptions: { reducedMotion: "reduce" },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: chromium(),
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
        "--no-first-run",
        // Unlike localhost, this name gives no secure context, as for a friend on a LAN.
        "--host-resolver-rules=MAP lan.test 127.0.0.1",
        "--no-proxy-server",
      ],
    },
  },
});
