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

/** Fits a loom that nobody has steered when the diagram covers its runes. Returns its undoing. */
export function keepInView({ loom: { editor } }: Table): () => void {
  const { camera, layout } = editor;
  return camera.size.subscribe(({ y: height }) => {
    const { bottom } = camera.visible;
    const isCovered = [...layout.value.stones.values()].some((it) => it.y + it.height > bottom);
    if (height > 0 && isCovered && !camera.steered) editor.fit();
  });
}
