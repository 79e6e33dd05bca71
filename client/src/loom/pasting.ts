import { boxOf, type Fragment, opsToLay } from "../model/fragment";
import type { Vec } from "../model/vec";
import type { Editor } from "./editor";
import { GRID, snap } from "./layout";
import { BERTH } from "./space";

/** Lays a copy at `at` and shows it. One that would hide exactly over the last goes below it. */
export function paste(editor: Editor, fragment: Fragment, at: Vec = editor.spot()): void {
  const { runes, notes } = editor.room.draft.value;
  const taken = new Set([...runes.values(), ...notes.values()].map((it) => `${it.at}`));
  const places = opsToLay(fragment, at, GRID).flatMap((op) =>
    op.op === "add-rune" ? [op.rune.at] : op.op === "add-note" ? [op.note.at] : [],
  );
  const { top, bottom } = boxOf(fragment);
  let down = 0;
  while (places.length > 0 && places.every(([x, y]) => taken.has(`${x},${y + down}`))) {
    down += snap(bottom - top + BERTH.y);
  }
  editor.lay(fragment, { x: at.x, y: at.y + down });
  editor.reveal();
}
