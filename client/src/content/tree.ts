import type {
  Animation,
  Catalogue,
  Hash,
  LevelEntry,
  LevelId,
  LevelSheet,
} from "../protocol/generated";
import type { Bytes } from "./download";
import { type Entry, type Listing, parseListing } from "./listing";
import type { Objects } from "./objects";

const MAX_LISTING_BYTES = 16 << 20;

/** Roots share most of their folders, so a listing is parsed once while its bytes are in memory. */
const parsed = new WeakMap<Bytes, Listing>();

/** The files under one root. Only the folders on the way to a wanted file are fetched. */
export class Tree {
  private animations: Record<string, Animation> | undefined;

  /** Once `signal` aborts, no further download begins for this tree's sake. */
  constructor(
    readonly objects: Objects,
    readonly root: Hash,
    readonly signal?: AbortSignal,
  ) {}

  async find(path: string): Promise<Entry | undefined> {
    let entry: Entry | undefined = { hash: this.root, size: 0 };
    for (const name of path.normalize("NFC").match(/[^/]+\/?/g) ?? []) {
      entry = (await this.listing(entry.hash)).get(name);
      if (!entry) break;
    }
    return entry;
  }

  read({ hash, size }: Entry): Promise<Bytes> {
    return this.objects.get(hash, size, this.signal);
  }

  catalogue(): Promise<Catalogue> {
    return this.json("derived/catalogue.json");
  }

  levels(): Promise<LevelEntry[]> {
    return this.json("derived/levels.json");
  }

  /** Undefined if the world has no such level. */
  sheet(level: LevelId): Promise<LevelSheet | undefined> {
    return this.jsonIfAny(`derived/levels/${level}.json`);
  }

  /** Undefined unless `path`, under `assets/`, is an animation. */
  async animation(path: string): Promise<Animation | undefined> {
    if (!/\.anim\.toml$/i.test(path)) return undefined;
    this.animations ??= await this.jsonIfAny("derived/animations.json");
    return this.animations?.[path.normalize("NFC")];
  }

  /** The files that it takes to show or play `path`, under `assets/`. */
  async filesOf(path: string): Promise<Entry[]> {
    const paths = (await this.animation(path))?.pictures ?? [path];
    const entries = await Promise.all(paths.map((each) => this.find(`assets/${each}`)));
    return entries.filter((entry) => entry !== undefined);
  }

  private async json<T>(path: string): Promise<T> {
    const value = await this.jsonIfAny<T>(path);
    if (value === undefined) throw new Error(`the world has no ${path}`);
    return value;
  }

  private async jsonIfAny<T>(path: string): Promise<T | undefined> {
    const entry = await this.find(path);
    return entry && JSON.parse(new TextDecoder().decode(await this.read(entry)));
  }

  private async listing(hash: Hash): Promise<Listing> {
    const bytes = await this.read({ hash, size: MAX_LISTING_BYTES });
    const listing = parsed.get(bytes) ?? parseListing(bytes);
    parsed.set(bytes, listing);
    return listing;
  }
}
