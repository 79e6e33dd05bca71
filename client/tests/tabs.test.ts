import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Tabs } from "../src/app/tabs";
import { toasts } from "../src/app/toasts";
import { join } from "./page";
import { addRune, snapshot } from "./support";

beforeEach(() => {
  vi.useFakeTimers();
  toasts.value = [];
});
afterEach(() => vi.useRealTimers());

const TABS = ["main", "b", "c"].map((id, index) => ({ id, name: `Design ${index + 1}` }));
const opened = (id, more = {}) => snapshot({ tabs: TABS, design_id: id, ...more });
const told = () => toasts.value.map(({ text }) => text);

test("each design has undo of its own", () => {
  const { session, line, land, runes } = join();
  session.edit([addRune("a")]);
  land();
  const design = { runes: Object.fromEntries(session.draft.value.runes), threads: [] };
  line.say(opened("b"));
  expect([runes(), session.canUndo.value]).toEqual([[], false]);
  line.say(opened("main", { design }));
  session.undo();
  expect([runes(), line.edits().at(-1).design]).toEqual([[], "main"]);
});

test("an offline edit goes to its own design though the room has turned, and its paint shows", () => {
  const { session, line, lines, admit, runes } = join();
  line.closed(1006, "");
  session.edit([addRune("a")]);
  session.edit([{ op: "paint", at: [1, 2], tile: { kind: "wall", settings: {} } }]);
  while (lines.length === 1) vi.advanceTimersToNextTimer();
  const next = admit({ tabs: TABS, design_id: "b" });
  expect([runes(), session.draft.value.paint.size]).toEqual([[], 1]);
  expect(next.edits().map(({ design }) => design)).toEqual(["main", "main"]);
  next.say(opened("main"));
  expect(runes()).toEqual(["a"]);
});

test("turning runs ahead of the server, and only a friend's turn is announced", () => {
  const { session, line } = join();
  line.say(opened("main"));
  const tabs = new Tabs(session);
  tabs.turnBy(-1);
  tabs.turnBy(-1);
  const asked = line.heard.filter(({ type }) => type === "open-design").map((it) => it.design);
  expect(asked).toEqual(["c", "b"]);
  for (const id of asked) line.say(opened(id));
  expect(told()).toEqual([]);
  line.say(opened("main"));
  expect(told()).toEqual(["The room has turned to “Design 1”."]);
});

test("a new design takes a name that no other has", () => {
  const { session, line } = join();
  line.say(opened("main"));
  const tabs = new Tabs(session);
  tabs.add();
  tabs.add("Design 2");
  tabs.duplicate();
  expect(line.heard.slice(-3).map(({ name }) => name)).toEqual([
    "Design 4",
    "Design 2 2",
    "Design 1 copy",
  ]);
});
