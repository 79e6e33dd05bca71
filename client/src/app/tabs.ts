import { computed, signal } from "@preact/signals";
import type { Room } from "../canvas/room";
import { randomHex } from "../model/random";
import { counted } from "../model/wording";
import type { Design, DesignId, NewDesign, Tab } from "../protocol/generated";
import { pack } from "../sync/connection";
import { toast } from "./toasts";

export const MAX_TAB_NAME = 32;

/** The level's designs, and what this page asks of them. The room decides, and all follow. */
export class Tabs {
  readonly open = computed(() => this.find(this.room.place.value.design));
  readonly renaming = signal<DesignId | undefined>(undefined);
  /** Those that this page has asked to open, and not yet been shown. */
  private asked: DesignId[] = [];

  constructor(private readonly room: Room) {
    let [place, known] = [room.place.peek(), room.tabs.peek()];
    // A snapshot sets both at once, so this sees the place that the tabs are of.
    room.tabs.subscribe((tabs) => {
      const now = room.place.peek();
      if (now.level !== place.level) this.renaming.value = undefined;
      else if (room.mayEdit.peek()) this.tell(known, now.design !== place.design);
      [place, known] = [now, tabs];
    });
    const forget = (): void => {
      this.asked = [];
    };
    room.refusals.listen(forget);
    room.online.subscribe(forget);
  }

  add(name?: string, content?: Design): void {
    this.create({ name: name?.trim() ? this.unused(name) : this.unused("Design", 1), content });
  }

  duplicate(): void {
    const { id, name } = this.open.value ?? {};
    if (id) this.create({ name: this.unused(`${name} copy`), copy: id });
  }

  turnTo(design: DesignId): void {
    if (design === this.heading) return;
    this.asked.push(design);
    this.room.request({ type: "open-design", level: this.room.level.value, design });
  }

  /** To the next design or the one before, round the ends. */
  turnBy(step: 1 | -1): void {
    const tabs = this.room.tabs.value;
    const next = tabs.at((tabs.findIndex(({ id }) => id === this.heading) + step) % tabs.length);
    if (next) this.turnTo(next.id);
  }

  rename(design: DesignId, name: string): void {
    if (!name.trim() || name === this.find(design)?.name) return;
    this.room.request({ type: "rename-design", level: this.room.level.value, design, name });
  }

  delete(): void {
    const { level, design } = this.room.place.value;
    const tabs = this.room.tabs.value;
    // The room opens its neighbour first.
    const neighbour = tabs[tabs.findIndex(({ id }) => id === design) - 1] ?? tabs[1];
    if (neighbour) this.asked.push(neighbour.id);
    this.room.request({ type: "delete-design", level, design });
  }

  /** The one that will be open, once the room has done what this page asked. */
  private get heading(): DesignId {
    return this.asked.at(-1) ?? this.room.place.value.design;
  }

  private find(design: DesignId): Tab | undefined {
    return this.room.tabs.value.find(({ id }) => id === design);
  }

  private create(what: Omit<NewDesign, "level" | "design">): void {
    const { room } = this;
    const [level, design] = [room.level.value, randomHex(6)];
    const request = { type: "new-design", level, design, ...what } as const;
    const most = room.welcome.value?.limits.message_bytes ?? 0;
    if (pack(request).length > most) {
      throw new Error(
        `the design takes more than the ${counted(most, "byte")} that the server accepts`,
      );
    }
    this.asked.push(design);
    room.request(request);
  }

  /** `stem`, with the first number that sets it apart. From 0, it is tried without one. */
  private unused(stem: string, first = 0): string {
    const short = [...stem.trim()]
      .slice(0, MAX_TAB_NAME - 3)
      .join("")
      .trim();
    for (let number = first; ; number++) {
      const name = number === 0 ? short : `${short} ${number + 1 - first}`;
      if (!this.room.tabs.value.some((tab) => tab.name === name)) return name;
    }
  }

  private tell(before: readonly Tab[], hasTurned: boolean): void {
    const open = this.open.peek();
    if (hasTurned && open) {
      const answered = this.asked.indexOf(open.id);
      this.asked = answered < 0 ? [] : this.asked.slice(answered + 1);
      if (answered < 0) toast(`The room has turned to “${open.name}”.`);
    }
    for (const { name } of before.filter(({ id }) => !this.find(id))) {
      toast(`“${name}” is deleted. Whatever it held is in the version history.`);
    }
  }
}
