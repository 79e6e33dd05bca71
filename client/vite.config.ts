import { defineConfig } from "vitest/config";

export default defineConfig({
  // Relative addresses let a proxy serve the game under any path.
  base: "./",
  publicDir: false,
  build: { assetsDir: "static", emptyOutDir: true, modulePreload: false, target: "es2023" },
  test: { include: ["tests/**/*.test.ts"] },
});
