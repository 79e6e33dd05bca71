import { computed, effect, signal } from "@preact/signals";
import { decodeMedia } from "../canvas/media";
import type { Room } from "../canvas/room";
import { loadBundle } from "../content/bundle";
import { Loom } from "../loom/loom";
import { MapView } from "../map/map";
import type { RoomId } from "../protocol/generated";
import { dialWebSocket } from "../sync/connection";
import { Session } from "../sync/session";
import { objects, roomLink, socketAddress } from "./address";
import { playerKey, playerName, rememberVisit } from "./memory";
import { soundOut } from "./sounds";
import { toast } from "./toasts";

export type Popover = "levels" | "invite" | "people" | "keys";

/** Everything on one room's page, which panels show and actions act on. */
export class Table {
  readonly room: Room;
  readonly loom: Loom;
  readonly map: MapView;
  readonly popover = signal<Popover | undefined>(undefined);
  /** The pane that zooming keys act on: the one that the pointer or the focus was last in. */
  pane: "loom" | "map" = "loom";

  // A scene changes at every step. These change only when what they pick from it does.
  readonly content = computed(() => this.room.stage.scene.value?.content);
  readonly step = computed(() => this.room.stage.scene.value?.view.step ?? 0);
  readonly ending = computed(() => this.room.stage.scene.value?.view.ending);
  readonly status = computed(() => this.room.stage.scene.value?.view.status);

  constructor(id: RoomId, token: string) {
    const ticket = { key: playerKey.value, name: playerName.value, room: id, token };
    const room: Room = new Session(ticket, dialWebSocket(socketAddress()), (order) =>
      loadBundle(objects, decodeMedia, order),
    );
    this.room = room;
    this.loom = new Loom(room);
    this.map = new MapView(room);

    room.refusals.listen((reason) => toast(reason, "trouble"));
    room.stage.events.listen((event) => {
      if (event.type === "notice") toast(event.text);
      else soundOut(room, event);
    });
    addEventListener("beforeunload", (event) => {
      if (room.unsaved.value > 0 && !room.farewell.value) event.preventDefault();
    });
    effect(() => {
      const [welcome, level] = [room.welcome.value, this.content.value?.sheet.name];
      if (!welcome || level === undefined) return;
      const mayEdit = welcome.role !== "spectator";
      const link = roomLink(mayEdit ? "play" : "watch", id, token);
      document.title = `${level} · ${welcome.name} · Runeloom`;
      rememberVisit({ room: id, name: welcome.name, level, link, mayEdit, time: Date.now() });
    });
  }

  rename(name: string): void {
    playerName.value = name;
    this.room.rename(name);
  }
}
