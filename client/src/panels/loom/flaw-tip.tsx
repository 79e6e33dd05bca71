import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import type { Editor } from "../../loom/editor";
import { clamp, contains } from "../../model/vec";
import { sentence } from "../../model/wording";

/** Half its widest, and the room that it needs over a stone, in CSS pixels. */
const ROOM = { side: 128, above: 130 };

/** The whole reason that a rune takes no part, at any zoom, for the one that is pointed at. */
export function FlawTip({ editor }: { editor: Editor }): JSX.Element | null {
  const flawed = useComputed(() => {
    if (editor.shift.value || editor.sketch.value || editor.prompt.value) return undefined;
    const hit = editor.hover.value;
    const id =
      hit?.type === "stone" ? hit.stone.id : hit?.type === "strand" && hit.strand.thread.to;
    const flaw = id ? editor.flaws.value?.get(id) : undefined;
    return flaw?.kind === "muted" ? undefined : flaw;
  }).value;
  const stone = flawed && editor.settled.value.stones.get(flawed.rune);
  const { camera } = editor;
  if (!flawed || !stone || !contains(camera.visible, stone)) return null;
  const { x, y } = camera.toScreen(stone);
  const reach = (stone.height / 2) * camera.zoom + 6;
  const isBelow = y - reach < ROOM.above;
  const left = clamp(x, ROOM.side, camera.size.value.x - ROOM.side);
  return (
    <p
      class={`flaw-tip ${isBelow ? "below" : ""}`}
      role="tooltip"
      style={{ left: `${left}px`, top: `${isBelow ? y + reach : y - reach}px` }}
    >
      <strong>{flawed.kind === "loop" ? "In a loop" : "Dormant"}</strong>
      {sentence(flawed.reason)}
      {flawed.kind === "loop" && " Cut the loop, or put one into it."}
    </p>
  );
}
