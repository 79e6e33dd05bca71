import { batch, computed, effect, type ReadonlySignal, signal } from "@preact/signals-core";
import type { Stretch, Tape } from "../model/tape";
import { TRAIL_STEPS } from "../model/traces";
import type { ClientMessage, RunStatus, Step } from "../protocol/generated";
import type { Showing } from "./showing";
import type { Source, Stage } from "./stage";

export interface Line {
  readonly online: ReadonlySignal<boolean>;
  readonly mayEdit: ReadonlySignal<boolean>;
  readonly run: ReadonlySignal<RunStatus | undefined>;
  request(message: Extract<ClientMessage, { type: "seek" | "recall" | "gaze" }>): void;
}

/**
 * Going back and forth in the run. An editor moves the room's, and a spectator only their own view.
 * Steps that are needed and not on the tape are recalled from the server, a stretch at a time.
 */
export class Timeline<Content extends Source> {
  /** The steps that a timing diagram shows. */
  readonly charted = signal<Stretch | undefined>(undefined);
  readonly step = computed(() => this.stage.scene.value?.view.step ?? 0);
  /** The tape of the run that is on show, in a new wrapper whenever there is more on it. */
  readonly shown = computed(() => {
    const { tape } = this.stage.recording.value;
    return { tape: this.stage.showing.value?.course.tape ?? tape };
  });
  /** The steps that can be gone to. */
  readonly stretch = computed((): Stretch => {
    return (
      this.stage.showing.value?.stretch ??
      this.reach(this.stage.recording.value.tape, this.step.value)
    );
  });
  readonly isInThePast = computed(() => this.stage.showing.value?.course.kind === "past");
  readonly isOfAnEarlierRun = computed(
    () => this.isInThePast.value && this.shown.value.tape !== this.stage.recording.value.tape,
  );
  readonly isAtFirst = computed(() => this.step.value <= this.stretch.value.first);
  readonly isAtLast = computed(() => this.step.value >= this.stretch.value.last);
  /** The tape for which an answer is awaited. */
  private asking: Tape | undefined;
  /** Each is asked for once in one place, since a tape may be too short to hold all that is needed. */
  private asked: { tape: Tape; place: string; steps: Set<number> } | undefined;

  constructor(
    private readonly stage: Stage<Content>,
    private readonly line: Line,
  ) {
    effect(() => this.recallWhatIsMissing());
  }

  seek(step: number): void {
    const { stage, line } = this;
    const showing = stage.showing.value;
    if (!showing && line.mayEdit.value) {
      line.request({ type: "seek", step: Math.max(0, step) });
      return;
    }
    // As one move, so that nothing is recalled for the step that is being left.
    batch(() => {
      const shown = showing ?? this.holdOn();
      if (!shown) return;
      const [{ tape }, wanted] = [shown.course, Math.max(step, shown.stretch.first)];
      // Between what this page has and what the server still has, there may be nothing.
      const isOnTheServer = tape === stage.recording.value.tape && !tape.has(wanted);
      shown.seek(isOnTheServer ? Math.max(wanted, this.kept.value.first) : wanted);
    });
  }

  /** Stops this page's view where it is, while the room's run goes on. */
  holdOn(): Showing | undefined {
    const { stage, line } = this;
    const [{ tape }, view] = [stage.recording.value, stage.scene.value?.view];
    if (!view || stage.loading.value) return undefined;
    const course = {
      kind: "past" as const,
      tape,
      stretch: (step: number) => this.reach(tape, step),
      pace: () => 1000 / (line.run.peek()?.speed ?? 1),
      ended: () => stage.endShowing(),
    };
    return stage.startShowing(course, view.clone());
  }

  receive(steps: readonly Step[]): void {
    this.asking = undefined;
    batch(() => {
      this.stage.recall(steps);
      this.stage.showing.value?.refresh();
    });
  }

  /** What the server has. Its status follows a frame, so for a moment it may be of an earlier one. */
  private readonly kept = computed((): Stretch => {
    const [{ step }, span] = [this.stage.recording.value, this.line.run.value?.timeline];
    return { first: Math.min(step, span?.first ?? 0), last: Math.max(step, span?.ahead ?? 0) };
  });

  /** Of a run that another has followed, there is only what this page holds. */
  private reach(tape: Tape, step: number): Stretch {
    const [own, kept] = [tape.around(step), this.kept.value];
    if (tape !== this.stage.recording.value.tape) return own;
    const first = this.line.mayEdit.value ? kept.first : Math.min(own.first, kept.first);
    return { first, last: Math.max(own.last, kept.last) };
  }

  private recallWhatIsMissing(): void {
    const { stage, line } = this;
    const [{ tape, step: live }, showing] = [stage.recording.value, stage.showing.value];
    if (!line.online.value || this.asking === tape || this.shown.value.tape !== tape) return;
    const [step, kept] = [showing?.wanted.value ?? live, this.kept.value];
    const isLive = !showing && line.run.value?.playing;
    // A crowd that comes to watch a run go by needs nothing of its past.
    const trail = isLive ? undefined : { first: step - TRAIL_STEPS, last: step };
    const needs = [showing && { first: step, last: step }, this.charted.value, trail];
    const place = JSON.stringify([needs, tape.cuts]);
    if (this.asked?.tape !== tape || this.asked.place !== place) {
      this.asked = { tape, place, steps: new Set() };
    }
    for (const need of needs) {
      if (!need) continue;
      const [first, last] = [Math.max(need.first, kept.first), Math.min(need.last, kept.last)];
      const missing = tape.firstMissing({ first, last });
      if (missing === undefined || this.asked.steps.has(missing)) continue;
      this.asked.steps.add(missing);
      this.asking = tape;
      line.request({ type: "recall", step: missing });
      return;
    }
  }
}
