import { Panning } from "../../canvas/panning";
import type { Pointer, State } from "../../canvas/tool";
import { askMenuAt } from "../asking";
import type { Editor } from "../editor";
import type { Hit } from "../hit";
import { Cutting } from "./cutting";
import { Pressing } from "./pressing";

const CURSORS = { port: "crosshair", stone: "grab", note: "grab", strand: "pointer" };

/** The thing and the part of it, so that moving within one redraws nothing. */
function markOf(hit: Hit | undefined): unknown[] {
  return Object.values(hit ?? {});
}

/** No button is down. */
export class Resting implements State {
  constructor(private readonly editor: Editor) {}

  get cursor(): string {
    const { room, mode, spaceBar } = this.editor;
    const hit = this.editor.hover.value;
    if (spaceBar || !room.mayEdit.value) return "grab";
    if (mode.value) return "crosshair";
    if (hit?.type === "stone" && hit.part === "settings") return "pointer";
    return hit ? CURSORS[hit.type] : "default";
  }

  move({ world, touch }: Pointer): undefined {
    const { hover, pointer } = this.editor;
    const hit = this.editor.hitAt(world, touch);
    const [was, is] = [markOf(hover.value), markOf(hit)];
    if (was.length !== is.length || was.some((part, index) => part !== is[index]))
      hover.value = hit;
    pointer.value = world;
  }

  down(pointer: Pointer): State {
    const { editor } = this;
    const { camera, spaceBar, mode } = editor;
    const hit = editor.hitAt(pointer.world, pointer.touch);
    editor.pointer.value = pointer.world;
    if (spaceBar) spaceBar.dragged = true;
    if (spaceBar || pointer.button === 1) return new Panning(camera, pointer);
    if (pointer.button !== 0) {
      return new Panning(camera, pointer, () => askMenuAt(editor, pointer.world, hit));
    }
    if (!editor.room.mayEdit.value)
      return new Panning(camera, pointer, () => editor.selectOnly(hit));
    if (mode.value === "knife") return new Cutting(editor, pointer.world);
    return new Pressing(editor, hit, { ...pointer, shift: pointer.shift || mode.value === "box" });
  }

  away(): void {
    this.editor.pointer.value = undefined;
    this.leave();
  }

  leave(): void {
    this.editor.hover.value = undefined;
  }
}
