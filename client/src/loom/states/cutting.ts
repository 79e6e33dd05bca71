import type { Pointer, State } from "../../canvas/tool";
import type { ThreadKey } from "../../model/draft";
import type { Vec } from "../../model/vec";
import { cut } from "../commands";
import type { Editor } from "../editor";
import { strandsAcross } from "../hit";
import type { Strand } from "../layout";

/** Only so much of the stroke is drawn. */
const MOST_POINTS = 400;

/** A knife's stroke. The threads that it goes through are cut when it ends. */
export class Cutting implements State {
  readonly cursor = "crosshair";
  readonly roams = true;
  private stroke: readonly Vec[] = [];
  private readonly crossed = new Set<ThreadKey>();

  constructor(
    private readonly editor: Editor,
    private last: Vec,
  ) {
    this.stroke = [last];
  }

  move({ world }: Pointer): undefined {
    const { settled, sketch } = this.editor;
    for (const { key } of strandsAcross(settled.value, this.last, world)) this.crossed.add(key);
    this.last = world;
    this.stroke = [...this.stroke.slice(-MOST_POINTS), world];
    sketch.value = { type: "cut", stroke: this.stroke, strands: this.doomed() };
  }

  up(): undefined {
    cut(
      this.editor,
      this.doomed().map(({ thread }) => thread),
    );
    this.editor.mode.value = undefined;
  }

  leave(): void {
    this.editor.sketch.value = undefined;
  }

  private doomed(): Strand[] {
    return this.editor.settled.value.strands.filter(({ key }) => this.crossed.has(key));
  }
}
