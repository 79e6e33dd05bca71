import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";

/** From the bottom. A folder may import from its own tier and those before it. */
const TIERS = [
  ["protocol"],
  ["model"],
  ["share"],
  ["content"],
  ["sync"],
  ["canvas"],
  ["loom"],
  ["map"],
  ["panels", "app"],
];
const tierOf = (path) => TIERS.findIndex((tier) => tier.includes(path.split(sep)[0]));

function faults(path, source) {
  const found = [];
  for (const [, target] of source.matchAll(/from "(\.[^"]+)"/g)) {
    if (tierOf(join(dirname(path), target)) > tierOf(path)) found.push(`imports ${target}`);
  }
  const page = /\b(document|window|localStorage)\.\w|from "(preact|@preact\/signals")/.exec(source);
  if (page && tierOf(path) < tierOf("canvas")) found.push("touches the page");
  const secure = /(?<!`)\b(crypto\.(subtle|randomUUID)|navigator\.clipboard|caches\.)/.exec(source);
  if (secure) found.push("needs a secure context");
  return found;
}

test("imports run one way, the lower layers know no page, and none needs a secure context", () => {
  const root = join(import.meta.dirname, "../src");
  const paths = readdirSync(root, { recursive: true }).filter((path) => /\.tsx?$/.test(path));
  expect(paths.length).toBeGreaterThan(0);
  for (const path of paths) {
    expect(tierOf(path), `${path} is in a known layer`).toBeGreaterThanOrEqual(0);
    expect(faults(path, readFileSync(join(root, path), "utf8")), path).toEqual([]);
  }
});

test("each such fault is caught", () => {
  const source = 'import { a } from "../sync/a"; document.title = crypto.randomUUID();';
  expect(faults(join("model", "a.ts"), source)).toEqual([
    "imports ../sync/a",
    "touches the page",
    "needs a secure context",
  ]);
});
