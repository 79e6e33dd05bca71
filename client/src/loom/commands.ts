// What a player does to a design. Each is one edit, so one undo, and says what it did.

import { MAX_NOTES, threadKey, tidyLabel, tidyNote } from "../model/draft";
import { boxOf, type Fragment, fragmentOf } from "../model/fragment";
import { randomHex } from "../model/random";
import type { Vec } from "../model/vec";
import { counted } from "../model/wording";
import type { Name, NoteId, Op, RuneId, Thread, Value } from "../protocol/generated";
import type { Editor } from "./editor";
import { opposite, strandAt } from "./hit";
import { type Port, STONE, type Stone, type Strand, stoneOf } from "./layout";
import type { Ties } from "./prompt";
import { pointOf, roomInView } from "./space";
import { tidied } from "./tidy";
import { describeSelection, nameOf, nameOfThread } from "./words";

const SPLICE_REACH = 20;

export function threadBetween(a: Port, b: Port): Thread {
  const [from, to] = a.side === "output" ? [a, b] : [b, a];
  return { from: from.rune, output: from.name, to: to.rune, input: to.name };
}

/** Leads a thread through a stone, unless a friend has cut it meanwhile. */
export function opsToSplice({ room }: Editor, stone: Stone, thread: Thread): Op[] {
  const [[input], [output]] = [stone.input, stone.output];
  if (!input || !output || !room.draft.value.threads.has(threadKey(thread))) return [];
  return [
    { op: "remove-thread", thread },
    { op: "add-thread", thread: { ...thread, to: stone.id, input: input.name } },
    { op: "add-thread", thread: { ...thread, from: stone.id, output: output.name } },
  ];
}

/** The thread that a loose stone would be spliced into, if it were let go where it is. */
export function strandUnder(editor: Editor, stone: Stone): Strand | undefined {
  const passesOn = stone.input.length > 0 && stone.output.length > 0;
  return passesOn ? strandAt(editor.settled.value, stone, SPLICE_REACH) : undefined;
}

export function newStone(editor: Editor, kind: Name, at: Vec, id: RuneId = randomHex(6)): Stone {
  const known = editor.content.value?.kinds.runes.get(kind);
  const setting = known?.settings.find(({ domain }) => domain.type === "wisp");
  const wisp = editor.ownWisp.value;
  const [x, y] = pointOf(at);
  const settings = setting && wisp ? { [setting.id]: wisp } : {};
  return stoneOf(id, { kind, at: [x, y], settings }, known, { x, y });
}

/** Lays a rune at `at`, or else wherever there is room. */
export function place(editor: Editor, kind: Name, at?: Vec, { port, replaces }: Ties = {}): void {
  const stone = newStone(
    editor,
    kind,
    at ?? roomInView(editor.settled.value, editor.camera.visible, editor.onlyStone.value),
  );
  const end = port && stone[opposite(port.side)][0];
  const ops: Op[] = [{ op: "add-rune", id: stone.id, rune: stone.rune }];
  if (replaces && !port) ops.push(...opsToSplice(editor, stone, replaces));
  if (replaces && end) ops.push({ op: "remove-thread", thread: replaces });
  if (port && end) ops.push({ op: "add-thread", thread: threadBetween(port, end) });
  editor.room.edit(ops);
  editor.select([stone.id]);
  if (!at) editor.reveal();
  const { stones, strands } = editor.settled.value;
  const ties = strands
    .filter(({ thread }) => thread.from === stone.id || thread.to === stone.id)
    .map(({ thread }) => ` Tied ${nameOfThread(editor.settled.value, thread)}.`);
  if (stones.has(stone.id)) editor.say(`Added ${nameOf(stone)}.${ties.join("")}`);
}

export function tie(editor: Editor, a: Port, b: Port, replaces?: Thread): void {
  const thread = threadBetween(a, b);
  const key = threadKey(thread);
  if (replaces && threadKey(replaces) === key) return;
  const gone: Op[] = replaces ? [{ op: "remove-thread", thread: replaces }] : [];
  editor.room.edit([...gone, { op: "add-thread", thread }]);
  if (replaces) editor.select([], [key]);
  if (editor.room.draft.value.threads.has(key)) {
    editor.say(`Tied ${nameOfThread(editor.settled.value, thread)}.`);
  }
}

