import { signal } from "@preact/signals";
import { decodedMedia } from "../canvas/media";
import type { Room } from "../canvas/room";
import { loadBundle } from "../content/bundle";
import type { RoomId } from "../protocol/generated";
import { dialWebSocket } from "../sync/connection";
import { IndexedOutbox } from "../sync/outbox-store";
import { Session } from "../sync/session";
import { isAt, socketAddress } from "./address";
import { objects } from "./content";
import { playerKey, playerName } from "./memory";

export const isHidden = signal(document.hidden);
document.addEventListener("visibilitychange", () => {
  isHidden.value = document.hidden;
});

export function enter(room: RoomId, token: string): Room {
  // Any site may frame the spectators' page, so it never edits, whatever its token.
  const spectate = !isAt("play");
  const ticket = { key: playerKey.peek(), name: playerName.peek(), room, token, spectate };
  const session: Room = new Session(
    ticket,
    dialWebSocket(socketAddress()),
    (order) => loadBundle(objects, decodedMedia, order),
    new IndexedOutbox(room),
  );
  addEventListener("online", () => session.wake());
  return session;
}
