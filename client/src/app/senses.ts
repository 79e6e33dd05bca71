import { effect } from "@preact/signals";
import type { Room } from "../canvas/room";
import type { Editor } from "../loom/editor";
import type { RuneId } from "../protocol/generated";

/** Keeps the map marked with what the hovered and the selected runes look at. */
export function followSenses(room: Room, editor: Editor): void {
  const mayLook = (id: RuneId): boolean => {
    const kind = editor.content.value?.kinds.runes.get(room.draft.value.runes.get(id)?.kind ?? "");
    const hasWisp = kind?.settings.some(({ domain }) => domain.type === "wisp");
    return kind?.family === "sense" || (!!hasWisp && kind?.outputs.length !== 0);
  };
  effect(() => {
    const hit = editor.hover.value;
    const hovered = hit?.type === "stone" ? [hit.stone.id] : [];
    room.gazing.choose([...hovered, ...editor.runes.value].filter(mayLook));
  });
}