export function cut(editor: Editor, threads: readonly Thread[]): void {
  const [first, second] = threads;
  if (!first) return;
  const what = second
    ? counted(threads.length, "thread")
    : nameOfThread(editor.settled.value, first);
  editor.room.edit(threads.map((thread) => ({ op: "remove-thread", thread })));
  editor.say(`Cut ${what}.`);
}

/** Changes in a row with one `merge` key are undone together. */
export function set(
  editor: Editor,
  id: RuneId,
  setting: Name,
  value: Value | null,
  merge?: string,
): void {
  editor.room.edit([{ op: "set-rune", id, setting, value }], { merge });
}

/** Moves the selection from where it is shown. */
export function opsToMove(editor: Editor, by: Vec): Op[] {
  const moved = ({ x, y }: Vec) => pointOf({ x: x + by.x, y: y + by.y });
  return [
    ...editor.chosenStones.value.map((it): Op => ({ op: "move-rune", id: it.id, at: moved(it) })),
    ...editor.chosenNotes.value.map((it): Op => ({ op: "move-note", id: it.id, at: moved(it) })),
  ];
}

export function nudge(editor: Editor, by: Vec): void {
  const merge = `nudge ${[...editor.runes.value]} ${[...editor.notes.value]}`;
  editor.room.edit(opsToMove(editor, by), { merge });
  if (editor.chosen === 1) editor.reveal();
}

export function chosenFragment({ room, runes, notes }: Editor): Fragment {
  return fragmentOf(room.draft.value, runes.value, notes.value);
}

/** Lays a copy just below the original. */
export function duplicate(editor: Editor): void {
  const box = editor.chosenBox;
  if (!box) return;
  const fragment = chosenFragment(editor);
  const { left, top, right, bottom } = boxOf(fragment);
  const down = box.bottom - box.top + STONE / 2;
  editor.lay(fragment, { x: (left + right) / 2, y: (top + bottom) / 2 + down });
  editor.reveal();
}

/** Mutes the selected runes, or if all are muted, wakes them. */
export function toggleMuting(editor: Editor): void {
  const stones = editor.chosenStones.value;
  const muted = stones.some(({ rune }) => !rune.muted);
  editor.room.edit(stones.map(({ id }) => ({ op: "mute-rune", id, muted })));
  editor.say(`${muted ? "Muted" : "Unmuted"} ${describeSelection(editor)}.`);
}

/** An empty note is removed. One that a friend has removed meanwhile is put back. */
export function writeNote(editor: Editor, id: NoteId | undefined, at: Vec, typed: string): void {
  const [text, { room }] = [tidyNote(typed), editor];
  if (id !== undefined && room.draft.value.notes.has(id)) {
    room.edit([text ? { op: "write-note", id, text } : { op: "remove-note", id }]);
    editor.say(text ? "Wrote the note." : "Deleted the note.");
  } else if (text) {
    const fresh = randomHex(6);
    room.edit([{ op: "add-note", id: fresh, note: { at: pointOf(at), text } }]);
    editor.select([], [], [fresh]);
    editor.say("Added a note.");
  }
}

export function hasRoomForNote({ room }: Editor): boolean {
  if (room.draft.value.notes.size < MAX_NOTES) return true;
  room.refusals.emit(`A design holds ${counted(MAX_NOTES, "note")} at most.`);
  return false;
}

/** If a friend has removed the rune meanwhile, the words stay where it was, as a note. */
export function writeLabel(editor: Editor, stone: Stone, typed: string): void {
  const [label, { id }] = [tidyLabel(typed), stone];
  if (!editor.room.draft.value.runes.has(id)) {
    writeNote(editor, undefined, stone, typed);
    return;
  }
  editor.room.edit([{ op: "label-rune", id, label }]);
  editor.say(label ? `Labelled ${label}.` : "Removed the label.");
}

/** Lays out the selected runes, or with fewer than two, all. */
export function tidy(editor: Editor): void {
  const [layout, chosen] = [editor.settled.value, editor.chosenStones.value];
  const stones = chosen.length > 1 ? chosen : layout.resting.stones;
  const ops = [...tidied(layout, stones)].flatMap(([{ id, rune }, to]): Op[] => {
    const at = pointOf(to);
    return at[0] === rune.at[0] && at[1] === rune.at[1] ? [] : [{ op: "move-rune", id, at }];
  });
  editor.room.edit(ops);
  if (chosen.length > 1) editor.reveal();
  else editor.fit();
  editor.say(`Tidied ${counted(stones.length, "rune")}.`);
}
