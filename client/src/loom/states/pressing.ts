import { DRAG_THRESHOLD, type Pointer, type State } from "../../canvas/tool";
import { distance } from "../../model/vec";
import type { RuneId } from "../../protocol/generated";
import type { Editor } from "../editor";
import { Dragging } from "./dragging";

/** The button is down on a stone. It may become a click or a drag. */
export class Pressing implements State {
  readonly cursor = "grabbing";
  private readonly wasChosen: boolean;

  constructor(
    private readonly editor: Editor,
    private readonly rune: RuneId,
    private readonly start: Pointer,
  ) {
    this.wasChosen = editor.runes.value.has(rune);
    if (start.shift) editor.select([...editor.runes.value, rune], editor.threads.value);
    else if (!this.wasChosen) editor.select([rune]);
  }

  move({ screen }: Pointer): State | undefined {
    const strayed = distance(screen, this.start.screen) >= DRAG_THRESHOLD;
    return strayed ? new Dragging(this.editor, this.start.world) : undefined;
  }

  up(): undefined {
    const { editor, rune } = this;
    const others = [...editor.runes.value].filter((id) => id !== rune);
    if (!this.start.shift) editor.select([rune]);
    else if (this.wasChosen) editor.select(others, editor.threads.value);
  }
}
