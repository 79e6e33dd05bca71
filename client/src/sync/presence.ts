import { computed, effect, signal, untracked } from "@preact/signals-core";
import type {
  ClientMessage,
  PeerId,
  Person,
  Presence,
  RuneId,
  ServerMessage,
  Spot,
} from "../protocol/generated";
import type { RoomFacts } from "./room-facts";

/** Another editor, and what they are doing. */
export interface Friend extends Presence {
  readonly person: Person;
}

/** Something that someone has just pointed at. */
export interface Beacon {
  readonly person: Person;
  readonly spot: Spot;
}

export const BEACON_MS = 5_000;
/** The server passes on no more of a selection's ids than this. */
const MAX_CHOSEN_BYTES = 4_096;

/** Tells the room what this page is doing, as often as the server allows, and hears of the others. */
export class Presences {
  private readonly heard = signal<ReadonlyMap<PeerId, Presence>>(new Map());
  readonly friends = computed((): readonly Friend[] => {
    const you = this.room.welcome.value?.you;
    const others = this.room.people.value.editors.filter(({ id }) => id !== you);
    return others.map((person) => ({ ...this.heard.value.get(person.id), person }));
  });
  /** One for each person at most. */
  readonly beacons = signal<readonly Beacon[]>([]);

  private latest: Presence = {};
  private unsent: Presence = {};
  private pause: ReturnType<typeof setTimeout> | undefined;
  private pointings = 0;

  constructor(
    private readonly room: RoomFacts,
    private readonly send: (message: ClientMessage) => void,
  ) {
    effect(() => {
      const isOnline = room.online.value;
      untracked(() => {
        // A new connection is a stranger to the room.
        this.unsent = isOnline ? { ...this.latest } : {};
        if (isOnline) this.flush();
        else this.heard.value = new Map();
      });
    });
  }

  /** Each part replaces the last of its kind, sent or not. */
  report(parts: Omit<Presence, "pointing" | "chosen">): void {
    this.renew(parts);
  }

  choose(ids: Iterable<RuneId>): void {
    const half = (this.room.welcome.peek()?.limits.message_bytes ?? Infinity) / 2;
    let left = Math.min(MAX_CHOSEN_BYTES, half);
    const chosen = [];
    for (const id of ids) {
      left -= new TextEncoder().encode(id).length + 1;
      if (left < 0) break;
      chosen.push(id);
    }
    this.renew({ chosen });
  }

  point(spot: Spot): void {
    this.unsent = { ...this.unsent, pointing: { nth: ++this.pointings, spot } };
    this.flush();
    this.light(this.room.welcome.peek()?.you, spot);
  }

  hear(message: ServerMessage): void {
    if (message.type === "presence") {
      const heard = new Map(this.heard.value);
      for (const [id, news] of message.editors) {
        if (id === this.room.welcome.value?.you) continue;
        const [known, { pointing }] = [heard.get(id), news];
        if (pointing && pointing.nth !== known?.pointing?.nth) this.light(id, pointing.spot);
        heard.set(id, { ...known, ...news });
      }
      this.heard.value = heard;
    } else if (message.type === "people" || message.type === "snapshot") {
      const here = new Set(this.room.people.value.editors.map(({ id }) => id));
      this.heard.value = new Map([...this.heard.value].filter(([id]) => here.has(id)));
      // What was pointed at was on the level or the design that has just been left.
      if (message.type === "snapshot") this.beacons.value = [];
    }
  }

  private renew(parts: Presence): void {
    const latest = { ...this.latest, ...parts };
    const differs = (part: string): boolean =>
      JSON.stringify(latest[part as keyof Presence]) !==
      JSON.stringify(this.latest[part as keyof Presence]);
    if (!Object.keys(parts).some(differs)) return;
    [this.latest, this.unsent] = [latest, { ...this.unsent, ...parts }];
    this.flush();
  }

  private flush(): void {
    const { online, mayEdit, welcome } = this.room;
    const hasNews = Object.keys(this.unsent).length > 0;
    if (this.pause !== undefined || !hasNews || !online.peek() || !mayEdit.peek()) return;
    this.send({ type: "presence", ...this.unsent });
    this.unsent = {};
    this.pause = setTimeout(() => {
      this.pause = undefined;
      this.flush();
    }, welcome.peek()?.limits.presence_gap);
  }

  private light(id: PeerId | undefined, spot: Spot): void {
    const person = this.room.people.peek().editors.find((each) => each.id === id);
    if (!person) return;
    const beacon = { person, spot };
    this.beacons.value = [...this.beacons.peek().filter((old) => old.person.id !== id), beacon];
    setTimeout(() => {
      this.beacons.value = this.beacons.peek().filter((each) => each !== beacon);
    }, BEACON_MS);
  }
}
