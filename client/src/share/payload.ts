// What a code holds, before it is deflated. `src/format/code/payload.rs` is this file's twin.

import { LOOM_REACH, MAX_LABEL, MAX_NOTE, MAX_NOTES } from "../model/draft";
import { type Fragment, inOrder } from "../model/fragment";
import type { Name, Note, Point, Rune, Thread, Value } from "../protocol/generated";
import { refuse } from "./refusal";

const MOST = { names: 4_096, runes: 20_000, threads: 60_000, settings: 16 };
const NAME = /^(?!__)[\p{Alphabetic}\p{N}_-]{1,64}$/u;
const UNRULY = "\\p{Cc}\\u2028-\\u202e\\u2066-\\u2069";
const LABEL = new RegExp(`^[^${UNRULY}]{1,${MAX_LABEL}}$`, "u");
const NOTE = new RegExp(`^(?:\\n|[^${UNRULY}]){0,${MAX_NOTE}}$`, "u");

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

class Writer {
  readonly bytes: number[] = [];
  readonly names = new Map<Name, number>();
  private last: Point = [0, 0];

  count(number: number): void {
    let rest = number;
    for (; rest >= 0x80; rest >>>= 7) this.bytes.push((rest & 0x7f) | 0x80);
    this.bytes.push(rest);
  }

  signed(number: number): void {
    this.count(((number << 1) ^ (number >> 31)) >>> 0);
  }

  text(text: string): void {
    const bytes = encoder.encode(text);
    this.count(bytes.length);
    this.bytes.push(...bytes);
  }

  name(name: Name): void {
    const index = this.names.get(name) ?? this.names.size;
    this.names.set(name, index);
    this.count(index);
  }

  point(at: Point): void {
    this.signed(at[0] - this.last[0]);
    this.signed(at[1] - this.last[1]);
    this.last = at;
  }

  value(value: Value): void {
    if (typeof value === "boolean") this.count(Number(value));
    else if (typeof value === "string") {
      this.count(3);
      this.name(value);
    } else {
      this.count(typeof value === "number" ? 2 : 4);
      for (const number of [value].flat()) this.signed(number);
    }
  }

  rune({ kind, at, settings, muted, label }: Rune): void {
    const chosen = Object.entries(settings).sort(([a], [b]) => compare(a, b));
    this.name(kind);
    this.point(at);
    this.count((chosen.length << 2) | (label ? 2 : 0) | (muted ? 1 : 0));
    for (const [setting, value] of chosen) {
      this.name(setting);
      this.value(value);
    }
    if (label) this.text(label);
  }
}

export function writePayload(fragment: Fragment): Uint8Array {
  const [body, runes] = [new Writer(), inOrder(fragment)];
  body.count(runes.length);
  for (const [, rune] of runes) body.rune(rune);

  const index = new Map(runes.map(([id], at) => [id, at]));
  const threads = fragment.threads
    .map((it) => ({ ...it, from: index.get(it.from) ?? 0, to: index.get(it.to) ?? 0 }))
    .sort(
      (a, b) =>
        a.from - b.from || compare(a.output, b.output) || a.to - b.to || compare(a.input, b.input),
    );
  body.count(threads.length);
  threads.forEach(({ from, output, to, input }, at) => {
    body.signed(from - (threads[at - 1]?.from ?? 0));
    body.name(output);
    body.signed(to - from);
    body.name(input);
  });
  body.count(fragment.notes.length);
  for (const { at, text } of fragment.notes) {
    body.point(at);
    body.text(text);
  }

  if (body.names.size > MOST.names) refuse("large");
  const head = new Writer();
  head.count(body.names.size);
  for (const name of body.names.keys()) head.text(name);
  return new Uint8Array(head.bytes.concat(body.bytes));
}

class Reader {
  names: Name[] = [];
  private at = 0;
  private last: Point = [0, 0];

  constructor(private readonly bytes: Uint8Array) {}

  get isDone(): boolean {
    return this.at === this.bytes.length;
  }

  number(): number {
    for (let number = 0, shift = 0; shift <= 28; shift += 7) {
      const byte = this.bytes[this.at++] ?? refuse("damaged");
      number += (byte & 0x7f) * 2 ** shift;
      if (byte < 0x80 && number < 2 ** 32) return number;
    }
    return refuse("damaged");
  }

  count(most: number): number {
    const count = this.number();
    return count > most ? refuse("large") : count;
  }

  list<Item>(most: number, item: () => Item): Item[] {
    return Array.from({ length: this.count(most) }, item);
  }

  signed(): number {
    const number = this.number();
    return (number >>> 1) ^ -(number & 1);
  }

  text(pattern: RegExp): string {
    const length = this.number();
    const bytes = this.bytes.subarray(this.at, this.at + length);
    this.at += length;
    try {
      const text = decoder.decode(bytes);
      if (bytes.length === length && pattern.test(text)) return text;
    } catch {}
    return refuse("damaged");
  }

  name(): Name {
    return this.names[this.number()] ?? refuse("damaged");
  }

  point(): Point {
    this.last = [this.last[0] + this.signed(), this.last[1] + this.signed()];
    return this.last.every((axis) => Math.abs(axis) <= LOOM_REACH) ? this.last : refuse("damaged");
  }

  value(): Value {
    const type = this.number();
    if (type < 2) return type === 1;
    if (type === 2) return this.signed();
    if (type === 3) return this.name();
    return type === 4 ? [this.signed(), this.signed()] : refuse("damaged");
  }

  rune(): Rune {
    const [kind, at, flags] = [this.name(), this.point(), this.count((MOST.settings << 2) | 3)];
    const chosen = Array.from({ length: flags >> 2 }, () => [this.name(), this.value()]);
    const rune: Rune = { kind, at, settings: Object.fromEntries(chosen) };
    if (flags & 1) rune.muted = true;
    if (flags & 2) rune.label = this.text(LABEL);
    return rune;
  }
}

export function readPayload(bytes: Uint8Array): Fragment {
  const from = new Reader(bytes);
  from.names = from.list(MOST.names, () => from.text(NAME));
  const runes = from.list(MOST.runes, () => from.rune());
  const idOf = (index: number): string =>
    runes[index] ? String(index).padStart(5, "0") : refuse("damaged");
  let source = 0;
  const threads = from.list(MOST.threads, (): Thread => {
    source += from.signed();
    const [start, output] = [idOf(source), from.name()];
    return { from: start, output, to: idOf(source + from.signed()), input: from.name() };
  });
  const notes = from.list(MAX_NOTES, (): Note => ({ at: from.point(), text: from.text(NOTE) }));
  if (!from.isDone) refuse("damaged");
  return { runes: new Map(runes.map((rune, index) => [idOf(index), rune])), threads, notes };
}
