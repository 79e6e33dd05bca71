import type { Hash } from "../protocol/generated";
import { type Bytes, checked, type Download, hashOf } from "./download";

const HEADER = "runeloom-pack 1";
const MAX_BYTES = 16 << 20;
const HINT_DIGITS = 8;
/** With less than this share of the pack missing, single objects are the cheaper way. */
const LEAST_MISSING = 0.25;

export function parsePack(pack: Bytes): Map<Hash, Bytes> {
  let at = 0;
  const line = (): string => {
    const end = pack.indexOf(0x0a, at);
    if (end < 0) throw new Error("the pack is cut short");
    const text = new TextDecoder().decode(pack.subarray(at, end));
    at = end + 1;
    return text;
  };
  if (line() !== HEADER) throw new Error(`a pack must start with "${HEADER}"`);
  const objects = new Map<Hash, Bytes>();
  while (at < pack.length) {
    const size = line();
    if (!/^\d+$/.test(size)) throw new Error("a size in the pack is malformed");
    if (at + Number(size) > pack.length) throw new Error("the pack is cut short");
    // A copy, since storing a view would store the whole buffer under it.
    const bytes = pack.slice(at, at + Number(size));
    objects.set(hashOf(bytes), bytes);
    at += bytes.length;
  }
  return objects;
}

/** The built-in world's objects as one download. */
export class Pack {
  private readonly hash: Hash;
  private readonly hints: ReadonlySet<string>;

  /** `offer` is the pack's hash, and then how each of its objects' hashes begins. */
  constructor(
    offer: string,
    private readonly download: Download,
  ) {
    const [hash = "", ...hints] = offer.split(" ");
    this.hash = hash;
    this.hints = new Set(hints);
  }

  mayHold(hash: Hash): boolean {
    return this.hints.has(hash.slice(0, HINT_DIGITS));
  }

  /** Empty if it would add too little to `atHand`, or can't be had. Its objects then come singly. */
  async open(atHand: readonly Hash[]): Promise<Map<Hash, Bytes>> {
    const held = new Set(atHand.filter((hash) => this.mayHold(hash))).size;
    if (held > this.hints.size * (1 - LEAST_MISSING)) return new Map();
    for (const fresh of [false, true]) {
      try {
        const bytes = await this.download(`packs/${this.hash}`, fresh, MAX_BYTES);
        return parsePack(checked(bytes, this.hash));
      } catch {}
    }
    return new Map();
  }
}
