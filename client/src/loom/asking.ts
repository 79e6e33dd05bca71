// Opening each prompt at the right place, whether a pointer asked for it or a key.

import type { Vec } from "../model/vec";
import { hasRoomForNote } from "./commands";
import { pointAlong } from "./curves";
import type { Editor } from "./editor";
import type { Hit } from "./hit";
import { type Port, STONE } from "./layout";
import { BERTH, roomInView, roomNear } from "./space";
import { settingsOf } from "./words";

/** At the pointer. Without one, beside the selected rune, or wherever there is room. */
function placeForMore(editor: Editor): Vec {
  const [layout, stone] = [editor.settled.value, editor.onlyStone.value];
  const at = editor.pointer.value ?? (stone && { x: stone.x + BERTH.x, y: stone.y });
  return at ? roomNear(layout, at) : roomInView(layout, editor.camera.visible);
}

export function askRune(editor: Editor): void {
  editor.prompt.value = { type: "add", at: placeForMore(editor) };
}

/** For the rune that a thread leads to: with its port at `end`, or else a little way off. */
export function placeFor(editor: Editor, port: Port, end?: Vec): Vec {
  const way = port.side === "output" ? 1 : -1;
  const from = editor.settled.value.stones.get(port.rune) ?? port;
  if (end) return { x: end.x + (way * STONE) / 2, y: end.y };
  return roomNear(editor.settled.value, { x: from.x + way * BERTH.x, y: from.y });
}

export function askSplice(editor: Editor, at?: Vec): void {
  const [strand] = editor.chosenStrands.value;
  if (!strand) return;
  const ties = { replaces: strand.thread };
  editor.prompt.value = { type: "add", at: at ?? pointAlong(strand.curve, 0.5), ties };
}

export function askNote(editor: Editor): void {
  if (!hasRoomForNote(editor)) return;
  const { x, y } = placeForMore(editor);
  editor.prompt.value = { type: "note", at: { x: x - STONE / 2, y: y - STONE / 2 } };
}

/** The words of the one thing that is selected: a rune's label, or a note. */
export function askWords(editor: Editor): void {
  const [stone, [note]] = [editor.onlyStone.value, editor.chosenNotes.value];
  if (stone) editor.prompt.value = { type: "label", stone };
  else if (note) editor.prompt.value = { type: "note", at: note, id: note.id };
}

export function hasSettings(editor: Editor): boolean {
  const stone = editor.onlyStone.value;
  if (!stone?.kind) return false;
  return settingsOf(stone, editor.wisps.value).length + Object.keys(stone.rune.settings).length > 0;
}

export function askOfStone(editor: Editor, type: "settings" | "link" | "unlink"): void {
  const stone = editor.onlyStone.value;
  if (stone) editor.prompt.value = { type, stone };
}

/** What is hit becomes the selection, which is what a menu acts on. */
export function askMenuAt(editor: Editor, at: Vec, hit: Hit | undefined): void {
  editor.include(hit);
  if (editor.room.mayEdit.value) editor.prompt.value = { type: "menu", at };
}

/** For the selection, or without one, for whatever the pointer is on. */
export function askMenu(editor: Editor): void {
  const [box, [strand]] = [editor.chosenBox, editor.chosenStrands.value];
  const middle = box && { x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 };
  const at = editor.onlyStone.value ?? middle ?? (strand && pointAlong(strand.curve, 0.5));
  if (at) editor.prompt.value = { type: "menu", at };
  else askMenuAt(editor, editor.spot(), editor.hover.value);
}
