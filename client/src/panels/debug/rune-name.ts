import type { Table } from "../../app/table";
import type { RuneId } from "../../protocol/generated";

/** Its label, or else the name of its kind. */
export function runeName({ room, content }: Table, id: RuneId): string {
  const rune = room.draft.value.runes.get(id);
  if (!rune) return "A removed rune";
  return rune.label || (content.value?.kinds.runes.get(rune.kind)?.name ?? rune.kind);
}

/** Selects a rune, and brings it into view if it is not. */
export function revealRune({ loom: { editor } }: Table, id: RuneId): void {
  const stone = editor.layout.value.stones.get(id);
  if (!stone) return;
  editor.select([id]);
  const { left, top, right, bottom } = editor.camera.visible;
  const isInView = stone.x > left && stone.x < right && stone.y > top && stone.y < bottom;
  if (!isInView) editor.camera.lookAt(stone);
}
