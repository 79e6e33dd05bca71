import { computed, signal } from "@preact/signals-core";
import type { Proving, Report, Step } from "../protocol/generated";
import { Emitter } from "./emitter";
import { failureCourse } from "./showing";
import type { Source, Stage } from "./stage";

/** What Murphy's Law has found about the room's design, and this page's look at its failing run. */
export class Verdict<Content extends Source> {
  readonly report = signal<Report | null>(null);
  /** While there is one, the report is stale. */
  readonly proving = signal<Proving | null>(null);
  readonly failure = computed(() => (this.proving.value ? null : this.report.value?.failure));
  /** Tells when a change has just earned the gold star. */
  readonly golds = new Emitter<void>();
  /** The server sends a verdict's failing run only once. */
  private steps: readonly Step[] | "asked" | undefined;

  constructor(
    private readonly stage: Stage<Content>,
    private readonly ask: () => void,
  ) {}

  reset(report: Report | null, proving: Proving | null): void {
    this.report.value = report;
    this.proving.value = proving;
    this.steps = undefined;
    if (this.stage.showing.peek()?.course.kind === "failure") this.stage.endShowing();
  }

  conclude(report: Report | null): void {
    const isNews = this.report.value?.gold === false && report?.gold;
    this.reset(report, null);
    if (isNews) this.golds.emit();
  }

  show(): void {
    if (typeof this.steps === "object") this.stage.startShowing(failureCourse(this.steps)).play();
    else if (!this.steps) {
      this.steps = "asked";
      this.ask();
    }
  }

  receive(steps: readonly Step[]): void {
    this.steps = steps;
    this.show();
  }
}
