import { computed, effect, signal } from "@preact/signals";
import type { Room } from "../canvas/room";
import { Loom } from "../loom/loom";
import { MapView } from "../map/map";
import { levelAfter } from "../model/campaign";
import type { Event, RoomId } from "../protocol/generated";
import { roomLink } from "./address";
import { Chart } from "./chart";
import { Company } from "./company";
import { prefetchWhenIdle } from "./content";
import { Guide } from "./guide";
import { forgetVisit, playerName, rememberVisit } from "./memory";
import { OwnWisp } from "./own-wisp";
import { noteFeat } from "./progress";
import { followSenses } from "./senses";
import { enter, isHidden } from "./session";
import { soundEdits, soundGold, soundOut } from "./sounds";
import { Tabs } from "./tabs";
import { toast } from "./toasts";

export type Popover =
  "levels" | "chat" | "invite" | "share" | "design" | "people" | "keys" | "roots" | "room";

/** Everything on one room's page, which panels show and actions act on. */
export class Table {
  readonly room: Room;
  readonly loom: Loom;
  readonly map: MapView;
  readonly ownWisp: OwnWisp;
  readonly tabs: Tabs;
  readonly chart: Chart;
  readonly company: Company;
  readonly guide: Guide;
  readonly popover = signal<Popover | undefined>(undefined);
  readonly dialog = signal<"account" | "history" | "publish" | "boards" | undefined>(undefined);
  /** The pane that zooming keys act on: the one that the pointer or the focus was last in. */
  pane: "loom" | "map" = "loom";
  /** The empty selection that a click on the map left. Any click on the loom replaces it. */
  private readonly leftByMap = signal<unknown>(undefined);
  /** Whether the map was clicked last, so that Delete acts there. */
  readonly isMapChosen = computed(() => this.loom.editor.runes.value === this.leftByMap.value);

  // A scene changes at every step. These change only when what they pick from it does.
  readonly content = computed(() => this.room.stage.scene.value?.content);
  readonly step = computed(() => this.room.stage.scene.value?.view.step ?? 0);
  readonly ending = computed(() => this.room.stage.scene.value?.view.ending);
  readonly nextLevel = computed(() => {
    const { levels, level } = this.content.value ?? {};
    return levels && level ? levelAfter(levels, level) : undefined;
  });
  readonly status = computed(() => this.room.stage.scene.value?.view.status);

  constructor(id: RoomId, token: string) {
    const room = enter(id, token);
    this.room = room;
    this.tabs = new Tabs(room);
    this.ownWisp = new OwnWisp(room, id);
    this.loom = new Loom(room, this.ownWisp.number);
    this.map = new MapView(room);
    this.company = new Company(room, this.loom, this.map);

    this.chart = new Chart(room);
    this.guide = new Guide(room);
    followSenses(room, this.loom.editor);

    room.refusals.listen((reason) => toast(reason, "trouble"));
    room.notices.listen((text) => toast(text));
    room.warnings.listen((text) => toast(text, "lasting"));
    room.isDeleted.subscribe((isDeleted) => isDeleted && forgetVisit(id));
    room.verdict.golds.listen(() => this.guide.objection.value || soundGold());
    soundEdits(room);
    room.feats.listen(noteFeat);
    // An account's name may arrive at any time.
    let named = playerName.peek();
    playerName.subscribe((name) => {
      if (name !== named) room.rename(name);
      named = name;
    });
    room.stage.events.listen((event) => {
      if (event.type === "notice") toast(event.text);
      else soundOut(room, event);
      if (event.type === "fate") this.tellOf(event);
    });
    const chooseTheMap = (thing: unknown): void => {
      if (!thing) return;
      this.loom.editor.select();
      this.leftByMap.value = this.loom.editor.runes.value;
    };
    room.target.subscribe(chooseTheMap);
    this.map.editor.maker.chosen.subscribe((placed) => this.pane === "map" && chooseTheMap(placed));
    addEventListener("beforeunload", (event) => {
      if (room.unsaved.value > 0 && !room.isKept.value) event.preventDefault();
    });
    effect(() => {
      const [content, next] = [this.content.value, this.nextLevel.value];
      if (content && next) prefetchWhenIdle(content, next.id);
    });
    // A room that nobody watches takes no steps, and a spectator's hidden tab is not watching.
    effect(() => room.attend(!isHidden.value || room.welcome.value?.role !== "spectator"));
    effect(() => {
      const [welcome, level] = [room.welcome.value, this.content.value?.sheet.name];
      if (!welcome || level === undefined) return;
      const mayEdit = welcome.role !== "spectator";
      const link = roomLink(mayEdit ? "play" : "watch", id, welcome.links.edit ?? token);
      // A renewed link goes into the address, so that a reload still finds the room.
      if (mayEdit) history.replaceState(null, "", link);
      document.title = `${level} · ${welcome.name} · Runeloom`;
      if (welcome.showcase) return;
      rememberVisit({ room: id, name: welcome.name, level, link, mayEdit, time: Date.now() });
    });
  }

  /** A sandbox has no ending to give the reason, and is too busy to tell of every wisp. */
  private tellOf({ wisp, outcome, reason }: Extract<Event, { type: "fate" }>): void {
    const isWatched = [this.ownWisp.number.value, this.map.following.value].includes(wisp);
    if (!isWatched || !this.content.value?.sheet.sandbox) return;
    const what = outcome === "won" ? "won" : "was lost";
    toast(`Wisp ${wisp} ${what}. ${reason}`, outcome === "won" ? "news" : "trouble");
  }
}
