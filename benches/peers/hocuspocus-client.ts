// As much of Hocuspocus's protocol as an editor needs. Its own provider applies each update as it
// arrives, and fifty of those on one core would be slower than the server that they measure.

import * as decoding from "lib0/decoding";
import * as encoding from "lib0/encoding";
import { WebSocket } from "ws";
import * as Y from "yjs";

const DOCUMENT = "loom";
const Kind = { sync: 0, auth: 2, syncStatus: 8 };
const Sync = { stateVector: 0, missing: 1, update: 2 };
const Auth = { token: 0, accepted: 2 };

export interface Listener {
  onUpdate(update: Buffer): void;
  onAcknowledged(): void;
  onError(text: string): void;
}

function message(kind: number, subkind: number, body: Uint8Array): Uint8Array {
  return encoding.encode((encoder) => {
    encoding.writeVarString(encoder, DOCUMENT);
    encoding.writeVarUint(encoder, kind);
    encoding.writeVarUint(encoder, subkind);
    encoding.writeVarUint8Array(encoder, body);
  });
}

/** Fills `doc` from the server and sends its later changes. Others' changes go to `listener`. */
export function join(url: string, doc: Y.Doc, listener: Listener): Promise<void> {
  const socket = new WebSocket(url, { perMessageDeflate: false });
  doc.on("update", (update, _origin, _doc, transaction) => {
    if (transaction.local) socket.send(message(Kind.sync, Sync.update, update));
  });
  socket.on("open", () => {
    socket.send(message(Kind.auth, Auth.token, new Uint8Array()));
    socket.send(message(Kind.sync, Sync.stateVector, Y.encodeStateVector(doc)));
  });

  return new Promise((resolve, reject) => {
    const fail = (text: string) => {
      listener.onError(text);
      reject(new Error(text));
    };
    socket.on("error", (error) => fail(error.message));
    socket.on("close", () => fail("closed by the server"));
    socket.on("message", (data: Buffer) => {
      const decoder = decoding.createDecoder(data);
      // Past the document's name and its length.
      decoder.pos = 1 + DOCUMENT.length;
      const kind = decoding.readVarUint(decoder);
      const subkind = decoding.readVarUint(decoder);
      if (kind === Kind.sync) {
        const length = decoding.readVarUint(decoder);
        const body = data.subarray(decoder.pos, decoder.pos + length);
        if (subkind === Sync.update) listener.onUpdate(body);
        if (subkind === Sync.missing) {
          Y.applyUpdate(doc, body);
          resolve();
        }
      } else if (kind === Kind.syncStatus) {
        if (subkind === 1) listener.onAcknowledged();
        else fail("an edit was refused");
      } else if (kind !== Kind.auth || subkind !== Auth.accepted) {
        fail(`an unexpected message of kind ${kind}`);
      }
    });
  });
}
