import type { Catalogue, Hash, LevelEntry, LevelId, LevelSheet } from "../protocol/generated";
import { type Entry, type Listing, parseListing } from "./listing";
import type { Objects } from "./objects";

/** The files under one root. Only the folders on the way to a wanted file are fetched. */
export class Tree {
  private readonly listings = new Map<Hash, Listing>();

  constructor(
    readonly objects: Objects,
    readonly root: Hash,
  ) {}

  async find(path: string): Promise<Entry | undefined> {
    let entry: Entry | undefined = { hash: this.root, size: 0 };
    for (const name of path.normalize("NFC").match(/[^/]+\/?/g) ?? []) {
      entry = (await this.listing(entry.hash)).get(name);
      if (!entry) break;
    }
    return entry;
  }

  catalogue(): Promise<Catalogue> {
    return this.json("derived/catalogue.json");
  }

  levels(): Promise<LevelEntry[]> {
    return this.json("derived/levels.json");
  }

  /** Undefined if the world has no such level. */
  async sheet(level: LevelId): Promise<LevelSheet | undefined> {
    const path = `derived/levels/${level}.json`;
    return (await this.find(path)) && this.json<LevelSheet>(path);
  }

  private async json<T>(path: string): Promise<T> {
    const entry = await this.find(path);
    if (!entry) throw new Error(`the world has no ${path}`);
    return JSON.parse(new TextDecoder().decode(await this.objects.get(entry.hash)));
  }

  private async listing(hash: Hash): Promise<Listing> {
    if (!this.listings.has(hash)) {
      const bytes = await this.objects.get(hash);
      if (!this.listings.has(hash)) this.listings.set(hash, parseListing(bytes));
    }
    return this.listings.get(hash) ?? new Map();
  }
}
