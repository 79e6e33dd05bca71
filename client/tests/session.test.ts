import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { applyOps, EMPTY_DRAFT } from "../src/model/draft";
import { Replica } from "../src/sync/replica";
import { MAX_PENDING_EDITS, Session } from "../src/sync/session";
import { addRune, dice, snapshot, switchboard } from "./support";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function join(role = "editor") {
  const { lines, dial } = switchboard();
  const ticket = { key: "k", name: "Wren", room: "room", token: "token" };
  const session = new Session(ticket, dial, async (order) => order);
  const refusals = [];
  session.refusals.listen((reason) => refusals.push(reason));
  const admit = (changes) => {
    const line = lines.at(-1);
    line.opened();
    line.say({ type: "welcome", role });
    line.say(snapshot(changes));
    return line;
  };
  const runes = () => [...session.draft.value.runes.keys()].sort();
  return { session, lines, line: admit(), admit, runes, refusals };
}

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

test.each([1002, 1003, 1007, 1008, 1009, 4000, 4001, 4004, 4005])(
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
  const { session, line, runes } = join("spectator");
  session.edit([addRune("a")]);
  expect([runes(), line.heard.length]).toEqual([[], 1]);
});

test("edits made offline have a bound", () => {
  const { session, line, refusals } = join();
  line.closed(1006, "");
  for (let count = 0; count <= MAX_PENDING_EDITS; count++) session.edit([addRune("a")]);
  expect([session.unsaved.value, refusals.length]).toEqual([MAX_PENDING_EDITS, 1]);
});

test("replicas that edit at once, and hear of it late, end with the server's design", () => {
  for (let seed = 1; seed <= 100; seed++) {
    const roll = dice(seed);
    const id = () => "abcd"[roll(4)];
    const thread = () => ({ from: id(), output: "out", to: id(), input: "in" });
    const ops = [
      () => addRune(id(), `kind-${roll(9)}`),
      () => ({ op: "remove-rune", id: id() }),
      () => ({ op: "move-rune", id: id(), at: [roll(9), 0] }),
      () => ({ op: "add-thread", thread: thread() }),
      () => ({ op: "remove-thread", thread: thread() }),
    ];
    const peers = ["x", "y", "z"].map((stream) => ({
      replica: new Replica(stream),
      up: [],
      heard: 0,
    }));
    for (const { replica } of peers) replica.reset(snapshot());
    const log = [];
    const send = ({ replica, up }) => {
      const edit = up.shift();
      if (edit && roll(8) === 0) replica.withdraw(edit.id);
      else if (edit) log.push(edit);
    };
    const hear = (peer, count) => {
      const edits = log.slice(peer.heard, peer.heard + count);
      peer.heard += edits.length;
      peer.replica.confirm(edits);
    };
    for (let turn = 0; turn < 150; turn++) {
      const [peer, move] = [peers[roll(3)], roll(3)];
      if (move === 0) peer.up.push(peer.replica.edit([ops[roll(ops.length)]()]));
      else if (move === 1) send(peer);
      else hear(peer, 1 + roll(3));
    }
    for (const peer of peers) while (peer.up.length > 0) send(peer);
    const truth = applyOps(
      EMPTY_DRAFT,
      log.flatMap((edit) => edit.ops),
    );
    for (const peer of peers) {
      hear(peer, log.length);
      expect([peer.replica.shown, peer.replica.pending], `seed ${seed}`).toEqual([truth, []]);
    }
  }
});
