import type { Animation } from "../protocol/generated";
import type { Bytes } from "./download";

/** Turns files into things to draw or play. */
export interface Codec<Asset> {
  /** It rejects a file that is neither a picture nor a sound. */
  decode(path: string, bytes: Bytes): Promise<Asset>;
  animate(animation: Animation, pictures: Asset[]): Asset | undefined;
  free(asset: Asset): void;
}

interface Share<Asset> {
  /** Undefined for a file that can't be decoded, which no retry would mend. */
  readonly asset: Promise<Asset | undefined>;
  readonly holders: Set<AbortSignal>;
}

/** Decoded assets, shared by all the roots and levels that hold them, and freed with the last. */
export class Decoded<Asset> {
  private readonly shares = new Map<string, Share<Asset>>();

  constructor(readonly codec: Codec<Asset>) {}

  has(key: string): boolean {
    return this.shares.has(key);
  }

  /** Holds the asset until `holder` aborts. `make` is called only if nobody holds it yet. */
  hold(
    key: string,
    holder: AbortSignal,
    make?: () => Promise<Asset | undefined>,
  ): Promise<Asset | undefined> {
    holder.throwIfAborted();
    const { asset, holders }: Share<Asset> = this.shares.get(key) ?? {
      asset: Promise.resolve(make?.()).catch(() => undefined),
      holders: new Set(),
    };
    this.shares.set(key, { asset, holders });
    const letGo = (): void => {
      if (!holders.delete(holder) || holders.size > 0) return;
      this.shares.delete(key);
      void asset.then((made) => made && this.codec.free(made));
    };
    holders.add(holder);
    holder.addEventListener("abort", letGo, { once: true });
    return asset;
  }
}
