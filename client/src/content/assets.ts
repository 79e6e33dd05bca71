import { signal } from "@preact/signals-core";
import type { Hash } from "../protocol/generated";
import type { Bytes } from "./objects";
import type { Tree } from "./tree";

/** Turns a file into something to draw or play. It rejects a file that is neither. */
export type Decode<Asset> = (path: string, bytes: Bytes) => Promise<Asset>;

const RETRY_AFTER = 5_000;

interface Loaded<Asset> {
  readonly hash: Hash | undefined;
  /** Undefined for a file that is missing or can't be decoded, which no retry would mend. */
  readonly asset: Asset | undefined;
}

/** The decoded files under one root's `assets/`. */
export class Assets<Asset> {
  /** Counts the assets that came late, so that whoever drew without one can draw again. */
  readonly arrivals = signal(0);
  private readonly loaded = new Map<string, Loaded<Asset>>();
  private readonly asked = new Set<string>();
  private readonly inherited: ReadonlyMap<string, Loaded<Asset>>;

  constructor(
    private readonly tree: Tree,
    private readonly decode: Decode<Asset>,
    earlier?: Assets<Asset>,
  ) {
    this.inherited = new Map(earlier?.loaded);
  }

  get paths(): string[] {
    return [...this.loaded.keys()];
  }

  /** An asset that is not at hand is fetched now, and `arrivals` tells when it is. */
  get(path: string): Asset | undefined {
    const loaded = this.loaded.get(path);
    if (!loaded && !this.asked.has(path)) {
      this.asked.add(path);
      const announce = (): void => {
        this.asked.delete(path);
        this.arrivals.value++;
      };
      this.load(path).then(announce, () => setTimeout(announce, RETRY_AFTER));
    }
    return loaded?.asset;
  }

  async load(path: string): Promise<Asset | undefined> {
    let loaded = this.loaded.get(path);
    if (!loaded) {
      const hash = (await this.tree.find(`assets/${path}`))?.hash;
      loaded = this.inherited.get(path);
      if (!loaded || loaded.hash !== hash) {
        const bytes = hash === undefined ? undefined : await this.tree.objects.get(hash);
        loaded = { hash, asset: bytes && (await this.decode(path, bytes).catch(() => undefined)) };
      }
      this.loaded.set(path, loaded);
    }
    return loaded.asset;
  }
}
