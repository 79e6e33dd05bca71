import type { Pointer, State } from "../../canvas/tool";
import type { Editor } from "../editor";
import { snapPort } from "../hit";
import type { Port } from "../layout";

/** Draws a thread out of a port, from either end. */
export class Threading implements State {
  readonly cursor = "crosshair";

  constructor(
    private readonly editor: Editor,
    private readonly start: Port,
  ) {}

  move(pointer: Pointer): undefined {
    const target = this.target(pointer);
    const end = target ?? pointer.world;
    this.editor.sketch.value = { type: "thread", start: this.start, end, tied: Boolean(target) };
  }

  up(pointer: Pointer): undefined {
    const target = this.target(pointer);
    if (target) this.editor.tie(this.start, target);
  }

  leave(): void {
    this.editor.sketch.value = undefined;
  }

  private target({ world }: Pointer): Port | undefined {
    return snapPort(this.editor.layout.value, this.start, world, this.editor.camera.zoom);
  }
}
