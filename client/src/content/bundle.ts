import { BLANK_PLAN } from "../model/draft";
import { Kinds } from "../model/kinds";
import { isMade, sheetOf } from "../model/made";
import { Terrain } from "../model/terrain";
import type { Hash, LevelEntry, LevelId, LevelSheet, Plan } from "../protocol/generated";
import { Assets } from "./assets";
import type { Decoded } from "./decoded";
import type { Objects } from "./objects";
import { Tree } from "./tree";

/** All that it takes to show one level under one root. */
export interface Bundle<Asset> {
  readonly root: Hash;
  readonly level: LevelId;
  readonly kinds: Kinds;
  readonly levels: readonly LevelEntry[];
  readonly sheet: LevelSheet;
  readonly terrain: Terrain;
  readonly tree: Tree;
  readonly assets: Assets<Asset>;
  /** What differs when a made level has this plan. */
  readonly under?: ((plan: Plan) => Pick<Bundle<Asset>, "sheet" | "terrain">) | undefined;
}

export interface Order<Content> {
  readonly root: Hash;
  readonly level: LevelId;
  /** What is shown now. */
  readonly earlier: Content | undefined;
  /** Aborts when the content is no longer awaited or shown, which frees what only it holds. */
  readonly signal: AbortSignal;
  /** Told the share that is at hand, from 0 to 1. */
  readonly progress: (share: number) => void;
}

/** What a request costs before its first byte, in bytes. */
const REQUEST_WEIGHT = 4096;

async function weightOf(tree: Tree, path: string): Promise<number> {
  return (await tree.filesOf(path)).reduce((sum, { size }) => sum + size, REQUEST_WEIGHT);
}

export async function loadBundle<Asset>(
  objects: Objects,
  decoded: Decoded<Asset>,
  { root, level, earlier, signal, progress }: Order<Bundle<Asset>>,
): Promise<Bundle<Asset>> {
  const tree = new Tree(objects, root, signal);
  const [catalogue, levels, listed] = await Promise.all([
    tree.catalogue(),
    tree.levels(),
    tree.sheet(level),
  ]);
  const sameLevel = earlier?.level === level ? earlier : undefined;
  // A room plays on when its level's file is deleted.
  const sheet = isMade(level)
    ? sheetOf(level, BLANK_PLAN, catalogue)
    : (listed ?? sameLevel?.sheet);
  if (!sheet) throw new Error(`the world has no level "${level}"`);

  // Sprites that turned up during the run are on the screen too, and must not blink.
  const paths = [...new Set([...sheet.assets, ...(sameLevel?.assets.shown ?? [])])];
  const assets = new Assets(tree, decoded, signal);
  let [done, total] = [0, 0];
  const weights = Promise.all(paths.map((path) => weightOf(tree, path))).then((all) => {
    total = all.reduce((sum, weight) => sum + weight, 0);
    return all;
  });
  await Promise.all(
    paths.map(async (path, index) => {
      const [all] = await Promise.all([weights, assets.load(path)]);
      done += all[index] ?? 0;
      progress(done / total);
    }),
  );

  const kinds = new Kinds(catalogue);
  const laid = (sheet: LevelSheet) => ({ sheet, terrain: new Terrain(sheet, kinds) });
  const under = isMade(level) ? (plan: Plan) => laid(sheetOf(level, plan, catalogue)) : undefined;
  return { root, level, kinds, levels, ...laid(sheet), tree, assets, under };
}

/** Fetches what `level` needs, and decodes none of it. It takes one file for each `idle`. */
export async function prefetch(
  tree: Tree,
  level: LevelId,
  idle: () => Promise<unknown>,
): Promise<void> {
  await idle();
  for (const path of (await tree.sheet(level))?.assets ?? []) {
    for (const file of await tree.filesOf(path)) {
      if (await tree.objects.has(file.hash)) continue;
      await idle();
      await tree.read(file);
    }
  }
}
