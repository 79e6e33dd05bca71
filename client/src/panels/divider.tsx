import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { split, USUAL_SPLIT } from "../app/memory";
import { clamp } from "../model/vec";

const [LEAST, MOST, STEP] = [0.25, 0.75, 0.02];
const KEYS = new Map<string, (share: number) => number>([
  ["ArrowLeft", (share) => share - STEP],
  ["ArrowRight", (share) => share + STEP],
  ["Home", () => LEAST],
  ["End", () => MOST],
  ["Enter", () => USUAL_SPLIT],
]);

function divide(share: number): void {
  split.value = clamp(share, LEAST, MOST);
}

export function Divider(): JSX.Element {
  const grip = useRef({ x: 0, share: 0 });
  return (
    <hr
      class="divider"
      data-part="divider"
      tabIndex={0}
      title="Drag to share out the room. Double-click to put it back."
      aria-label="Divider between loom and map"
      aria-orientation="vertical"
      aria-valuemin={LEAST * 100}
      aria-valuemax={MOST * 100}
      aria-valuenow={Math.round(split.value * 100)}
      onPointerDown={({ currentTarget, pointerId, clientX }) => {
        currentTarget.setPointerCapture(pointerId);
        grip.current = { x: clientX, share: split.value };
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        const both = currentTarget.parentElement?.clientWidth;
        if (!both || !currentTarget.hasPointerCapture(pointerId)) return;
        divide(grip.current.share + (clientX - grip.current.x) / both);
      }}
      onDblClick={() => divide(USUAL_SPLIT)}
      onKeyDown={(event) => {
        const move = KEYS.get(event.key);
        if (!move) return;
        event.preventDefault();
        divide(move(split.value));
      }}
    />
  );
}
