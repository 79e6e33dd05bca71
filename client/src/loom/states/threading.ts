import type { Pointer, State } from "../../canvas/tool";
import { contains, distance } from "../../model/vec";
import type { Thread } from "../../protocol/generated";
import { placeFor } from "../asking";
import { tie } from "../commands";
import type { Editor } from "../editor";
import { portIn, snapPort, stonesNear } from "../hit";
import { type Port, STONE } from "../layout";

/** Draws a thread out of a port, from either end. It may be the loose end of one that `replaces`. */
export class Threading implements State {
  readonly cursor = "crosshair";
  readonly roams = true;

  constructor(
    private readonly editor: Editor,
    private start: Port,
    private readonly replaces?: Thread,
  ) {}

  enter(): void {
    const thread = this.replaces;
    if (thread) this.editor.pretence.value = () => [{ op: "remove-thread", thread }];
  }

  move(pointer: Pointer): undefined {
    // It stays on its port when a friend moves the rune.
    this.start = portIn(this.editor.settled.value, this.start) ?? this.start;
    const target = this.target(pointer);
    const end = target ?? pointer.world;
    this.editor.sketch.value = { type: "thread", start: this.start, end, tied: Boolean(target) };
  }

  up(pointer: Pointer): undefined {
    const [{ editor, start, replaces }, { world }] = [this, pointer];
    const target = this.target(pointer);
    if (!editor.room.draft.value.runes.has(start.rune)) {
      editor.room.notices.emit("Someone has removed the rune that this thread came from.");
    } else if (target) tie(editor, start, target, replaces);
    else if (
      contains(editor.camera.visible, world) &&
      distance(world, start) > STONE / 2 &&
      stonesNear(editor.settled.value, world, 0).length === 0
    ) {
      const ties = { port: start, replaces };
      editor.prompt.value = { type: "add", at: placeFor(editor, start, world), ties };
    }
  }

  leave(): void {
    this.editor.sketch.value = undefined;
    this.editor.pretence.value = undefined;
  }

  private target({ world, touch }: Pointer): Port | undefined {
    const { settled, camera } = this.editor;
    return snapPort(settled.value, this.start, world, camera.zoom, touch);
  }
}
