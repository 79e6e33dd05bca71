import { Panning } from "../../canvas/panning";
import type { Pointer, State } from "../../canvas/tool";
import type { Editor } from "../editor";
import { Boxing } from "./boxing";
import { Pressing } from "./pressing";
import { Threading } from "./threading";

const CURSORS = { port: "crosshair", stone: "grab", strand: "pointer" };

/** No button is down. */
export class Resting implements State {
  cursor = "default";

  constructor(private readonly editor: Editor) {}

  move({ world }: Pointer): undefined {
    const hit = this.editor.hitAt(world);
    this.editor.hover.value = hit;
    this.editor.pointer.value = world;
    this.cursor = hit && this.editor.room.mayEdit.value ? CURSORS[hit.type] : "default";
  }

  down(pointer: Pointer): State {
    const { editor } = this;
    if (pointer.button !== 0) return new Panning(editor.camera, pointer);
    const hit = editor.hitAt(pointer.world);
    if (editor.room.mayEdit.value) {
      if (hit?.type === "port") return new Threading(editor, hit.port);
      if (hit?.type === "stone") return new Pressing(editor, hit.stone.id, pointer);
      if (pointer.shift) return new Boxing(editor, pointer, hit?.strand.key);
    }
    return new Panning(editor.camera, pointer, () => {
      editor.select();
      editor.include(hit);
    });
  }

  away(): void {
    this.editor.pointer.value = undefined;
    this.leave();
  }

  leave(): void {
    this.editor.hover.value = undefined;
  }
}
