import { blake3 } from "@noble/hashes/blake3.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import type { Hash } from "../protocol/generated";

export type Bytes = Uint8Array<ArrayBuffer>;

/** Fetches at most `most` bytes from a path in a store. With `fresh`, no cache may answer. */
export type Download = (path: string, fresh: boolean, most: number) => Promise<Bytes>;

/** The server is there, but this one answer was of no use. */
export class BadAnswer extends Error {}

export function hashOf(bytes: Uint8Array): Hash {
  return bytesToHex(blake3(bytes));
}

export function checked(bytes: Bytes, hash: Hash): Bytes {
  if (hashOf(bytes) !== hash) throw new BadAnswer("it arrived damaged");
  return bytes;
}

async function bodyOf({ body }: Response, most: number, heard: () => void): Promise<Bytes> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for (const reader = body?.getReader(); reader; ) {
    const { value } = await reader.read();
    if (!value) break;
    heard();
    chunks.push(value);
    length += value.length;
    if (length > most) throw new BadAnswer("it arrived damaged");
  }
  const bytes = new Uint8Array(length);
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

/**
 * Gives up once the whole server has been silent for `patience` milliseconds. So a large file may
 * take as long as it needs on a slow line, and so may a request that the browser queues behind it.
 */
export function httpDownload(base: URL, patience: number): Download {
  let lastHeard = 0;
  const heard = (): void => {
    lastHeard = performance.now();
  };
  return async (path, fresh, most) => {
    const request = new AbortController();
    const watch = (): void => {
      const left = lastHeard + patience - performance.now();
      if (left > 0) timer = setTimeout(watch, left);
      else request.abort(new Error("the server doesn't answer"));
    };
    let timer = setTimeout(watch, patience);
    try {
      const cache = fresh ? "reload" : "default";
      const response = await fetch(new URL(path, base), { cache, signal: request.signal });
      heard();
      if (response.ok) return await bodyOf(response, most, heard);
      const Failure = response.status < 500 ? BadAnswer : Error;
      throw new Failure(`the server answered ${response.status}`);
    } catch (error) {
      request.abort();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  };
}
