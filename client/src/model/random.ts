import { bytesToHex } from "@noble/hashes/utils.js";

/** `getRandomValues`, unlike `randomUUID`, is there on plain HTTP too. */
export function randomHex(bytes: number): string {
  return bytesToHex(crypto.getRandomValues(new Uint8Array(bytes)));
}
