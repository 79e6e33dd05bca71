import { batch, signal } from "@preact/signals-core";
import { EMPTY_DRAFT } from "../model/draft";
import { randomHex } from "../model/random";
import { counted } from "../model/wording";
import { applyOps } from "../model/writes";
import type {
  ClientMessage,
  Edit,
  EditId,
  EditLimits,
  Op,
  Snapshot,
  StreamId,
} from "../protocol/generated";
import { pack } from "./connection";
import { Courier } from "./courier";
import { type Letter, Outbox, type OutboxStore } from "./outbox";
import { type Pending, Replica } from "./replica";
import type { Direction } from "./stacks";
import { Undoing } from "./undoing";

export const MAX_PENDING_EDITS = 1_000;
const MAX_PENDING_BYTES = 32 << 20;
/** As many as a snapshot reports on. */
const MAX_RESUMED = 256;

export interface Voice {
  send(message: ClientMessage): void;
  refuse(reason: string): void;
  tell(text: string): void;
}

function pendingOf(letter: Letter): Pending {
  const bytes = pack({ type: "edit", ...letter.edit }).length;
  return { ...letter, bytes, writes: [], wasSent: false };
}

/** This page's edits, and those it takes over from other pages, until the server answers each. */
export class Editing {
  readonly stream = randomHex(12);
  readonly draft = signal(EMPTY_DRAFT);
  readonly unsaved = signal(0);
  readonly canUndo = signal(false);
  readonly canRedo = signal(false);
  readonly outbox: Outbox;
  readonly undoing: Undoing;
  limits: Pick<EditLimits, "message_bytes" | "runes"> = { message_bytes: 0, runes: 0 };
  private readonly replica = new Replica();
  private readonly courier: Courier;
  private seq = 0;
  private made = 0;

  constructor(
    private readonly voice: Voice,
    store: OutboxStore | undefined,
  ) {
    this.outbox = new Outbox(store);
    this.courier = new Courier(voice.send);
    this.undoing = new Undoing(this.replica, {
      post: (ops) => this.post(ops, true),
      empty: (edits) => {
        for (const pending of edits) pending.edit = { ...pending.edit, ops: [] };
        this.outbox.keep(edits);
        this.replica.rebase();
      },
      tell: voice.tell,
    });
  }

  /** The streams for a hello to ask about. */
  get resume(): StreamId[] {
    const streams = this.replica.pending.map(({ edit }) => edit.id.stream);
    return [...new Set([this.stream, ...streams])].slice(0, MAX_RESUMED);
  }

  edit(ops: Op[], merge: string | undefined): void {
    for (const pending of this.post(ops, false)) this.undoing.here.record(pending, merge);
    this.carryOn();
  }

  turn(direction: Direction): void {
    this.undoing.turn(direction);
    this.carryOn();
  }

  /** Takes over what other pages have left in the outbox. They may be sending it too. */
  async adopt(): Promise<void> {
    const letters = (await this.outbox.read()).filter(({ edit: { id } }) => {
      return id.stream !== this.stream && !this.replica.find(id);
    });
    if (letters.length === 0) return;
    this.replica.add(letters.map(pendingOf));
    this.carryOn();
  }

  /** Only a snapshot tells which edits the server lacks, so none is sent before the first. */
  reset(snapshot: Snapshot): void {
    const answered = this.replica.reset(snapshot);
    for (const pending of answered) this.landed(pending);
    this.forget(answered);
    this.courier.heardAgain();
    this.courier.connected();
    this.carryOn();
  }

  confirm(edits: readonly Edit[]): void {
    const landings = this.replica.confirm(edits);
    for (const landing of landings) {
      this.undoing.landed(landing, landing.edit.id.stream === this.stream);
    }
    this.forget(landings.flatMap(({ pending }) => pending ?? []));
    this.carryOn();
  }

  /** With a `reason` the edit was rejected, and without one it had been answered before. */
  withdraw(id: EditId, reason?: string): void {
    const pending = this.replica.find(id);
    if (pending) this.drop(pending, reason);
    this.carryOn();
  }

