// The page's own sync code, in Node, against the real server. No browser takes part.

import "fake-indexeddb/auto";
import WebSocket from "ws";
import { randomHex } from "../src/model/random";
import { IndexedOutbox } from "../src/sync/outbox-store";
import { Session } from "../src/sync/session";
import { addRune, dice } from "../tests/support";
import { expect, test } from "./support";

const SEEDS = [1, 2, 3];
const TURNS = 250;
const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));
const tie = (from, to) => ({ op: "add-thread", thread: { from, output: "out", to, input: "in" } });

/** Keeps messages in order, but delays each by up to `lag`, and loses them all when it is cut. */
class Link {
  isDown = false;
  cut = () => {};

  constructor(
    private readonly port: number,
    private readonly lag = () => 0,
  ) {}

  dial = (events) => {
    const socket = new WebSocket(`ws://127.0.0.1:${this.port}/ws`);
    let isCut = false;
    const lane = () => {
      let last: Promise<unknown> = Promise.resolve();
      return (deliver) => {
        last = Promise.all([last, pause(this.lag())]).then(() => isCut || deliver());
      };
    };
    const [up, down] = [lane(), lane()];
    // The server hears of it later, so the next socket may well find this one still there.
    const close = () => {
      isCut = true;
      setTimeout(() => socket.terminate(), 5 * this.lag());
    };
    this.cut = () => {
      close();
      events.closed(1006, "");
    };
    socket.on("error", () => {});
    socket.on("open", () => down(() => (this.isDown ? this.cut() : events.opened())));
    socket.on("message", (bytes) => down(() => events.received(bytes)));
    socket.on("close", (code, reason) => down(() => events.closed(code, String(reason))));
    return { send: (bytes) => up(() => socket.send(bytes)), close };
  };
}

async function makeRoom(port) {
  const response = await fetch(`http://127.0.0.1:${port}/api/rooms`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ world: "base", level: "meadow", key: randomHex(16) }),
  });
  expect(response.status).toBe(201);
  return response.json();
}

function open(room, link, key = randomHex(16), store = undefined) {
  return new Session({ ...room, key, name: "Wren" }, link.dial, async (order) => order, store);
}

/** Waits for every page to be back with nothing unsaved, and spares them their pauses. */
async function settle(sessions) {
  const states = () => sessions.map((session) => session.saveState.value);
  for (const session of sessions) if (!session.online.value) session.wake();
  await expect.poll(states, { intervals: [20] }).toEqual(sessions.map(() => "saved"));
}

/** The room as a newcomer finds it. */
async function look(room, port) {
  const session = open(room, new Link(port));
  await settle([session]);
  session.close();
  return { draft: session.draft.value, revision: session.seen.revision };
}

function randomOp(roll) {
  const id = () => `r${roll(5)}`;
  const at = [roll(3), roll(2)];
  const actor = { kind: "shade", at, facing: "west", settings: {} };
  const ops = [
    ...Array(3).fill(addRune(id(), "echo")),
    ...Array(3).fill(tie(id(), id())),
    { op: "remove-rune", id: id() },
    { op: "move-rune", id: id(), at },
    { op: "set-rune", id: id(), setting: "range", value: roll(3) || null },
    { ...tie(id(), id()), op: "remove-thread" },
    { op: "paint", at, tile: roll(3) ? { kind: "wall", settings: {} } : null },
    { op: "drop-actor", id: id(), actor },
    { op: "remove-actor", id: id() },
    { op: "add-wisp", claim: id(), numbers: [30, 31], cells: [at], facing: "east" },
  ];
  return roll(40) === 0 ? { op: "clear-overlay" } : ops[roll(ops.length)];
}

