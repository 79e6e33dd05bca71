import "fake-indexeddb/auto";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { IndexedOutbox } from "../src/sync/outbox-store";
import { join } from "./page";
import { addRune } from "./support";

beforeEach(() => {
  vi.stubGlobal("indexedDB", new IDBFactory());
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
});
afterEach(() => vi.useRealTimers());

const tab = (options?) => join({ store: new IndexedOutbox("room"), ...options });
const sent = (line) => line.edits().map(({ ops }) => ops[0].id);

async function stored(room = "room") {
  return (await new IndexedOutbox(room).read()).map(({ edit }) => edit.ops[0].id);
}

async function until(isSo) {
  for (let turn = 0; !(await isSo()); turn++) {
    expect(turn, `${isSo}`).toBeLessThan(1_000);
    await new Promise(setImmediate);
  }
}

/** A tab that edits offline, and is closed. */
async function leaveBehind(...ids) {
  const { session, line } = tab();
  line.closed(1006, "");
  for (const id of ids) session.edit([addRune(id)]);
  expect(session.isKept.value).toBe(false);
  await until(() => session.isKept.value);
  session.close();
}

test("a later page shows and sends what an earlier one left, and then it is gone", async () => {
  await leaveBehind("a", "b");
  expect(await stored("another")).toEqual([]);
  const { session, line, runes, land } = tab();
  await until(() => session.unsaved.value === 2);
  expect([runes(), sent(line), session.canUndo.value]).toEqual([["a", "b"], ["a", "b"], false]);
  land();
  await until(async () => (await stored()).length === 0);
});

test("of two tabs that send one edit, the slower takes it for saved", async () => {
  await leaveBehind("a");
  const tabs = [tab(), tab()];
  await until(() => tabs.every(({ session }) => session.unsaved.value === 1));
  const [edit] = tabs[0].line.edits();
  expect(tabs[1].line.edits()).toEqual([edit]);
  tabs[1].line.say({ type: "edits", revision: 1, edits: [edit] });
  tabs[1].line.say({ type: "duplicate", id: edit.id });
  expect([tabs[1].runes(), tabs[1].session.saveState.value]).toEqual([["a"], "saved"]);
});

test("a write that fails leaves no gap, is told of, and is made up for", async () => {
  const store = new IndexedOutbox("room");
  const { session, line, notices } = tab({ store });
  line.closed(1006, "");
  vi.spyOn(store, "write").mockRejectedValueOnce(new Error("the quota is spent"));
  session.edit([addRune("a")]);
  await until(() => notices.length === 1);
  expect([session.isKept.value, await stored()]).toEqual([false, []]);
  session.edit([addRune("b")]);
  await until(() => session.isKept.value);
  expect(await stored()).toEqual(["a", "b"]);
});

test("without IndexedDB edits are saved, and the page says when they are at risk", async () => {
  vi.stubGlobal("indexedDB", undefined);
  const { session, line, land, reconnect, notices } = tab();
  line.closed(1006, "");
  session.edit([addRune("a")]);
  await until(() => notices.length === 1);
  expect([notices[0], session.isKept.value]).toEqual([expect.stringContaining("page open"), false]);
  reconnect();
  land();
  expect([session.saveState.value, session.isKept.value]).toEqual(["saved", true]);
});

test("reloading doesn't give an edit that closes the socket a fresh start", async () => {
  await leaveBehind("bad");
  for (const refused of [0, 1]) {
    const { session, line, refusals } = tab();
    await until(() => session.unsaved.value === 1);
    line.say({ type: "pong" });
    expect(sent(line)).toEqual(["bad"]);
    line.closed(1007, "");
    expect(refusals).toHaveLength(refused);
    await until(() => session.isKept.value);
    session.close();
  }
  await until(async () => (await stored()).length === 0);
});

test("a spectator's tab leaves the outbox alone", async () => {
  await leaveBehind("a");
  const [watcher, editor] = [tab({ role: "spectator" }), tab()];
  await until(() => editor.session.unsaved.value === 1);
  expect([watcher.runes(), sent(watcher.line)]).toEqual([[], []]);
});

test.each([
  [4001, ["a"]],
  [4003, ["a"]],
  [4004, ["a"]],
  [4006, []],
])("after close %i the outbox holds %j", async (code, left) => {
  await leaveBehind("a");
  const { session, line } = tab();
  await until(() => session.unsaved.value === 1);
  line.closed(code, "");
  expect(await stored()).toEqual(left);
});
