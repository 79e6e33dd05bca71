import { computed, signal } from "@preact/signals";
import type { Room } from "../canvas/room";
import type { RuneId } from "../protocol/generated";
import { toast } from "./toasts";

export const MAX_CHARTED = 16;

/** The runes in this page's timing diagram. */
export class Chart {
  readonly isOpen = signal(false);
  /** One that has been removed keeps its place, for the sake of undo, until another is added. */
  private readonly chosen = signal<readonly RuneId[]>([]);
  readonly runes = computed(() =>
    this.chosen.value.filter((id) => this.room.draft.value.runes.has(id)),
  );

  constructor(private readonly room: Room) {}

  add(ids: readonly RuneId[]): void {
    const wanted = [...new Set([...this.runes.value, ...ids])];
    if (wanted.length > MAX_CHARTED) toast(`The diagram holds ${MAX_CHARTED} runes at most.`);
    this.chosen.value = wanted.slice(0, MAX_CHARTED);
    this.isOpen.value = true;
  }

  remove(ids: readonly RuneId[]): void {
    this.chosen.value = this.chosen.value.filter((id) => !ids.includes(id));
  }

  /** Takes them out if all are on show, and otherwise shows them. */
  toggle(ids: readonly RuneId[]): void {
    if (this.isOpen.value && ids.every((id) => this.runes.value.includes(id))) this.remove(ids);
    else this.add(ids);
  }
}