/** Two browsers with two tabs each, whose storage fails now and then. */
async function simulate(seed, port, turnTaken) {
  const [roll, noise, room] = [dice(seed), dice(-seed), await makeRoom(port)];
  const [refusals, keys] = [[], [randomHex(16), randomHex(16)]];
  let [made, isCalm] = [0, false];
  const outbox = (key) => new IndexedOutbox(`${room.room} ${key}`);
  const load = (key) => {
    const [link, store] = [new Link(port, () => noise(12)), outbox(key)];
    const write = store.write.bind(store);
    store.write = (put, remove) =>
      !isCalm && noise(8) === 0 ? Promise.reject(new Error("full")) : write(put, remove);
    const session = open(room, link, key, store);
    session.refusals.listen((reason) => refusals.push(reason));
    return { key, link, session };
  };
  const tabs = [...keys, ...keys].map(load);
  await settle(tabs.map(({ session }) => session));

  for (let turn = 0; turn < TURNS; turn++) {
    const index = roll(tabs.length);
    const { key, link, session } = tabs[index];
    const [move, unsaved] = [roll(100), session.unsaved.value];
    if (move < 45) session.edit([randomOp(roll), randomOp(roll)], { merge: `${roll(4)}` });
    else if (move < 62) session.undo();
    else if (move < 70) session.redo();
    made += session.unsaved.value - unsaved;
    if (move >= 70 && move < 76) {
      link.isDown = roll(2) === 0;
      link.cut();
    } else if (move >= 76 && move < 95 && !session.online.value) {
      link.isDown = false;
      session.wake();
    } else if (move >= 95 && session.isKept.value) {
      session.close();
      tabs[index] = load(key);
    }
    await pause(roll(8));
    turnTaken(turn);
  }

  return async () => {
    isCalm = true;
    for (const { link } of tabs) link.isDown = false;
    const sessions = tabs.map(({ session }) => session);
    await settle(sessions);
    expect(refusals, `seed ${seed}`).toEqual([]);
    // A page finds what a closed one left a moment after it is back.
    await expect.poll(async () => (await look(room, port)).revision).toBeGreaterThanOrEqual(made);
    await settle(sessions);
    const { draft, revision } = await look(room, port);
    expect([revision, refusals], `seed ${seed}`).toEqual([made, []]);
    expect(made).toBeGreaterThan(TURNS / 8);
    for (const session of sessions) await expect.poll(() => session.draft.value).toEqual(draft);
    const ends = [...draft.threads.values()].flatMap(({ from, to }) => [from, to]);
    expect(ends.filter((id) => !draft.runes.has(id))).toEqual([]);
    for (const session of sessions) session.close();
  };
}

test("tabs that edit, undo, drop and reload while the server is killed agree, with each edit once", async ({
  server,
}) => {
  await server.start();
  const endings = [];
  for (const seed of SEEDS) {
    let restarted: Promise<unknown> | undefined;
    const restart = () => server.stop(seed % 2 ? "SIGKILL" : "SIGTERM").then(() => server.start());
    endings.push(
      await simulate(seed, server.port, (turn) => {
        if (turn === TURNS / 2) restarted = restart();
      }),
    );
    await restarted;
  }
  for (const ending of endings) await ending();
});

test("a 5,000-rune paste is undone but for the rune that a friend threaded unseen", async ({
  server,
}) => {
  await server.start();
  const room = await makeRoom(server.port);
  const link = new Link(server.port);
  const [paster, friend] = [open(room, link), open(room, new Link(server.port))];
  await settle([paster, friend]);
  const before = paster.draft.value.runes.size;
  const ids = Array.from({ length: 5_000 }, (_, index) => `pasted-${index}`);
  const threads = ids.slice(1).map((id, index) => tie(ids[index], id));
  paster.edit([...ids.map((id) => addRune(id, "echo")), ...threads]);
  await settle([paster]);
  paster.close();
  await expect.poll(() => friend.draft.value.runes.size).toBe(before + ids.length);
  friend.edit([addRune("theirs"), tie("theirs", ids[7])]);
  await settle([friend]);

  const notices = [];
  paster.notices.listen((text) => notices.push(text));
  paster.undo();
  paster.attend(false);
  paster.attend(true);
  await settle([paster]);
  const { draft } = await look(room, server.port);
  expect([...draft.runes.keys()].filter((id) => id.startsWith("pasted"))).toEqual([ids[7]]);
  expect(draft.threads.has(`theirs out ${ids[7]} in`)).toBe(true);
  expect(notices.at(-1)).toMatch(/^Only part of that was undone/);
  for (const session of [paster, friend]) session.close();
});
