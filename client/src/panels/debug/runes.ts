import type { Table } from "../../app/table";
import { contains } from "../../model/vec";
import type { RuneId } from "../../protocol/generated";

/** Its label, or else the name of its kind. */
export function runeName({ room, content }: Table, id: RuneId): string {
  const rune = room.draft.value.runes.get(id);
  if (!rune) return "A removed rune";
  return rune.label || (content.value?.kinds.runes.get(rune.kind)?.name ?? rune.kind);
}

/** Selects a rune, and brings it into view if it is not. */
export function revealRune({ loom: { editor } }: Table, id: RuneId): void {
  const stone = editor.settled.value.stones.get(id);
  if (!stone) return;
  editor.select([id]);
  if (!contains(editor.camera.visible, stone)) editor.camera.lookAt(stone);
}

/** Keeps the runes in sight that the diagram would cover as it grows. Returns its undoing. */
export function keepInView({ loom: { editor } }: Table): () => void {
  const { camera } = editor;
  let before = camera.size.peek().y;
  return camera.size.subscribe(({ y: height }) => {
    const { visible, zoom } = camera;
    if (height > 0 && height < before) {
      editor.keepInSight({ ...visible, bottom: visible.top + before / zoom });
    }
    before = height;
  });
}
