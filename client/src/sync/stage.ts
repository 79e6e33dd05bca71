import { batch, computed, signal } from "@preact/signals-core";
import type { Order } from "../content/bundle";
import { RunView } from "../model/run-view";
import { Tape } from "../model/tape";
import { messageOf } from "../model/wording";
import type { Event, Hash, LevelId, Plan, Step } from "../protocol/generated";
import { Emitter } from "./emitter";
import { type Course, Showing } from "./showing";

export interface Source {
  readonly root: Hash;
  readonly level: LevelId;
  /** A made level's content follows its plan. */
  readonly under?: ((plan: Plan) => object) | undefined;
}

/** A state of the run, with the content of the very root that it ran under. */
export interface Scene<Content> {
  readonly content: Content;
  readonly view: RunView;
}

export interface Loading {
  readonly share: number;
  /** Why the last attempt failed. Another follows. */
  readonly error: string | null;
}

export type Load<Content> = (order: Order<Content>) => Promise<Content>;

const RETRY_AFTER = 2_000;
const MAX_HELD_EVENTS = 32;

function same(a: Source | undefined, b: Source): boolean {
  return a?.root === b.root && a.level === b.level;
}

/**
 * Keeps steps from being drawn with another root's content. While a root is fetched, the last
 * scene stands still and steps are folded into a copy, so nothing queues however long it takes.
 */
export class Stage<Content extends Source> {
  private readonly live = signal<Scene<Content> | undefined>(undefined);
  /** While there is one, it stands in for the room's run, which goes on unseen. */
  readonly showing = signal<Showing | undefined>(undefined);
  private readonly loaded = computed(() => this.live.value?.content);
  private lastPlan: Plan | undefined;
  private readonly plan = computed(() => {
    const loaded = this.loaded.value;
    // The draft moves to a new level before the scene does.
    if (loaded?.under) this.lastPlan = this.planOf?.(loaded.level) ?? this.lastPlan;
    return this.lastPlan;
  });
  private readonly content = computed((): Content | undefined => {
    const [loaded, plan] = [this.loaded.value, this.plan.value];
    return loaded?.under && plan ? { ...loaded, ...loaded.under(plan) } : loaded;
  });
  readonly scene = computed((): Scene<Content> | undefined => {
    const [live, content] = [this.live.value, this.content.value];
    return live && content && { content, view: (this.showing.value?.now.value ?? live).view };
  });
  /** What this page has of the room's run, and the step that the room is at. */
  readonly recording = signal({ tape: new Tape(), step: 0 });
  readonly loading = signal<Loading | undefined>(undefined);
  readonly events = new Emitter<Event>();
  private latest = new RunView();
  private wanted: Source | undefined;
  private fetching: AbortController | undefined;
  private onShow: AbortController | undefined;
  private held: Event[] = [];

  constructor(
    private readonly load: Load<Content>,
    private readonly planOf?: (level: LevelId) => Plan | undefined,
  ) {}

  advance(source: Source, steps: readonly Step[]): void {
    const scene = this.live.peek();
    const ready = scene && same(scene.content, source);
    if (!ready && scene?.view === this.latest) this.latest = this.latest.clone();

    let { tape } = this.recording.peek();
    for (const step of steps) {
      this.latest.apply(step);
      if (step.reset && !step.jump) tape = new Tape();
      tape.record(step, this.latest);
      // What happened in a run that is gone before it is drawn is not worth a flash or a sound.
      if (step.reset) this.held = this.held.filter(({ type }) => type === "notice");
      this.held.push(...(step.events ?? []));
    }
    this.held = this.held.slice(-MAX_HELD_EVENTS);
    this.recording.value = { tape, step: this.latest.step };

    if (ready) {
      this.fetching?.abort();
      this.show(scene.content);
    } else if (!same(this.wanted, source)) {
      this.fetching?.abort();
      this.wanted = { ...source };
      this.loading.value = { share: 0, error: null };
      void this.fetch(this.wanted);
    }
  }

  /** Adds steps of the room's past to its tape. */
  recall(steps: readonly Step[]): void {
    this.recording.value.tape.insert(steps);
    this.recording.value = { ...this.recording.value };
  }

  startShowing(course: Course, view?: RunView): Showing {
    this.showing.peek()?.pause();
    const showing = new Showing(course, (event) => this.events.emit(event), view);
    this.showing.value = showing;
    return showing;
  }

  endShowing(): void {
    this.showing.peek()?.pause();
    this.showing.value = undefined;
  }

  /** Frees the content, for good. */
  strike(): void {
    this.wanted = undefined;
    this.fetching?.abort();
    this.onShow?.abort();
  }

  private async fetch(source: Source): Promise<void> {
    const report = (change: Partial<Loading>): void => {
      const loading = this.loading.peek();
      if (loading && this.wanted === source) this.loading.value = { ...loading, ...change };
    };
    while (this.wanted === source) {
      const earlier = this.live.peek()?.content;
      const attempt = new AbortController();
      this.fetching = attempt;
      const content = await this.load({
        ...source,
        earlier,
        signal: attempt.signal,
        progress: (share) => report({ share }),
      }).catch((error: unknown) => report({ error: messageOf(error) }));
      if (this.wanted !== source) return;
      if (content) {
        const replaced = this.onShow;
        [this.onShow, this.fetching] = [attempt, undefined];
        this.show(content);
        replaced?.abort();
      } else {
        await new Promise((resolve) => setTimeout(resolve, RETRY_AFTER));
        attempt.abort();
      }
    }
  }

  private show(content: Content): void {
    this.wanted = undefined;
    batch(() => {
      this.live.value = { content, view: this.latest };
      this.loading.value = undefined;
    });
    for (const event of this.held.splice(0)) {
      if (!this.showing.peek() || event.type === "notice") this.events.emit(event);
    }
  }
}
