import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { piecesOf } from "../src/model/chat-text";
import { viewsBehind } from "../src/model/following";
import { BEACON_MS } from "../src/sync/presence";
import { join } from "./page";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const LIMITS = { message_bytes: 4 << 20, runes: 20_000, presence_gap: 50, chat_length: 10 };
const [WREN, ASH] = ["Wren", "Ash"].map((name, at) => ({ id: at + 1, name, hue: 0 }));
const CELL = { type: "cell", at: [1, 2] };

/** Wren's page, in a room with Ash. */
function meet(role = "editor") {
  const page = join({ role, limits: LIMITS });
  page.line.say({ type: "welcome", role, you: WREN.id, limits: LIMITS, links: { watch: "w" } });
  page.line.say({ type: "people", editors: [WREN, ASH], spectators: 0 });
  return { ...page, presence: page.session.presence, chat: page.session.chat };
}

const sent = (line, kind) => line.heard.filter(({ type }) => type === kind);
const said = (id, from, text) => ({ id, time: 1, from, name: "", hue: 0, text, veiled: false });

test("presence goes out at once, then only its latest after a pause, and never unchanged", () => {
  const { presence, line } = meet();
  for (let x = 0; x < 5; x++) presence.report({ hand: { loom: [x, 0] } });
  presence.choose(["a"]);
  vi.advanceTimersByTime(50);
  presence.choose(["a"]);
  vi.advanceTimersByTime(500);
  expect(sent(line, "presence")).toEqual([
    { type: "presence", hand: { loom: [0, 0] } },
    { type: "presence", hand: { loom: [4, 0] }, chosen: ["a"] },
  ]);
});

test("a new connection is told the latest presence, but not old pointing", () => {
  const { presence, line, reconnect } = meet();
  presence.choose(Array.from({ length: 2_000 }, (_, at) => `rune-${1e5 + at}`));
  presence.point(CELL);
  line.closed(1006, "");
  presence.report({ hand: { map: [7, 7] } });
  const [news, ...more] = sent(reconnect(), "presence");
  expect([news.hand, news.chosen.length, news.pointing]).toEqual([{ map: [7, 7] }, 341, undefined]);
  expect(more).toEqual([]);
});

test("a spectator's page tells nothing", () => {
  const { presence, line } = meet("spectator");
  presence.report({ hand: { loom: [1, 1] } });
  vi.advanceTimersByTime(500);
  expect(sent(line, "presence")).toEqual([]);
});

test("a friend's news adds up, their pointing shows once and fades, and they leave whole", () => {
  const { presence, line } = meet();
  const hear = (news) => line.say({ type: "presence", editors: [[ASH.id, news]] });
  const pointing = { nth: 1, spot: CELL };
  hear({ chosen: ["a"], pointing });
  vi.advanceTimersByTime(BEACON_MS - 1);
  hear({ hand: { loom: [3, 4] }, pointing });
  expect(presence.friends.value).toMatchObject([{ chosen: ["a"], hand: { loom: [3, 4] } }]);
  expect(presence.beacons.value).toEqual([{ person: ASH, spot: CELL }]);
  vi.advanceTimersByTime(1);
  expect(presence.beacons.value).toEqual([]);

  for (const editors of [[WREN], [WREN, ASH]]) line.say({ type: "people", editors, spectators: 0 });
  expect(presence.friends.value).toEqual([{ person: ASH }]);
});

test("following a follower shows their leader's views, and a ring of followers none", () => {
  const behind = (follows) => viewsBehind(2, 1, (id) => ({ id, follows: follows[id] }))?.id;
  expect([{}, { 2: 3 }, { 2: 1 }, { 2: 3, 3: 2 }].map(behind)).toEqual([
    2,
    3,
    undefined,
    undefined,
  ]);
});

test("words that don't get through are handed back", () => {
  const { chat, line } = meet();
  const returned = [];
  chat.returns.listen(({ text, reason }) => returned.push([text, reason]));
  expect(chat.say("🌲".repeat(11))).toBe("This has 11 characters, and a message may have 10.");
  for (const text of ["🌲".repeat(10), "two", "three"]) expect(chat.say(text)).toBeUndefined();
  line.say({ type: "chat", lines: [said(1, WREN.id, "🌲".repeat(10))], backlog: false });
  line.say({ type: "unsaid", reason: "too fast" });
  line.closed(1006, "");
  expect(returned).toEqual([
    ["two", "too fast"],
    ["three", expect.stringContaining("connection was lost")],
  ]);
  expect(chat.say("four")).toBe("The connection is down.");
});

test("a backlog repeats no line and announces none, and the log is bounded", () => {
  const { chat, line } = meet();
  const announced = [];
  chat.arrivals.listen(({ text }) => announced.push(text));
  const [one, two] = [said(1, ASH.id, "one"), said(2, ASH.id, "two")];
  line.say({ type: "chat", lines: [one], backlog: false });
  line.say({ type: "chat", lines: [one, two], backlog: true });
  expect([chat.lines.value, announced]).toEqual([[one, two], ["one"]]);
  const flood = Array.from({ length: 300 }, (_, at) => said(at + 3, ASH.id, "hi"));
  line.say({ type: "chat", lines: flood, backlog: true });
  expect(chat.lines.value).toEqual(flood.slice(100));
});

test.each([
  ["try RLoom1002abcdefgh!", ["RLoom1002abcdefgh"], []],
  ["(see http://fen/watch#r.t).", [], ["http://fen/watch#r.t"]],
  ["http://fen/design#RLoom1002abcdefgh", [], ["http://fen/design#RLoom1002abcdefgh"]],
  ["http://fen/play#r.[hidden] javascript:a() RLoom", [], []],
])("codes and links are found in %j, and nothing is lost", (text, codes, links) => {
  const pieces = piecesOf(text);
  const texts = (wanted) => pieces.filter(({ kind }) => kind === wanted).map((it) => it.text);
  expect([texts("code"), texts("link")]).toEqual([codes, links]);
  expect(pieces.map((piece) => piece.text).join("")).toBe(text);
  for (const piece of pieces) expect(text.startsWith(piece.text, piece.start)).toBe(true);
});
