import { signal } from "@preact/signals-core";
import type { Edit, EditId } from "../protocol/generated";

/** An edit, as it is kept until the server answers it. */
export interface Letter {
  edit: Edit;
  /** In milliseconds since 1970. It never goes down within a stream. */
  readonly made: number;
  /** How often the server has closed on it. */
  strikes: number;
}

/** One room's letters, shared by every tab of the browser. Calls take effect in order. */
export interface OutboxStore {
  read(): Promise<Letter[]>;
  /** All or nothing. */
  write(put: readonly Letter[], remove: readonly EditId[]): Promise<void>;
  clear(): Promise<void>;
}

const RETRY_AFTER = 2_000;
const MAX_REMOVALS = 10_000;

export function idKey({ stream, seq }: EditId): string {
  return `${stream} ${seq}`;
}

/**
 * Keeps the store in step with the unanswered edits.
 *
 * The server takes a stream's edit for a duplicate once it has a later one, so the store must never
 * hold an edit without all unanswered ones before it. Hence there is one write at a time, and each
 * carries all that earlier ones failed to write.
 */
export class Outbox {
  /** Every unanswered edit would outlast the page. */
  readonly isKept = signal(true);
  /** There is no store, or its last write failed. */
  readonly isBroken;
  private readonly unwritten = new Map<string, Letter>();
  private readonly answered = new Map<string, EditId>();
  private isWriting = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private store: OutboxStore | undefined) {
    this.isBroken = signal(!store);
  }

  keep(letters: readonly Letter[]): void {
    for (const { edit, made, strikes } of letters) {
      this.unwritten.set(idKey(edit.id), { edit, made, strikes });
    }
    void this.write();
  }

  forget(letters: readonly Letter[]): void {
    if (letters.length === 0) return;
    for (const { edit } of letters) {
      this.unwritten.delete(idKey(edit.id));
      // One that is left behind is sent again some day, and found to be a duplicate.
      if (this.answered.size < MAX_REMOVALS) this.answered.set(idKey(edit.id), edit.id);
    }
    void this.write();
  }

  /** What this and other pages have left, oldest first. */
  async read(): Promise<Letter[]> {
    const letters = (await this.store?.read().catch(() => undefined)) ?? [];
    return letters
      .filter(({ edit }) => !this.answered.has(idKey(edit.id)))
      .sort((a, b) => a.made - b.made || a.edit.id.seq - b.edit.id.seq);
  }

  /** Empties the store, for good. */
  discard(): void {
    this.store?.clear().catch(() => {});
    this.store = undefined;
    this.unwritten.clear();
    this.isKept.value = true;
  }

  private async write(): Promise<void> {
    this.isKept.value = this.unwritten.size === 0;
    if (!this.store || this.isWriting || this.unwritten.size + this.answered.size === 0) return;
    clearTimeout(this.timer);
    const [put, remove] = [[...this.unwritten.values()], [...this.answered.values()]];
    this.isWriting = true;
    const isWritten = await this.store.write(put, remove).then(
      () => true,
      () => false,
    );
    this.isWriting = false;
    this.isBroken.value = !isWritten;
    if (!isWritten) {
      if (this.unwritten.size > 0) this.timer = setTimeout(() => this.write(), RETRY_AFTER);
      return;
    }
    for (const id of remove) this.answered.delete(idKey(id));
    for (const letter of put) {
      const key = idKey(letter.edit.id);
      if (this.unwritten.get(key) === letter) this.unwritten.delete(key);
    }
    void this.write();
  }
}
