import { afterEach, expect, test, vi } from "vitest";
import { describeFailure, percent } from "../src/model/odds";
import { failureCourse, Showing } from "../src/sync/showing";

afterEach(() => vi.useRealTimers());

test("odds are never rounded to never or to always", () => {
  const shares = [0, 1e-300, 0.00099, 0.001, 0.125, 0.999, 0.99951, 1 - 1e-16, 1];
  expect(shares.map(percent).join(" ")).toBe("0% <0.1% <0.1% 0.1% 12.5% 99.9% >99.9% >99.9% 100%");
});

test("an endless run ends by naming the wisps that never get home", () => {
  const ending = (astray) =>
    describeFailure({ kind: "endless", steps: 11, loop_from: 10 }, 11, astray);
  expect([[], [2], [1, 3]].map((astray) => ending(astray).split("step 10, and ")[1])).toEqual([
    "the run can never end.",
    "wisp 2 never gets home.",
    "wisps 1 and 3 never get home.",
  ]);
});

/** One output, which is lit after each odd step. */
const blinking = (count) => [
  { step: 0, reset: true, ports: [[0, "a", "out"]] },
  ...Array.from({ length: count }, (_, index) => ({ step: index + 1, flips: [0] })),
];

test("a failing run can be wound either way", () => {
  const showing = new Showing(failureCourse(blinking(9)), () => {});
  for (const index of [3, 8, 8, 5, 0, 9]) {
    showing.seek(index);
    const { view } = showing.now.value;
    expect([view.step, view.lit.size]).toEqual([index, index % 2]);
  }
});

test("a long one is hurried, but its last steps are each shown, and then it stops", () => {
  vi.useFakeTimers();
  const showing = new Showing(failureCourse(blinking(2000)), () => {});
  const seen = [];
  showing.now.subscribe(({ view }) => seen.push(view.step));
  showing.play();
  vi.advanceTimersByTime(15_000);
  expect(seen.slice(-4)).toEqual([1997, 1998, 1999, 2000]);
  expect([showing.playing.value, vi.getTimerCount()]).toEqual([false, 0]);
});
