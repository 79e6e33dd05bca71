// Editors for Hocuspocus, each moving a rune of its own. It prints a report like `runeloom load`.

import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import * as Y from "yjs";
import { numbers } from "./arguments.ts";
import { join, type Listener } from "./hocuspocus-client.ts";

const url = process.argv[2] ?? "";
const { count, rate, seconds } = numbers(["count", "rate", "seconds"], 1);

const WARM_UP_SECONDS = 3;
const MOST_DRAIN_MS = 10_000;

interface Edit {
  author: Editor;
  sentAt: number;
  isMeasured: boolean;
}

interface Broadcast {
  update: Uint8Array;
  edits: Edit[];
}

const errors: Record<string, number> = {};
const authors = new Map<number, Editor>();
const broadcasts = new Map<string, Broadcast>();
const delays: number[] = [];

function note(error: string): void {
  errors[error] = (errors[error] ?? 0) + 1;
}

/** Every editor gets the same bytes, so only the first to get them decodes them. */
function decode(update: Buffer): Broadcast {
  const key = update.toString("latin1");
  const known = broadcasts.get(key);
  if (known) return known;
  const { from, to } = Y.parseUpdateMeta(update);
  const edits = [...from].flatMap(
    ([client, clock]) => authors.get(client)?.edits.slice(clock, to.get(client)) ?? [],
  );
  const broadcast = { update: Uint8Array.from(update), edits };
  broadcasts.set(key, broadcast);
  return broadcast;
}

class Editor implements Listener {
  readonly doc = new Y.Doc();
  /** In order of their Yjs clocks, as each edit takes one tick. */
  readonly edits: Edit[] = [];
  acknowledged = 0;
  private readonly unapplied: Uint8Array[] = [];
  private heard = 0;

  move(rune: string, isMeasured: boolean): void {
    const turn = this.edits.length;
    this.edits.push({ author: this, sentAt: performance.now(), isMeasured });
    this.doc.getMap("positions").set(rune, [turn % 400, turn % 300]);
  }

  onUpdate(bytes: Buffer): void {
    const now = performance.now();
    const { update, edits } = decode(bytes);
    this.unapplied.push(update);
    for (const edit of edits) {
      if (edit.author === this) continue;
      this.heard++;
      if (edit.isMeasured) delays.push(now - edit.sentAt);
    }
  }

  onAcknowledged(): void {
    this.acknowledged++;
  }

  onError(text: string): void {
    note(text);
  }

  hasAll(sent: number): boolean {
    return this.acknowledged === this.edits.length && this.heard === sent - this.edits.length;
  }

  /** Its document once it has applied all that it was sent, which is too slow to do earlier. */
  positions(): unknown {
    this.doc.transact(() => {
      for (const update of this.unapplied.splice(0)) Y.applyUpdate(this.doc, update);
    });
    return this.doc.getMap("positions").toJSON();
  }
}

async function joined(): Promise<Editor> {
  const editor = new Editor();
  authors.set(editor.doc.clientID, editor);
  await join(url, editor.doc, editor);
  return editor;
}

/** The editors take turns at even intervals, so that no two are in phase. */
async function edit(editors: Editor[], duration: number, isMeasured: boolean): Promise<void> {
  const start = performance.now();
  const interval = 1000 / (rate * count);
  for (let turn = 0; turn * interval < duration * 1000; turn++) {
    const early = start + turn * interval - performance.now();
    if (early > 0) await sleep(early);
    editors[turn % count]?.move(`rune-${turn % count}`, isMeasured);
  }
}

function percentiles(values: number[]) {
  if (values.length === 0) return null;
  const sorted = Float64Array.from(values).sort();
  const at = (share: number) => sorted[Math.ceil(share * sorted.length) - 1];
  return { count: sorted.length, p50: at(0.5), p90: at(0.9), p99: at(0.99), max: at(1) };
}

const editors = await Promise.all(Array.from({ length: count }, joined));
await edit(editors, WARM_UP_SECONDS, false);

const started = Date.now();
await edit(editors, seconds, true);
const elapsed = (Date.now() - started) / 1000;

const sent = editors.flatMap((editor) => editor.edits);
const isDrained = () => editors.every((editor) => editor.hasAll(sent.length));
const deadline = performance.now() + MOST_DRAIN_MS;
while (!isDrained() && performance.now() < deadline) await sleep(10);
if (!isDrained()) note("some edits never arrived");

// A newcomer gets the server's own document.
const expected = (await joined()).positions();
const inStep = editors.filter((editor) => isDeepStrictEqual(editor.positions(), expected)).length;
if (inStep < count) note("documents differ from the server's");

const measured = sent.filter((it) => it.isMeasured).length;
const acknowledged = editors
  .flatMap((editor) => editor.edits.slice(0, editor.acknowledged))
  .filter((it) => it.isMeasured).length;
const report = {
  started: started / 1000,
  seconds: elapsed,
  editors: { bots: count, edit_delay_ms: percentiles(delays) },
  edits: { sent: measured, acknowledged, per_second: acknowledged / elapsed },
  in_step: inStep,
  errors,
};
const status = Object.keys(errors).length === 0 ? 0 : 1;
process.stdout.write(`${JSON.stringify(report)}\n`, () => process.exit(status));
