import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { RunView } from "../src/model/run-view";
import { pageAround, TAPE_WEIGHT, Tape } from "../src/model/tape";
import { trailsOf, waveOf } from "../src/model/traces";
import { join } from "./page";
import { snapshot } from "./support";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

// In this run the wisp walks east, a counter counts the steps, and it is lit after each odd one.
const whole = (step) => ({
  step,
  reset: true,
  actors: [{ id: 0, kind: "wisp", wisp: 1, at: [step, 0], facing: "east" }],
  ports: [[0, "a", "out"]],
  flips: step % 2 ? [0] : [],
  memories: [["a", "count", step]],
});
const delta = (step) => ({ step, moves: [[0, step, 0, 0]], flips: [0], held: [[0, step]] });
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, at) => first + at);
const chapter = (first, last) => [whole(first), ...range(first + 1, last).map(delta)];
const OUT = { rune: "a", type: "port", name: "out" };
const COUNT = { rune: "a", type: "memory", name: "count" };

function recorded(steps) {
  const [tape, view] = [new Tape(), new RunView()];
  for (const step of steps) {
    view.apply(step);
    tape.record(step, view);
  }
  return tape;
}

test("a tape gives back every step, across its reels", () => {
  const tape = recorded(chapter(0, 300));
  for (const step of range(0, 300)) {
    const view = tape.viewAt(step);
    const seen = [view.wisp(1).at[0], view.lit.size, view.held.get("a").count];
    expect(seen).toEqual([step, step % 2, step]);
  }
  expect(waveOf(tape, COUNT, { first: 120, last: 301 })).toEqual([...range(120, 300), undefined]);
  expect(waveOf(tape, OUT, { first: 126, last: 129 })).toEqual([false, true, false, true]);
  expect(
    trailsOf(tape, 150)
      .get(1)
      .map(({ at }) => at[0]),
  ).toEqual(range(86, 150));
});

test("a long run keeps its latest steps, within the tape's weight", () => {
  const tape = recorded(chapter(0, 60_000));
  expect(tape.weight).toBeLessThan(1.01 * TAPE_WEIGHT);
  expect([tape.has(0), tape.has(50_000), tape.has(60_000)]).toEqual([false, true, true]);
});

test("going back keeps the steps ahead, until a change, even one that shows nothing", () => {
  const back = [...chapter(0, 6), { ...whole(2), jump: true }];
  const stretch = { first: 0, last: 6 };
  expect(waveOf(recorded([...back, delta(3)]), COUNT, stretch)).toEqual(range(0, 6));
  const changed = recorded([...back, { step: 2 }, { step: 3 }]);
  expect(waveOf(changed, COUNT, stretch)).toEqual([0, 1, 2, 2, undefined, undefined, undefined]);
});

test("a wisp that starts again has no trail", () => {
  const lost = { step: 4, moves: [[0, 0, 0, 0]], events: [{ type: "fate", wisp: 1 }] };
  const trails = trailsOf(recorded([...chapter(0, 3), lost]), 4);
  expect(trails.get(1)).toEqual([{ at: [0, 0], step: 4 }]);
});

test("a diagram's page holds still for a click inside it, and follows a step past its edge", () => {
  const run = { first: 0, last: 100 };
  const page = pageAround(50, 20, run);
  expect(pageAround(40, 20, run, page)).toBe(page);
  expect(pageAround(51, 20, run, page)).toEqual({ first: page.first + 1, last: page.last + 1 });
  expect(pageAround(0, 20, run, page)).toEqual({ first: 0, last: 19 });
});

/** A page that has come to a playing run at step 500. */
async function latecomer(role) {
  const { session, line } = join({ role });
  const run = { ...snapshot().run, playing: true, timeline: { first: 100, ahead: null } };
  line.say(snapshot({ run, view: whole(500) }));
  await vi.advanceTimersByTimeAsync(0);
  line.heard.length = 0;
  const frame = (...steps) => line.say({ type: "frame", root: "root", revision: 0, steps });
  const shown = () => session.stage.scene.value.view.wisp(1).at[0];
  return { session, timeline: session.timeline, line, frame, shown };
}

test("an editor's scrubbing moves the room", async () => {
  const { timeline, line, shown } = await latecomer("editor");
  timeline.seek(300);
  expect([line.heard, shown()]).toEqual([[{ type: "seek", step: 300 }], 500]);
});

test("a spectator recalls what they missed, stays there, and returns to live", async () => {
  const { session, timeline, line, frame, shown } = await latecomer("spectator");
  frame(delta(501));
  expect([line.heard, timeline.stretch.value]).toEqual([[], { first: 100, last: 501 }]);
  timeline.seek(0);
  expect(line.heard).toEqual([{ type: "recall", step: 100 }]);
  line.say({ type: "past", steps: chapter(100, 355) });
  frame(delta(502));
  expect(shown()).toBe(100);
  timeline.seek(300);
  expect([shown(), line.heard.length]).toEqual([300, 1]);
  session.stage.endShowing();
  expect(shown()).toBe(502);
});

test("playing the past catches up with the room", async () => {
  const { session, timeline, frame, shown } = await latecomer("spectator");
  frame(...range(501, 510).map(delta));
  timeline.seek(505);
  session.stage.showing.value.play();
  vi.advanceTimersByTime(300);
  expect(shown()).toBe(507);
  vi.advanceTimersByTime(1_000);
  expect([shown(), timeline.isInThePast.value]).toEqual([510, false]);
});

test("a spectator keeps the run that they look back on when the room starts another", async () => {
  const { timeline, line, frame, shown } = await latecomer("spectator");
  frame(...range(501, 600).map(delta));
  timeline.seek(590);
  frame(...chapter(0, 3));
  timeline.seek(0);
  expect([shown(), timeline.isOfAnEarlierRun.value, line.heard]).toEqual([500, true, []]);
});

test("a paused run's past is recalled for its trail, and again after a reconnect", async () => {
  const { line, lines, admit } = join();
  const recalls = ({ heard }) => heard.filter(({ type }) => type === "recall").map((it) => it.step);
  line.say(snapshot({ view: whole(70) }));
  await vi.advanceTimersByTimeAsync(0);
  line.say({ type: "past", steps: chapter(0, 70) });
  expect(recalls(line)).toEqual([6]);
  line.closed(1006, "");
  while (lines.length === 1) vi.advanceTimersToNextTimer();
  expect(recalls(admit({ view: whole(70) }))).toEqual([6]);
});

test("a choice of senses is asked for once, and again after a reconnect", () => {
  const { session, line, reconnect } = join();
  const asked = ({ heard }) => heard.filter(({ type }) => type === "gaze").map((it) => it.runes);
  session.gazing.choose(["b", "a"]);
  session.gazing.choose(["a", "b", "a"]);
  expect(asked(line)).toEqual([["a", "b"]]);
  line.closed(1006, "");
  expect(asked(reconnect())).toEqual([["a", "b"]]);
});
