import { signal } from "@preact/signals-core";
import type { Decoded } from "./decoded";
import type { Tree } from "./tree";

const RETRY_AFTER = 5_000;

/** The decoded files under one root's `assets/`, which are held until `until` aborts. */
export class Assets<Asset> {
  /** Counts the assets that came late, so that whoever drew without one can draw again. */
  readonly arrivals = signal(0);
  /** The paths that something has tried to draw. */
  readonly shown = new Set<string>();
  /** Undefined for a file that is missing or can't be decoded. */
  private readonly loaded = new Map<string, Asset | undefined>();
  private readonly asked = new Set<string>();

  constructor(
    private readonly tree: Tree,
    private readonly decoded: Decoded<Asset>,
    private readonly until: AbortSignal,
  ) {}

  /** An asset that is not at hand is fetched now, and `arrivals` tells when it is. */
  get(path: string): Asset | undefined {
    this.shown.add(path);
    if (!this.loaded.has(path) && !this.asked.has(path)) {
      this.asked.add(path);
      const announce = (): void => {
        this.asked.delete(path);
        if (!this.until.aborted) this.arrivals.value++;
      };
      this.load(path).then(announce, () => setTimeout(announce, RETRY_AFTER));
    }
    return this.loaded.get(path);
  }

  async load(path: string): Promise<Asset | undefined> {
    if (!this.loaded.has(path)) this.loaded.set(path, await this.make(path));
    return this.loaded.get(path);
  }

  private async make(path: string): Promise<Asset | undefined> {
    const { tree, decoded, until } = this;
    const [animation, files] = await Promise.all([tree.animation(path), tree.filesOf(path)]);
    if (animation) {
      const loaded = await Promise.all(animation.pictures.map((picture) => this.load(picture)));
      const pictures = loaded.filter((picture) => picture !== undefined);
      if (pictures.length < loaded.length) return undefined;
      const key = JSON.stringify([animation, files]);
      return decoded.hold(key, until, async () => decoded.codec.animate(animation, pictures));
    }
    const [file] = files;
    if (!file) return undefined;
    // The same bytes are another thing under another extension.
    const key = file.hash + path.slice(path.lastIndexOf("."));
    if (decoded.has(key)) return decoded.hold(key, until);
    const bytes = await tree.read(file);
    return decoded.hold(key, until, () => decoded.codec.decode(path, bytes));
  }
}
