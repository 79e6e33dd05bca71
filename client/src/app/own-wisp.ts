import { computed, effect, signal, untracked } from "@preact/signals";
import type { Room } from "../canvas/room";
import { claimedWisp } from "../model/draft";
import type { RoomId } from "../protocol/generated";
import { recallWisp, rememberWisp } from "./memory";

/** The wisp that this browser calls its own on the room's level. It gives no rights over it. */
export class OwnWisp {
  private readonly claimed = signal<number | undefined>(undefined);
  private readonly place = computed(() => `${this.id}/${this.room.level.value}`);

  /** Nothing while the wisp is neither on the map nor on its way there. */
  readonly number = computed(() => {
    const claimed = this.claimed.value;
    if (!claimed || !this.room.mayEdit.value) return undefined;
    const dropped = this.room.draft.value.actors.get(`wisp-${claimed}`);
    return dropped || this.room.stage.scene.value?.view.wisp(claimed) ? claimed : undefined;
  });

  constructor(
    private readonly room: Room,
    private readonly id: RoomId,
  ) {
    effect(() => {
      this.claimed.value = recallWisp(this.place.value);
    });
    // Once it is removed, its number may go to a friend's.
    effect(() => {
      const isShown = room.stage.scene.value?.content.level === room.level.value;
      const isGone = room.mayEdit.value && this.claimed.value && !this.number.value;
      if (isShown && isGone) untracked(() => this.claim(undefined));
    });
  }

  /** Takes the wisp of an `add-wisp`, whose number changes if a friend's is saved first. */
  expect(claim: string, found: (wisp: number) => void): void {
    const { room } = this;
    const settle = (): boolean => {
      const wisp = claimedWisp(room.draft.value, claim);
      untracked(() => {
        if (!wisp || wisp === this.claimed.value) return;
        this.claim(wisp);
        found(wisp);
      });
      return room.unsaved.value === 0;
    };
    effect(function () {
      if (settle()) this.dispose();
    });
  }

  claim(wisp: number | undefined): void {
    rememberWisp(this.place.value, wisp);
    this.claimed.value = wisp;
  }
}
