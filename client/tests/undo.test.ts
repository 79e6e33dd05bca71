import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { MAX_GESTURES } from "../src/sync/stacks";
import { join } from "./page";
import { addRune, snapshot } from "./support";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const move = (id, x) => ({ op: "move-rune", id, at: [x, 0] });
const remove = (id) => ({ op: "remove-rune", id });
const tie = (from, to) => ({ op: "add-thread", thread: { from, output: "out", to, input: "in" } });
const [PART, NONE] = [/^Only part of that was undone/, /^That can't be undone/].map((words) =>
  expect.stringMatching(words),
);

/** A friend has placed `a` and `b`. */
function begin(options?) {
  const page = join(options);
  page.friend(addRune("a"), addRune("b"));
  const x = (id) => page.session.draft.value.runes.get(id)?.at[0];
  const threads = () => [...page.session.draft.value.threads.keys()];
  return { ...page, x, threads };
}

test.each(["saved", "pending", "offline"])("every edit is undone and redone when %s", (state) => {
  const { session, line, land, reconnect, notices } = begin();
  if (state === "offline") line.closed(1006, "");
  const actor = { kind: "shade", at: [1, 1], facing: "east", settings: {} };
  const drafts = [session.draft.value];
  const settle = () => state === "saved" && land();
  for (const ops of [
    [addRune("c"), tie("a", "c"), tie("c", "c")],
    [move("c", 5), { op: "set-rune", id: "c", setting: "constructor", value: 2 }],
    [remove("c")],
    [{ op: "paint", at: [1, 2], tile: { kind: "wall", settings: {} } }],
    [{ op: "drop-actor", id: "x", actor }],
    [{ op: "remove-actor", id: "levels-own" }],
    [{ op: "add-wisp", claim: "mine", numbers: [2], cells: [[0, 0]], facing: "east" }],
    [{ op: "clear-overlay" }],
  ]) {
    session.edit(ops);
    settle();
    drafts.push(session.draft.value);
  }
  for (const [turn, expected] of [
    ["undo", drafts.toReversed()],
    ["redo", drafts],
    ["undo", drafts.toReversed()],
    ["redo", drafts.slice(0, 3)],
  ]) {
    for (const draft of expected.slice(1)) {
      session[turn]();
      settle();
      expect(session.draft.value).toEqual(draft);
    }
  }
  if (state === "offline") reconnect();
  land();
  expect([session.draft.value, session.saveState.value]).toEqual([drafts[2], "saved"]);
  expect(notices.filter((text) => text.includes("done"))).toEqual([]);
});

test("edits in a row with one key are one gesture, and a new edit ends redo", () => {
  const { session, x } = begin();
  for (const to of [1, 2]) session.edit([move("a", to)], { merge: "first" });
  for (const to of [3, 4]) session.edit([move("a", to)], { merge: "second" });
  session.undo();
  expect([x("a"), session.canRedo.value]).toEqual([2, true]);
  session.edit([move("a", 9)], { merge: "first" });
  session.undo();
  session.undo();
  expect([x("a"), session.canUndo.value]).toEqual([0, false]);
  session.edit([move("b", 1)]);
  expect(session.canRedo.value).toBe(false);
});

test("what a friend was seen to write stays, even if it is the same value", () => {
  const { session, land, friend, x, notices } = begin();
  session.edit([move("a", 1), move("b", 1)]);
  land();
  friend(move("b", 1));
  session.undo();
  expect([x("a"), x("b"), notices]).toEqual([0, 1, [PART]]);
});

test("an undo that meets a friend's thread on its way leaves the rune, and says so", () => {
  const { session, land, friend, runes, threads, notices } = begin();
  session.edit([addRune("c")]);
  land();
  session.undo();
  expect(runes()).toEqual(["a", "b"]);
  friend(tie("a", "c"));
  land();
  expect([runes(), threads(), notices]).toEqual([["a", "b", "c"], ["a out c in"], [NONE]]);
});

test("undoing a delete brings back a thread that landed just before it, but none to a lost rune", () => {
  const { session, land, friend, threads, notices } = begin();
  session.edit([remove("a")]);
  friend(addRune("c"), tie("a", "b"), tie("a", "c"));
  land();
  friend(remove("c"));
  session.undo();
  land();
  expect([threads(), notices]).toEqual([["a out b in"], [PART]]);
});

test("what was done and undone offline leaves a friend's work of that time alone", () => {
  const { session, line, land, friend, reconnect, threads, x } = begin();
  line.closed(1006, "");
  session.edit([remove("a")]);
  session.undo();
  friend(tie("a", "b"), move("a", 7));
  reconnect();
  land();
  expect([threads(), x("a")]).toEqual([["a out b in"], 7]);
});

test("an edit that another tab sent whole is undone all the same", () => {
  const { session, line, land, friend, reconnect, runes } = begin();
  line.closed(1006, "");
  session.edit([remove("a")]);
  session.undo();
  friend(remove("a"));
  reconnect();
  land();
  expect(runes()).toEqual(["a", "b"]);
});

test("an undo that can do nothing sends nothing, and leaves the stack", () => {
  const { session, line, land, friend, notices } = begin();
  session.edit([move("a", 1)]);
  land();
  friend(remove("a"));
  session.undo();
  expect([line.edits().length, notices]).toEqual([1, [NONE]]);
  expect([session.canUndo.value, session.canRedo.value]).toEqual([false, false]);
});

test("a rejected edit leaves the stack", () => {
  const { session, line, x } = begin();
  session.edit([move("a", 1)]);
  session.edit([move("b", 1)]);
  line.say({ type: "rejected", id: line.edits()[1].id, reason: "no" });
  session.undo();
  expect([x("a"), session.canUndo.value]).toEqual([0, false]);
});

test("each level has stacks of its own, of bounded depth", () => {
  const { session, line, land, x } = begin();
  for (let to = 1; to <= MAX_GESTURES + 3; to++) session.edit([move("a", to)]);
  land();
  const design = { runes: Object.fromEntries(session.draft.value.runes), threads: [] };
  line.say(snapshot({ level: "second" }));
  expect(session.canUndo.value).toBe(false);
  line.say(snapshot({ design }));
  while (session.canUndo.value) session.undo();
  expect(x("a")).toBe(3);
});

test("an undo too large for one message goes in several", () => {
  const { session, line, land, runes } = begin({ limits: { message_bytes: 1_500, runes: 99 } });
  session.edit(Array.from({ length: 20 }, (_, index) => addRune(`r${index}`)));
  land();
  session.undo();
  land();
  expect([runes(), line.edits().length]).toEqual([["a", "b"], 3]);
  session.redo();
  expect(runes()).toHaveLength(22);
});

test("whoever restores a checkpoint can undo that", () => {
  const { session, line, runes } = begin();
  session.restore(4);
  const id = { stream: line.heard.at(-1).stream, seq: 1 };
  const edits = [{ id, level: "first", design: "main", ops: [remove("a")] }];
  line.say({ type: "edits", era: "era", revision: 2, edits });
  session.undo();
  expect(runes()).toEqual(["a", "b"]);
});
