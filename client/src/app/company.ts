import { computed, effect, signal, untracked } from "@preact/signals";
import type { Camera } from "../canvas/camera";
import { escort } from "../canvas/escort";
import type { Room } from "../canvas/room";
import type { Loom } from "../loom/loom";
import { loomPlaceOf } from "../loom/presence-layer";
import type { MapView } from "../map/map";
import { viewsBehind } from "../model/following";
import { cellAt, centreOf } from "../model/hex";
import type { PeerId, Spot } from "../protocol/generated";
import { type Aim, OwnPresence, pointOf } from "./own-presence";

/** This page among the others in its room: whom it follows, and what it points at. */
export class Company {
  private readonly followed = signal<PeerId | undefined>(undefined);
  /** Nobody, once they have left. */
  readonly leader = computed(
    () => this.room.people.value.editors.find(({ id }) => id === this.followed.value)?.id,
  );
  /** The next press on the loom or the map points. */
  readonly isPointing = signal(false);
  /** What a narrow screen shows. */
  readonly panes = signal<"both" | "map" | "loom">("both");
  private readonly own: OwnPresence;

  constructor(
    private readonly room: Room,
    private readonly loom: Loom,
    private readonly map: MapView,
  ) {
    this.own = new OwnPresence(room, loom, map, this.leader);
    effect(() => {
      const leader = this.leader.value;
      return leader === undefined ? undefined : untracked(() => this.keepTo(leader));
    });
    const press = (event: PointerEvent): void => {
      const aim = this.isPointing.value && event.button === 0 && this.own.aimOf(event);
      if (!aim) return;
      event.stopPropagation();
      this.pointAt(this.spotAt(aim));
    };
    addEventListener("pointerdown", press, true);
  }

  follow(person: PeerId | undefined): void {
    this.followed.value = person;
  }

  /** Each friend in turn, and after the last, nobody. */
  followNext(): void {
    const friends = this.room.presence.friends.value;
    const next = friends.findIndex(({ person }) => person.id === this.leader.value) + 1;
    this.follow(friends[next]?.person.id);
  }

  /** At what is under the pointer, else at what is chosen. With neither, the next press says where. */
  point(): void {
    const spot = this.spotAt(this.own.aim.value) ?? this.chosenSpot();
    if (spot) this.pointAt(spot);
    else this.isPointing.value = true;
  }

  /** The selected rune, or the cell or creature that is being inspected. */
  chosenSpot(): Spot | undefined {
    const [stone] = this.loom.editor.chosenStones.value;
    const { target, inspection } = this.room;
    const at = target.value?.type === "cell" ? target.value.at : inspection.value?.actor?.shown.at;
    return stone ? { type: "rune", id: stone.id } : at && { type: "cell", at };
  }

  pointAt(spot: Spot | undefined): void {
    if (!spot) return;
    this.isPointing.value = false;
    this.room.presence.point(spot);
  }

  /** Brings a spot to the middle of its view. */
  goTo(spot: Spot): void {
    const { loom, map } = this;
    const isCell = spot.type === "cell";
    const at = isCell ? centreOf(spot.at) : loomPlaceOf(spot, loom.editor);
    if (isCell) map.follow(undefined);
    this.reveal(isCell ? "map" : "loom");
    if (at) (isCell ? map : loom.editor).camera.lookAt(at);
  }

  reveal(pane: "map" | "loom"): void {
    if (this.panes.value !== pane) this.panes.value = "both";
  }

  /** Gives up pointing, or else following. Says whether there was either. */
  letGo(): boolean {
    if (this.isPointing.value) this.isPointing.value = false;
    else if (this.leader.value !== undefined) this.follow(undefined);
    else return false;
    return true;
  }

  private spotAt(aim: Aim | undefined): Spot | undefined {
    if (!aim) return undefined;
    const world = this.own.worldOf(aim);
    if (aim.pane === "map") {
      const at = cellAt(world);
      return this.map.editor.content.value?.terrain.holds(at) ? { type: "cell", at } : undefined;
    }
    const hit = this.loom.editor.hitAt(world);
    if (hit?.type === "stone") return { type: "rune", id: hit.stone.id };
    if (hit?.type === "port") return { type: "rune", id: hit.port.rune };
    return { type: "loom", at: pointOf(world) };
  }

  private keepTo(leader: PeerId): () => void {
    const { room, loom, map } = this;
    const viewsOf = (id: PeerId) =>
      room.presence.friends.value.find(({ person }) => person.id === id)?.views;
    const views = computed(() => viewsBehind(leader, room.welcome.value?.you, viewsOf));
    const keep = (camera: Camera, pane: "loom" | "map"): (() => void) => {
      const goal = () => {
        if (!views.value) return undefined;
        const [[left, top], [right, bottom]] = views.value[pane];
        return { left, top, right, bottom };
      };
      return escort(camera, goal, () => this.follow(undefined));
    };
    map.follow(undefined);
    const stops = [keep(loom.editor.camera, "loom"), keep(map.camera, "map")];
    return () => {
      for (const stop of stops) stop();
    };
  }
}
