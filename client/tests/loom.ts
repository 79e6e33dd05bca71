import { signal } from "@preact/signals-core";
import { Tool } from "../src/canvas/tool";
import { pointAlong } from "../src/loom/curves";
import { Editor } from "../src/loom/editor";
import { Resting } from "../src/loom/states/resting";
import { Kinds } from "../src/model/kinds";
import { join } from "./page";

const PORTS = {
  spark: [[], ["out"]],
  not: [["in"], ["out"]],
  and: [["a", "b"], ["out"]],
  move: [["in"], []],
};
const runes = Object.entries(PORTS).map(([id, [inputs, outputs]]) => {
  return { id, name: id, inputs, outputs, settings: [] };
});
const kinds = new Kinds({ runes, tiles: [], creatures: [], marks: [], tags: [] });

/** `"a b.in"` is a thread from rune a to an input of b. */
export function thread(text) {
  const [from, to, input = "in"] = text.split(/[ .]/);
  return { from, output: "out", to, input };
}

/** The real editor and tool on a real session, with stones such as `{ a: ["not", x, y] }`. */
export function loomWith(stones, threads = []) {
  const page = join();
  const { session } = page;
  session.stage.scene = signal({ content: { kinds }, view: { flaws: new Map(), wisps: 1 } });
  page.friend(
    ...Object.entries(stones).map(([id, [kind, ...at]]) => {
      return { op: "add-rune", id, rune: { kind, at, settings: {} } };
    }),
    ...threads.map((text) => ({ op: "add-thread", thread: thread(text) })),
  );
  const editor = new Editor(session, signal(undefined));
  editor.camera.size.value = { x: 2000, y: 2000 };
  const tool = new Tool(() => new Resting(editor));
  const hand = (event) => (world, held) =>
    tool.handle(event, { world, screen: editor.camera.toScreen(world), button: 0, ...held });
  const [down, move, up] = ["down", "move", "up"].map(hand);
  return {
    ...page,
    editor,
    tool,
    up,
    /** Presses and moves, and does not let go. */
    pull(from, to, held) {
      down(from, held);
      move(to, held);
    },
    drag(from, to, held) {
      down(from, held);
      move(to, held);
      up(to, held);
    },
    stone: (id) => editor.layout.value.stones.get(id),
    along: (share, index = 0) => pointAlong(editor.layout.value.strands[index].curve, share),
    at: (id) => session.draft.value.runes.get(id)?.at,
    threads: () =>
      [...session.draft.value.threads.values()]
        .map((it) => `${it.from} ${it.to}.${it.input}`)
        .sort(),
  };
}
