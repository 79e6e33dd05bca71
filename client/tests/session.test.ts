import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { WINDOW } from "../src/sync/courier";
import { MAX_PENDING_EDITS } from "../src/sync/editing";
import { Session } from "../src/sync/session";
import { join } from "./page";
import { addRune, snapshot, switchboard } from "./support";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("an own edit shows at once, and is saved when it comes back", () => {
  const { session, line, runes } = join();
  session.edit([addRune("a")]);
  expect([runes(), session.saveState.value]).toEqual([["a"], "saving"]);
  line.say({ type: "edits", revision: 1, edits: [line.heard.at(-1)] });
  expect([runes(), session.saveState.value]).toEqual([["a"], "saved"]);
});

test("a rejected edit is rolled back with its reason, and later ones stay", () => {
  const { session, line, runes, refusals } = join();
  session.edit([addRune("a")]);
  session.edit([addRune("b")]);
  line.say({ type: "rejected", id: line.heard[1].id, reason: "too many runes" });
  expect(runes()).toEqual(["b"]);
  expect(refusals).toEqual(["Your edit was undone: too many runes"]);
});

test("after a drop, only what the server lacks is sent again, in order", () => {
  const { session, line, admit, runes } = join();
  session.edit([addRune("a")]);
  session.edit([addRune("b")]);
  const { stream } = line.heard[1].id;
  line.closed(1006, "");
  session.edit([addRune("c")]);
  expect([runes(), session.saveState.value]).toEqual([["a", "b", "c"], "offline"]);

  vi.advanceTimersByTime(200);
  const design = { runes: { a: addRune("a").rune }, threads: [] };
  const [hello, ...resent] = admit({ applied: { [stream]: 1 }, design }).heard;
  expect(hello).toMatchObject({ type: "hello", resume: [stream] });
  expect(resent.map(({ id }) => id.seq)).toEqual([2, 3]);
  expect(runes()).toEqual(["a", "b", "c"]);
});

test("an edit for a level that the room has left is not shown on the new one", () => {
  const { session, line, runes } = join();
  session.edit([addRune("a")]);
  line.say(snapshot({ level: "second" }));
  expect(runes()).toEqual([]);
  line.say({ type: "edits", revision: 1, edits: [line.heard[1]] });
  expect([runes(), session.saveState.value]).toEqual([[], "saved"]);
});

test("reconnecting backs off to a ceiling", () => {
  const { lines } = join();
  const pauses = Array.from({ length: 8 }, () => {
    const start = Date.now();
    lines.at(-1).closed(1006, "");
    vi.advanceTimersToNextTimer();
    return Date.now() - start;
  });
  expect(lines).toHaveLength(9);
  expect(pauses[0]).toBeLessThanOrEqual(200);
  expect(pauses[7]).toBeGreaterThanOrEqual(2_500);
  expect(pauses[7]).toBeLessThanOrEqual(5_000);
});

test.each([1002, 1003, 1007, 1008, 1009, 4000, 4001, 4003, 4004, 4005, 4006])(
  "close code %i is final",
  (code) => {
    const { session, lines, line } = join();
    line.closed(code, "a reason");
    vi.advanceTimersByTime(60_000);
    expect([lines.length, session.farewell.value, session.mayEdit.value]).toEqual([
      1,
      "a reason",
      false,
    ]);
  },
);

test("a socket that never answers is given up, and can't disturb the next", () => {
  const { session, lines, line, admit } = join();
  line.closed(1006, "");
  vi.advanceTimersByTime(21_000);
  expect(lines).toHaveLength(3);
  admit();
  lines[1].closed(4004, "late");
  expect([session.online.value, session.farewell.value]).toEqual([true, undefined]);
});

test("a spectator edits nothing", () => {
  const { session, line, runes } = join({ role: "spectator" });
  session.edit([addRune("a")]);
  expect([runes(), line.heard.length]).toEqual([[], 1]);
});

test("nothing is edited before the first snapshot", () => {
  const { lines, dial } = switchboard();
  const session = new Session({}, dial, async (order) => order);
  const limits = { message_bytes: 1_000, runes: 9 };
  lines[0].say({ type: "welcome", role: "editor", limits, links: { edit: "e" } });
  session.edit([addRune("a")]);
  expect(session.unsaved.value).toBe(0);
});

test("edits made offline have a bound", () => {
  const { session, line, refusals } = join();
  line.closed(1006, "");
  for (let count = 0; count <= MAX_PENDING_EDITS; count++) session.edit([addRune("a")]);
  expect([session.unsaved.value, refusals.length]).toEqual([MAX_PENDING_EDITS, 1]);
});

