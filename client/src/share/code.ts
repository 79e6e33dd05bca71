// A fragment as a line of letters and digits, which no chat program has a reason to change.
// `docs/sharing.md` gives the format, and `src/format/code.rs` is this file's twin.

import { concatBytes } from "@noble/hashes/utils.js";
import { deflateSync, Inflate } from "fflate";
import type { Fragment } from "../model/fragment";
import { readPayload, writePayload } from "./payload";
import { CodeError, refuse } from "./refusal";

const MARK = "RLoom";
const VERSION = 1;
const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const BLOCK = { bytes: 5, digits: 7 };
const COUNT_DIGITS = 3;
const SUM_BYTES = 4;
const MAX_BLOCKS = 150_000;
const MAX_PAYLOAD = 2 << 20;
/** A code, and all that is around it. */
const MAX_TEXT = 8 << 20;
const MAX_TRIES = 4;
/** Deflate expands a thousandfold at most, so a bomb is stopped within a megabyte of the limit. */
const SIP = 1_024;

/** Throws a `CodeError` if the fragment is too large. */
export function writeCode(fragment: Fragment): string {
  const payload = writePayload(fragment);
  if (payload.length > MAX_PAYLOAD) refuse("large");
  const deflated = deflateSync(payload, { level: 9 });
  const blocks = Math.ceil((SUM_BYTES + deflated.length) / BLOCK.bytes);
  if (blocks > MAX_BLOCKS) refuse("large");
  const bytes = new Uint8Array(blocks * BLOCK.bytes);
  bytes.set(deflated, SUM_BYTES);
  new DataView(bytes.buffer).setUint32(0, crc32(bytes.subarray(SUM_BYTES)));

  let code = MARK + VERSION + digitsOf(blocks, COUNT_DIGITS);
  for (let at = 0; at < bytes.length; at += BLOCK.bytes) {
    const number = bytes.subarray(at, at + BLOCK.bytes).reduce((sum, byte) => sum * 256 + byte, 0);
    code += digitsOf(number, BLOCK.digits);
  }
  return code;
}

/**
 * The first sound code in `text`, whatever is around it or has come between its letters. Throws a
 * `CodeError` if there is none.
 */
export function readCode(text: string): Fragment {
  return findCode(text).fragment;
}

/** Gives the bare code too. */
export function findCode(text: string): { code: string; fragment: Fragment } {
  if (text.length > MAX_TEXT) refuse("large");
  // In a link, what has come between the letters may be spelt as `%0A`.
  const letters = text.replace(/%[\da-f]{2}|[^\da-z]/gi, "");
  const errors: CodeError[] = [];
  for (const { index } of letters.matchAll(new RegExp(`${MARK}\\d`, "g"))) {
    try {
      const { code, bytes } = cutOut(letters.slice(index));
      return { code, fragment: readPayload(inflate(bytes)) };
    } catch (error) {
      if (!(error instanceof CodeError)) throw error;
      if (errors.push(error) === MAX_TRIES) break;
    }
  }
  throw errors[0] ?? new CodeError("missing");
}

/** The code that `letters` start with, and its deflated payload. */
function cutOut(letters: string): { code: string; bytes: Uint8Array } {
  const start = MARK.length + 1 + COUNT_DIGITS;
  if (letters.length < start) refuse("short");
  const version = Number(letters[MARK.length]);
  if (version !== VERSION) refuse(version > VERSION ? "newer" : "damaged");
  const blocks = numberOf(letters.slice(start - COUNT_DIGITS, start));
  if (blocks > MAX_BLOCKS) refuse("large");
  const end = start + blocks * BLOCK.digits;
  if (letters.length < end) refuse("short");

  const bytes = new Uint8Array(blocks * BLOCK.bytes);
  const view = new DataView(bytes.buffer);
  for (let block = 0; block < blocks; block++) {
    const at = start + block * BLOCK.digits;
    const number = numberOf(letters.slice(at, at + BLOCK.digits));
    if (number >= 256 ** BLOCK.bytes) refuse("damaged");
    view.setUint8(block * BLOCK.bytes, Math.floor(number / 2 ** 32));
    view.setUint32(block * BLOCK.bytes + 1, number % 2 ** 32);
  }
  const deflated = bytes.subarray(SUM_BYTES);
  if (blocks === 0 || view.getUint32(0) !== crc32(deflated)) refuse("damaged");
  return { code: letters.slice(0, end), bytes: deflated };
}

function inflate(deflated: Uint8Array): Uint8Array {
  const parts: Uint8Array[] = [];
  let length = 0;
  const inflater = new Inflate((part) => {
    parts.push(part);
    length += part.length;
  });
  try {
    for (let at = 0; at < deflated.length && length <= MAX_PAYLOAD; at += SIP) {
      inflater.push(deflated.subarray(at, at + SIP), at + SIP >= deflated.length);
    }
  } catch {
    refuse("damaged");
  }
  return length > MAX_PAYLOAD ? refuse("large") : concatBytes(...parts);
}

function numberOf(digits: string): number {
  return [...digits].reduce((sum, digit) => sum * 62 + DIGITS.indexOf(digit), 0);
}

function digitsOf(number: number, count: number): string {
  return count === 0 ? "" : digitsOf(Math.floor(number / 62), count - 1) + DIGITS[number % 62];
}

/** As in gzip. fflate keeps its own to itself. */
function crc32(bytes: Uint8Array): number {
  let sum = -1;
  for (const byte of bytes) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return ~sum >>> 0;
}
