import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Hash } from "../protocol/generated";
import { type Bytes, hashOf } from "./download";

/** Kept apart from the bytes, so that all of them can be read at once. */
interface Label {
  readonly hash: Hash;
  readonly size: number;
  readonly used: number;
}

interface Schema extends DBSchema {
  objects: { key: Hash; value: Bytes };
  labels: { key: Hash; value: Label };
  /** Every write changes the stamp, by which a tab sees that another has been here. */
  stamps: { key: "last"; value: number };
}

export interface ShelfLimits {
  readonly bytes: number;
  readonly objects: number;
  /** Milliseconds for which writes gather, which also keeps them out of the way of a new root. */
  readonly writeAfter: number;
  /** Milliseconds after which storage that doesn't answer is done without. */
  readonly patience: number;
}

const LIMITS: ShelfLimits = { bytes: 256 << 20, objects: 20_000, writeAfter: 150, patience: 3_000 };

const MAX_HALVINGS = 8;

function byHash(labels: Label[]): Map<Hash, Label> {
  return new Map(labels.map((label) => [label.hash, label]));
}

/**
 * Objects that outlast the page, in IndexedDB, for every world and tab of one server. The least
 * recently used make room. It is only a cache, so nothing here fails: it just has less.
 */
export class Shelf {
  private readonly limits: ShelfLimits;
  private readonly opened: Promise<unknown>;
  private database: IDBPDatabase<Schema> | undefined;
  /** In memory, so that asking for what a save has just made costs no trip to the disk. */
  private labels = new Map<Hash, Label>();
  /** What the next write stores. With no bytes, it only marks the object as used. */
  private due = new Map<Hash, Bytes | undefined>();
  private dueBytes = 0;
  private stamp: number | undefined;
  private room: number;
  private writing: Promise<void> | undefined;

  constructor(limits: Partial<ShelfLimits> = {}) {
    this.limits = { ...LIMITS, ...limits };
    this.room = this.limits.bytes;
    this.opened = this.inTime(this.open());
  }

  async hashes(): Promise<Hash[]> {
    await this.opened;
    return [...this.labels.keys()];
  }

  async has(hash: Hash): Promise<boolean> {
    await this.opened;
    return this.labels.has(hash);
  }

  async get(hash: Hash): Promise<Bytes | undefined> {
    if (!(await this.has(hash))) return undefined;
    const read = async (): Promise<Bytes | undefined> => {
      const bytes = await this.database?.get("objects", hash);
      return bytes && hashOf(bytes) === hash ? bytes : undefined;
    };
    const bytes = await this.inTime(read());
    if (bytes && !this.due.has(hash)) this.schedule(hash, undefined);
    return bytes;
  }

  put(hash: Hash, bytes: Bytes): void {
    // One huge file may not push out all else.
    if (bytes.length > this.room / 4 || this.dueBytes + bytes.length > this.room) return;
    this.dueBytes += bytes.length;
    this.schedule(hash, bytes);
  }

  /** Resolves when nothing is left to write. */
  async settled(): Promise<void> {
    await this.writing;
  }

  private async open(): Promise<void> {
    const database = await openDB<Schema>("runeloom-content", 1, {
      upgrade(fresh) {
        fresh.createObjectStore("objects");
        fresh.createObjectStore("labels", { keyPath: "hash" });
        fresh.createObjectStore("stamps");
      },
      // Another tab wants to upgrade or delete it.
      blocking: () => this.database?.close(),
    });
    this.stamp = await database.get("stamps", "last");
    this.labels = byHash(await database.getAll("labels"));
    this.database = database;
  }

  /** Undefined if `work` fails or hangs. */
  private inTime<T>(work: Promise<T>): Promise<T | undefined> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => resolve(undefined), this.limits.patience);
      work.then(resolve, () => resolve(undefined)).finally(() => clearTimeout(timer));
    });
  }

  private schedule(hash: Hash, bytes: Bytes | undefined): void {
    if (this.due.size >= this.limits.objects) return;
    this.due.set(hash, bytes);
    this.writing ??= this.drain();
  }

  private async drain(): Promise<void> {
    await this.opened;
    while (this.due.size > 0) {
      await new Promise((resolve) => setTimeout(resolve, this.limits.writeAfter));
      const [batch, size] = [this.due, this.dueBytes];
      [this.due, this.dueBytes] = [new Map(), 0];
      await this.fit(batch, size);
    }
    this.writing = undefined;
  }

  /** Whenever the browser gives less room than was hoped for, this asks for half as much. */
  private async fit(batch: Map<Hash, Bytes | undefined>, size: number): Promise<void> {
    for (let halvings = 0; halvings <= MAX_HALVINGS; halvings++) {
      try {
        // Space is only free once a transaction has ended.
        if (halvings > 0) await this.write(new Map());
        await this.write(batch);
        return;
      } catch (error) {
        if (!(error instanceof DOMException && error.name === "QuotaExceededError")) return;
        const stored = [...this.labels.values()].reduce((sum, label) => sum + label.size, 0);
        this.room = Math.min(this.room, stored + size) / 2;
      }
    }
  }

  private async write(batch: Map<Hash, Bytes | undefined>): Promise<void> {
    const transaction = this.database?.transaction(["objects", "labels", "stamps"], "readwrite");
    if (!transaction) return;
    const objects = transaction.objectStore("objects");
    const labels = transaction.objectStore("labels");
    const stamps = transaction.objectStore("stamps");
    // A request that fails aborts the transaction, and that is what tells of it.
    const quietly = (request: Promise<unknown>): void => void request.catch(() => {});
    quietly(transaction.done);

    const isCurrent = this.stamp !== undefined && (await stamps.get("last")) === this.stamp;
    const all = isCurrent ? new Map(this.labels) : byHash(await labels.getAll());
    const used = Date.now();
    for (const [hash, bytes] of batch) {
      const size = bytes?.length ?? all.get(hash)?.size;
      // Within one millisecond, the later in the map counts as the more recent.
      all.delete(hash);
      if (size !== undefined) all.set(hash, { hash, size, used });
    }
    const kept: Label[] = [];
    let total = 0;
    for (const label of [...all.values()].sort((a, b) => a.used - b.used).reverse()) {
      const bytes = batch.get(label.hash);
      total += label.size;
      if (total > this.room || kept.length >= this.limits.objects) {
        quietly(objects.delete(label.hash));
        quietly(labels.delete(label.hash));
        continue;
      }
      kept.push(label);
      if (batch.has(label.hash)) quietly(labels.put(label));
      if (bytes) quietly(objects.put(bytes, label.hash));
    }
    // Storage that is full takes only a transaction that adds nothing.
    const stamp = batch.size > 0 ? Math.random() : undefined;
    quietly(stamp === undefined ? stamps.delete("last") : stamps.put(stamp, "last"));
    await transaction.done;
    this.stamp = stamp;
    this.labels = byHash(kept.reverse());
  }
}
