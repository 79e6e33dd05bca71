import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Stage } from "../src/sync/stage";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

async function stageOn(root) {
  const loads = [];
  const stage = new Stage(
    (order) => new Promise((resolve, reject) => loads.push({ order, resolve, reject })),
  );
  const advance = (root, step, more) =>
    stage.advance({ root, level: "first" }, [{ step, ...more }]);
  const finish = async (index) => {
    loads[index].resolve(loads[index].order);
    await vi.advanceTimersByTimeAsync(0);
  };
  const shown = () => [stage.scene.value?.content.root, stage.scene.value?.view.step];
  advance(root, 1);
  expect(stage.scene.value).toBeUndefined();
  await finish(0);
  return { stage, loads, advance, finish, shown };
}

test("steps under a new root wait for it, and their events with them", async () => {
  const { stage, loads, advance, finish, shown } = await stageOn("old");
  const events = [];
  stage.events.listen((event) => events.push(event.text));
  advance("old", 2);
  advance("new", 3, { status: ["Tide"], events: [{ type: "notice", text: "Restarted" }] });
  advance("new", 4);
  expect([shown(), stage.scene.value.view.status, events]).toEqual([["old", 2], [], []]);
  expect(loads).toHaveLength(2);
  await finish(1);
  expect([shown(), stage.scene.value.view.status, events]).toEqual([
    ["new", 4],
    ["Tide"],
    ["Restarted"],
  ]);
  expect(stage.loading.value).toBeUndefined();
});

test("a newer root supersedes one that is still being fetched", async () => {
  const { advance, finish, shown } = await stageOn("a");
  advance("b", 2);
  advance("c", 3);
  await finish(1);
  expect(shown()).toEqual(["a", 1]);
  await finish(2);
  expect(shown()).toEqual(["c", 3]);
});

test("a save that is undone in mid-fetch needs no fetch", async () => {
  const { advance, finish, shown } = await stageOn("a");
  advance("b", 2);
  advance("a", 3);
  await finish(1);
  expect(shown()).toEqual(["a", 3]);
});

test("a failed fetch says why and is tried again", async () => {
  const { stage, loads, advance, finish, shown } = await stageOn("a");
  advance("b", 2);
  loads[1].reject(new Error("the server answered 503"));
  await vi.advanceTimersByTimeAsync(2_000);
  expect(stage.loading.value.error).toBe("the server answered 503");
  await finish(2);
  expect(shown()).toEqual(["b", 2]);
});

test("content is let go when it is superseded or replaced, and never while on show", async () => {
  const { stage, loads, advance, finish } = await stageOn("a");
  const held = () => loads.filter(({ order }) => !order.signal.aborted).map((it) => it.order.root);
  advance("b", 2);
  advance("c", 3);
  expect(held()).toEqual(["a", "c"]);
  await finish(2);
  advance("c", 4);
  expect(held()).toEqual(["c"]);
  advance("d", 5);
  advance("c", 6);
  expect(held()).toEqual(["c"]);
  stage.strike();
  expect(held()).toEqual([]);
});
