import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { EditId, RoomId, StreamId } from "../protocol/generated";
import type { Letter, OutboxStore } from "./outbox";

interface Schema extends DBSchema {
  letters: { key: [RoomId, StreamId, number]; value: Letter };
}

/** A room's outbox in IndexedDB. Where there is none, every call fails. */
export class IndexedOutbox implements OutboxStore {
  private database: Promise<IDBPDatabase<Schema>> | undefined;

  constructor(private readonly room: RoomId) {}

  async read(): Promise<Letter[]> {
    return (await this.open()).getAll("letters", this.everything());
  }

  async write(put: readonly Letter[], remove: readonly EditId[]): Promise<void> {
    const transaction = (await this.open()).transaction("letters", "readwrite");
    const { store, done } = transaction;
    const key = ({ stream, seq }: EditId): Schema["letters"]["key"] => [this.room, stream, seq];
    // A request that fails aborts the transaction, so `done` speaks for them all.
    const ignore = (): void => {};
    try {
      for (const id of remove) store.delete(key(id)).catch(ignore);
      for (const letter of put) store.put(letter, key(letter.edit.id)).catch(ignore);
    } catch {
      transaction.abort();
    }
    await done;
  }

  async clear(): Promise<void> {
    await (await this.open()).delete("letters", this.everything());
  }

  /** An array sorts after every string. */
  private everything(): IDBKeyRange {
    return IDBKeyRange.bound([this.room], [this.room, []]);
  }

  private open(): Promise<IDBPDatabase<Schema>> {
    const lose = (): void => {
      void this.database?.then((database) => database.close()).catch(() => {});
      this.database = undefined;
    };
    if (!this.database) {
      this.database = openDB<Schema>("runeloom-outbox", 1, {
        upgrade: (database) => database.createObjectStore("letters"),
        blocking: lose,
        terminated: lose,
      });
      this.database.catch(lose);
    }
    return this.database;
  }
}
