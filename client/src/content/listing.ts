import type { Hash } from "../protocol/generated";

export interface Entry {
  readonly hash: Hash;
  readonly size: number;
}

/** A folder's entries by name. A folder's own name ends in a slash. */
export type Listing = ReadonlyMap<string, Entry>;

const HEADER = "runeloom-tree 1";
const LINE = /^([0-9a-f]{64}) (0|[1-9]\d*) ([^/]+\/?)$/;

export function parseListing(bytes: Uint8Array): Listing {
  const [header, ...lines] = new TextDecoder("utf-8", { fatal: true }).decode(bytes).split("\n");
  if (header !== HEADER) throw new Error(`a folder's listing must start with "${HEADER}"`);
  if (lines.pop() !== "") throw new Error("a folder's listing is cut short");
  const listing = new Map<string, Entry>();
  for (const [index, line] of lines.entries()) {
    const [, hash, size, name] = LINE.exec(line) ?? [];
    if (!hash || !name || listing.has(name)) {
      throw new Error(`line ${index + 2} of a folder's listing is malformed`);
    }
    listing.set(name, { hash, size: Number(size) });
  }
  return listing;
}
