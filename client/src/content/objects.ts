import type { Hash } from "../protocol/generated";
import type { Bytes } from "./download";
import type { Network } from "./network";
import type { Pack } from "./pack";
import type { Shelf } from "./shelf";

export interface Sources {
  readonly network: Network;
  readonly shelf?: Shelf;
  readonly pack?: Pack;
}

interface Underway {
  readonly bytes: Promise<Bytes>;
  /** One for each who asked. Undefined stands for someone who never gives up. */
  readonly signals: Set<AbortSignal | undefined>;
}

const MEMORY_BYTES = 64 << 20;

/** Checked objects by hash, each fetched once: from memory, the shelf, the pack or the network. */
export class Objects {
  /** Least recently used first. */
  private readonly held = new Map<Hash, Bytes>();
  private readonly underway = new Map<Hash, Underway>();
  private heldBytes = 0;
  private unpacked: Promise<void> | undefined;

  constructor(
    private readonly sources: Sources,
    private readonly memoryBytes = MEMORY_BYTES,
  ) {}

  /** A download of at most `most` bytes begins only if someone still wants it by its turn. */
  async get(hash: Hash, most: number, signal?: AbortSignal): Promise<Bytes> {
    const held = this.held.get(hash);
    if (held) return this.hold(hash, held);
    let underway = this.underway.get(hash);
    if (!underway) {
      const signals: Underway["signals"] = new Set();
      const end = (): void => {
        if (this.underway.get(hash)?.signals === signals) this.underway.delete(hash);
      };
      const stopIfUnwanted = (): void => {
        if (![...signals].every((each) => each?.aborted)) return;
        // At once, so that whoever asks next starts anew.
        end();
        throw new Error("it is no longer wanted");
      };
      underway = { signals, bytes: this.find(hash, most, stopIfUnwanted).finally(end) };
      this.underway.set(hash, underway);
    }
    underway.signals.add(signal);
    return underway.bytes;
  }

  /** Whether it can be had without the network. */
  async has(hash: Hash): Promise<boolean> {
    return this.held.has(hash) || !!(await this.sources.shelf?.has(hash));
  }

  private async find(hash: Hash, most: number, stopIfUnwanted: () => void): Promise<Bytes> {
    const { network, shelf, pack } = this.sources;
    const shelved = await shelf?.get(hash);
    if (shelved) return this.hold(hash, shelved);
    if (pack?.mayHold(hash)) {
      this.unpacked ??= this.unpack(pack);
      await this.unpacked;
    }
    return this.held.get(hash) ?? this.keep(hash, await network.fetch(hash, most, stopIfUnwanted));
  }

  private async unpack(pack: Pack): Promise<void> {
    const atHand = [...this.held.keys(), ...((await this.sources.shelf?.hashes()) ?? [])];
    for (const [hash, bytes] of await pack.open(atHand)) this.keep(hash, bytes);
  }

  private keep(hash: Hash, bytes: Bytes): Bytes {
    this.sources.shelf?.put(hash, bytes);
    return this.hold(hash, bytes);
  }

  private hold(hash: Hash, bytes: Bytes): Bytes {
    if (!this.held.delete(hash)) this.heldBytes += bytes.length;
    this.held.set(hash, bytes);
    for (const [oldest, { length }] of this.held) {
      if (this.heldBytes <= this.memoryBytes) break;
      this.held.delete(oldest);
      this.heldBytes -= length;
    }
    return bytes;
  }
}
