import { batch, computed, effect, signal } from "@preact/signals";
import type { Room } from "../canvas/room";
import { allowanceOf } from "../model/allowance";
import { isMet, lessonDue, type Situation } from "../model/tutorial";
import { isFramed } from "./address";
import { hasHadTutorial, rememberTutorial, showsTutorials } from "./memory";

/** What the level on show tells this page's player: its terms, its hints and its tutorial. */
export class Guide {
  /** The number of the hint on show, from 1. */
  readonly hint = signal<number | undefined>(undefined);
  /** The index of the lesson on show. */
  readonly index = signal<number | undefined>(undefined);
  /** The furthest hint that has been asked for. */
  private revealed = 1;
  /** A replay passes nothing by itself that was done before the lesson came up. */
  private readonly isReplay = signal(false);
  private wasMet: boolean | undefined;

  private readonly content = computed(() => this.room.stage.scene.value?.content);
  private readonly step = computed(() => Math.min(1, this.room.stage.scene.value?.view.step ?? 0));
  private readonly outcome = computed(() => this.room.stage.scene.value?.view.ending?.outcome);
  private readonly place = computed(() => {
    const [world, level] = [this.room.welcome.value?.world, this.content.value?.level];
    return world && level && `${world}/${level}`;
  });

  readonly hints = computed(() => this.content.value?.sheet.hints ?? []);
  readonly hintText = computed(() => this.hints.value[(this.hint.value ?? 0) - 1]);
  readonly lessons = computed(() =>
    this.room.mayEdit.value && !isFramed ? (this.content.value?.sheet.tutorial ?? []) : [],
  );
  readonly lesson = computed(() => this.lessons.value[this.index.value ?? -1]);
  readonly allowance = computed(() => {
    const { sheet, kinds } = this.content.value ?? {};
    const nameOf = (kind: string): string => kinds?.runes.get(kind)?.name ?? kind;
    return sheet && allowanceOf(this.room.draft.value.runes, sheet, nameOf);
  });
  readonly objection = computed(() => this.allowance.value?.objection);
  readonly isGold = computed(() => {
    const { report, proving } = this.room.verdict;
    return !!report.value?.gold && !proving.value && !this.objection.value;
  });
  private readonly situation = computed((): Situation | undefined => {
    const [kinds, isGold] = [this.content.value?.kinds, this.isGold.value];
    const [draft, step, outcome] = [this.room.draft.value, this.step.value, this.outcome.value];
    return kinds && { draft, kinds, step, outcome, isGold };
  });
  /** Whether the lesson on show has nothing left to wait for but its button. */
  readonly isReady = computed(() => {
    const lesson = this.lesson.value;
    const now = lesson && this.situation.value;
    return !!now && (lesson.until.type === "read" || isMet(lesson.until, now));
  });

  constructor(private readonly room: Room) {
    this.place.subscribe((place) => {
      this.revealed = 1;
      batch(() => {
        this.hint.value = undefined;
        this.isReplay.value = false;
        this.index.value = place && showsTutorials.value && !hasHadTutorial(place) ? 0 : undefined;
      });
    });
    effect(() => this.keepUp());
  }

  /** Opens at the furthest hint so far, and after the last one closes. */
  nextHint(): void {
    const [shown, count] = [this.hint.value, this.hints.value.length];
    const next = shown ? shown + 1 : Math.min(this.revealed, count);
    this.hint.value = next <= count ? next : undefined;
    this.revealed = Math.max(this.revealed, next);
  }

  nextLesson(): void {
    this.goTo((this.index.value ?? 0) + 1);
  }

  replay(): void {
    batch(() => {
      this.isReplay.value = true;
      this.goTo(0);
    });
  }

  endTutorial(): void {
    this.index.value = undefined;
    if (this.place.value) rememberTutorial(this.place.value);
  }

  private goTo(index: number): void {
    this.wasMet = undefined;
    const count = this.lessons.value.length;
    if (index >= count) this.endTutorial();
    else this.index.value = index;
    // The last lesson often points at a way out of the level.
    if (index === count - 1 && this.place.value) rememberTutorial(this.place.value);
  }

  private keepUp(): void {
    const [index, lessons] = [this.index.value, this.lessons.value];
    const now = index !== undefined && lessons.length > 0 && this.situation.value;
    // Between two levels, the room's design is of one and the scene of the other.
    if (!now || this.room.place.value.level !== this.content.value?.level) return;
    const lesson = lessons[index];
    if (!lesson) {
      // The level's file has lost some lessons.
      this.goTo(lessons.length - 1);
    } else if (this.isReplay.value) {
      const [before, after] = [this.wasMet, isMet(lesson.until, now)];
      this.wasMet = after;
      if (before === false && after) this.nextLesson();
    } else {
      const due = lessonDue(lessons, index, now);
      if (due !== index) this.goTo(due);
    }
  }
}
