import { Kinds } from "../model/kinds";
import { Terrain } from "../model/terrain";
import type { Hash, LevelEntry, LevelId, LevelSheet } from "../protocol/generated";
import { Assets, type Decode } from "./assets";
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
  readonly assets: Assets<Asset>;
}

export interface Order<Content> {
  readonly root: Hash;
  readonly level: LevelId;
  /** What is shown now. Whatever has not changed is taken from it. */
  readonly earlier: Content | undefined;
  /** Told the share that is at hand, from 0 to 1. */
  readonly progress: (share: number) => void;
}

export async function loadBundle<Asset>(
  objects: Objects,
  decode: Decode<Asset>,
  { root, level, earlier, progress }: Order<Bundle<Asset>>,
): Promise<Bundle<Asset>> {
  const tree = new Tree(objects, root);
  const [catalogue, levels, listed] = await Promise.all([
    tree.catalogue(),
    tree.levels(),
    tree.sheet(level),
  ]);
  const sameLevel = earlier?.level === level ? earlier : undefined;
  // A room plays on when its level's file is deleted.
  const sheet = listed ?? sameLevel?.sheet;
  if (!sheet) throw new Error(`the world has no level "${level}"`);

  // Sprites that turned up during the run are on the screen too, and must not blink.
  const paths = [...new Set([...sheet.assets, ...(sameLevel?.assets.paths ?? [])])];
  const assets = new Assets(tree, decode, earlier?.assets);
  let done = 0;
  await Promise.all(
    paths.map(async (path) => {
      await assets.load(path);
      progress(++done / paths.length);
    }),
  );

  const kinds = new Kinds(catalogue);
  return { root, level, kinds, levels, sheet, terrain: new Terrain(sheet, kinds), assets };
}