test("a flush keeps a window of edits on their way", () => {
  const { session, line, reconnect, land } = join();
  line.closed(1006, "");
  for (let count = 0; count < WINDOW.edits + 5; count++) session.edit([addRune(`r${count}`)]);
  const next = reconnect();
  expect(next.edits()).toHaveLength(WINDOW.edits);
  land(2);
  expect(next.edits()).toHaveLength(WINDOW.edits + 2);
});

test("an edit over the server's limits is refused unsent, with its reason", () => {
  const { session, line, runes, refusals } = join({ limits: { message_bytes: 400, runes: 2 } });
  session.edit([..."abcdefghijk"].map((id) => addRune(id)));
  session.edit([..."abc"].map((id) => addRune(id)));
  expect(refusals).toEqual([
    expect.stringContaining("the server accepts 400 bytes"),
    "That would make more than 2 runes.",
  ]);
  expect([runes(), line.edits(), session.canUndo.value]).toEqual([[], [], false]);
});

test.each([1007, 1009, 1011, 4029])("the one edit that causes close %i is given up", (code) => {
  const { session, lines, reconnect, land, runes, refusals } = join();
  for (const id of ["before", "bad", "after"]) session.edit([addRune(id)]);
  lines[0].closed(code, "no");
  for (let turn = 0; turn < 20 && session.unsaved.value > 0; turn++) {
    if (!session.online.value) reconnect().say({ type: "pong" });
    const line = lines.at(-1);
    if (line.edits().at(-1).ops[0].id === "bad") line.closed(code, "no");
    else land(1);
  }
  expect([runes(), session.saveState.value]).toEqual([["after", "before"], "saved"]);
  expect(refusals).toEqual(["Your edit was undone: the server closed each time it was sent (no)"]);
});

test("a room that fails by itself costs no edit", () => {
  const { session, line, reconnect, runes } = join();
  session.edit([addRune("a")]);
  line.closed(1011, "");
  for (let turn = 0; turn < 10; turn++) reconnect().closed(1011, "");
  expect([runes(), session.unsaved.value]).toEqual([["a"], 1]);
});

test("a page that keeps sending too much gives up, and one that finds the room full does not", () => {
  const [hasty, patient] = [join(), join()];
  for (let turn = 0; turn < 10; turn++) {
    hasty.lines.at(-1).closed(4029, "");
    patient.lines.at(-1).closed(1013, "the room is full");
    vi.advanceTimersByTime(5_000);
  }
  expect([hasty.lines.length, hasty.session.mayEdit.value]).toEqual([6, false]);
  expect(patient.lines).toHaveLength(11);
  expect(patient.session.dropReason.value).toBe("the room is full");
});

test("a silent link is pinged, and given up unless it answers", () => {
  const { session, line } = join();
  vi.advanceTimersByTime(10_000);
  expect(line.heard.at(-1)).toEqual({ type: "ping" });
  line.say({ type: "pong" });
  vi.advanceTimersByTime(15_000);
  expect(session.online.value).toBe(true);
  vi.advanceTimersByTime(5_000);
  expect(session.online.value).toBe(false);
});

test("a browser that comes online tries at once, unless the page has left", () => {
  const { session, lines, line } = join();
  line.closed(1006, "");
  session.wake();
  expect(lines).toHaveLength(2);
  session.close();
  session.wake();
  expect(lines).toHaveLength(2);
});

test("a hello names the page and what it saw, with the room's latest token", () => {
  const { session, line, land, reconnect, notices } = join();
  session.edit([addRune("a")]);
  land();
  line.say({ type: "room", name: "Glade", listed: true, links: { edit: "new", watch: "w" } });
  expect(session.welcome.value).toMatchObject({ name: "Glade", role: "editor" });
  line.closed(1006, "");
  const [hello] = reconnect({ rewound: true }).heard;
  const page = line.edits()[0].id.stream;
  expect(hello).toMatchObject({ token: "new", page, seen: { era: "era", revision: 1 } });
  expect([notices.length, session.canUndo.value]).toEqual([1, false]);
});

test("failing saves show until they mend", () => {
  const { session, line } = join();
  line.say({ type: "saving", trouble: "the disk is full" });
  expect([session.saveState.value, session.trouble.value]).toEqual(["failing", "the disk is full"]);
  line.say({ type: "saving", trouble: null });
  expect(session.saveState.value).toBe("saved");
});
