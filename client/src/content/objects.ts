import { blake3 } from "@noble/hashes/blake3.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import type { Hash } from "../protocol/generated";

export type Bytes = Uint8Array<ArrayBuffer>;

/** Fetches a path under `content/`. With `fresh`, no cache on the way may answer. */
export type Download = (path: string, fresh: boolean) => Promise<Bytes>;

export interface ObjectLimits {
  /** The pause before each further attempt, in milliseconds. */
  readonly retries: readonly number[];
  readonly cacheBytes: number;
}

const LIMITS: ObjectLimits = { retries: [100, 400, 1500], cacheBytes: 64 << 20 };
const DOWNLOAD_TIMEOUT = 60_000;

export function httpDownload(base: URL): Download {
  return async (path, fresh) => {
    const response = await fetch(new URL(path, base), {
      cache: fresh ? "reload" : "default",
      signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT),
    });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Objects by hash: fetched once, checked, and kept while there is room. */
export class Objects {
  /** Least recently used first. */
  private readonly held = new Map<Hash, Bytes>();
  private readonly underway = new Map<Hash, Promise<Bytes>>();
  private heldBytes = 0;

  constructor(
    private readonly download: Download,
    private readonly limits: ObjectLimits = LIMITS,
  ) {}

  async get(hash: Hash): Promise<Bytes> {
    const held = this.held.get(hash);
    if (held) {
      this.held.delete(hash);
      this.held.set(hash, held);
      return held;
    }
    let underway = this.underway.get(hash);
    if (!underway) {
      underway = this.fetch(hash).finally(() => this.underway.delete(hash));
      this.underway.set(hash, underway);
    }
    return underway;
  }

  private async fetch(hash: Hash): Promise<Bytes> {
    for (let attempt = 0; ; attempt++) {
      try {
        const path = `objects/${hash.slice(0, 2)}/${hash.slice(2)}`;
        const bytes = await this.download(path, attempt > 0);
        if (bytesToHex(blake3(bytes)) !== hash) throw new Error("it arrived damaged");
        this.keep(hash, bytes);
        return bytes;
      } catch (cause) {
        const pause = this.limits.retries[attempt];
        if (pause === undefined) {
          throw new Error(`can't fetch object ${hash.slice(0, 12)}: ${messageOf(cause)}`);
        }
        await new Promise((resolve) => setTimeout(resolve, pause));
      }
    }
  }

  private keep(hash: Hash, bytes: Bytes): void {
    this.held.set(hash, bytes);
    this.heldBytes += bytes.length;
    for (const [oldest, { length }] of this.held) {
      if (this.heldBytes <= this.limits.cacheBytes) break;
      this.held.delete(oldest);
      this.heldBytes -= length;
    }
  }
}
