import { useSignal, useSignalEffect } from "@preact/signals";
import { api } from "../../app/address";
import { isHidden } from "../../app/session";
import { messageOf } from "../../model/wording";
import type { Lobby } from "../../protocol/generated";

const REFRESH_MS = 4_000;

/** Rooms keep their places from one answer to the next, so that none moves under a click. */
function inOldOrder(lobby: Lobby, old: Lobby | undefined): Lobby {
  const places = new Map(old?.rooms.map(({ room }, place) => [room, place]));
  const placeOf = (room: string): number => places.get(room) ?? places.size;
  return { ...lobby, rooms: lobby.rooms.toSorted((a, b) => placeOf(a.room) - placeOf(b.room)) };
}

/** The lobby, asked for again and again while the page is shown, and why the last try failed. */
export function useLobby(): { lobby: Lobby | undefined; failure: string | undefined } {
  const lobby = useSignal<Lobby | undefined>(undefined);
  const failure = useSignal<string | undefined>(undefined);
  useSignalEffect(() => {
    if (isHidden.value && lobby.peek()) return undefined;
    let [timer, isOver] = [0, false];
    const refresh = async (): Promise<void> => {
      try {
        lobby.value = inOldOrder(await api<Lobby>("lobby"), lobby.peek());
        failure.value = undefined;
      } catch (error) {
        failure.value = messageOf(error);
      }
      if (!isOver) timer = setTimeout(refresh, REFRESH_MS);
    };
    void refresh();
    return () => {
      isOver = true;
      clearTimeout(timer);
    };
  });
  return { lobby: lobby.value, failure: failure.value };
}