  pong(): void {
    this.courier.heardAgain();
    this.carryOn();
  }

  /** Gives whether an edit may be to blame. */
  disconnected(code?: number, reason?: string): boolean {
    const { suspects, culprit } = this.courier.disconnected(code);
    this.outbox.keep(suspects);
    if (culprit) this.drop(culprit, `the server closed each time it was sent (${reason || code})`);
    this.carryOn();
    return suspects.length > 0;
  }

  /** For a room that is no more. */
  discard(): void {
    this.outbox.discard();
    this.replica.withdraw(this.replica.pending);
    this.carryOn();
  }

  private post(ops: Op[], maySplit: boolean): Pending[] {
    this.made = Math.max(this.made, Date.now());
    const edits = this.cut(ops, this.seq + 1, maySplit);
    const objection = this.objectionTo(ops, edits);
    if (objection) {
      this.voice.refuse(objection);
      return [];
    }
    this.seq += edits.length;
    this.replica.add(edits);
    this.outbox.keep(edits);
    return edits;
  }

  /** An undo is larger than what it takes back, and its operations may as well go in turn. */
  private cut(ops: Op[], seq: number, maySplit: boolean): Pending[] {
    const edit = { id: { stream: this.stream, seq }, ...this.replica.place, ops };
    const whole = pendingOf({ edit, made: this.made, strikes: 0 });
    if (!maySplit || ops.length === 1 || !this.sizeObjection(whole)) return [whole];
    const first = this.cut(ops.slice(0, ops.length >> 1), seq, true);
    return [...first, ...this.cut(ops.slice(ops.length >> 1), seq + first.length, true)];
  }

  private objectionTo(ops: Op[], edits: readonly Pending[]): string | undefined {
    const size = edits.map((edit) => this.sizeObjection(edit)).find(Boolean);
    if (size) return `That can't be done: ${size}. Do it in smaller parts.`;
    const { shown } = this.replica;
    const most = Math.max(this.limits.runes, shown.runes.size);
    if (shown.runes.size + ops.length > most && applyOps(shown, ops).runes.size > most) {
      return `That would make more than ${counted(this.limits.runes, "rune")}.`;
    }
    const all = [...this.replica.pending, ...edits];
    const bytes = all.reduce((sum, edit) => sum + edit.bytes, 0);
    const isFull = all.length > MAX_PENDING_EDITS || bytes > MAX_PENDING_BYTES;
    if (isFull) return "Too many edits are waiting to be saved. Wait for the server to return.";
    return undefined;
  }

  private sizeObjection({ bytes }: Pending): string | undefined {
    const most = this.limits.message_bytes;
    if (bytes <= most) return undefined;
    return `the edit takes ${counted(bytes, "byte")}, and the server accepts ${counted(most, "byte")}`;
  }

  private drop(pending: Pending, reason: string | undefined): void {
    this.replica.withdraw([pending]);
    this.forget([pending]);
    if (reason === undefined) {
      this.landed(pending);
    } else {
      this.undoing.rejected(pending);
      this.voice.refuse(`Your edit was undone: ${reason}`);
    }
  }

  /** Where it landed was not seen, so the prediction of what it wrote has to do. */
  private landed(pending: Pending): void {
    const { edit } = pending;
    this.undoing.landed({ edit, pending, writes: undefined }, edit.id.stream === this.stream);
  }

  private forget(edits: readonly Pending[]): void {
    for (const pending of edits) this.courier.answered(pending);
    this.outbox.forget(edits);
  }

  /** Sends what may be sent, and shows how things stand. */
  private carryOn(): void {
    // The server may have come back with lower limits.
    for (const pending of this.replica.pending) {
      const objection = this.sizeObjection(pending);
      if (objection) this.drop(pending, objection);
    }
    const { pending, shown } = this.replica;
    this.courier.flush(pending);
    batch(() => {
      this.draft.value = shown;
      this.unsaved.value = pending.length;
      this.canUndo.value = this.undoing.here.has("undo");
      this.canRedo.value = this.undoing.here.has("redo");
    });
  }
}
