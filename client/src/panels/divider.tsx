import type { JSX } from "preact";
import { split } from "../app/memory";
import { clamp } from "../model/vec";

const [LEAST, MOST] = [0.25, 0.75];
const KEY_STEPS = new Map([
  ["ArrowLeft", -0.02],
  ["ArrowRight", 0.02],
]);

export function Divider(): JSX.Element {
  return (
    <hr
      class="divider"
      tabIndex={0}
      aria-label="Divider between loom and map"
      aria-orientation="vertical"
      aria-valuemin={LEAST * 100}
      aria-valuemax={MOST * 100}
      aria-valuenow={Math.round(split.value * 100)}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        const both = currentTarget.parentElement?.getBoundingClientRect();
        if (!both || !currentTarget.hasPointerCapture(pointerId)) return;
        split.value = clamp((clientX - both.left) / both.width, LEAST, MOST);
      }}
      onKeyDown={(event) => {
        const step = KEY_STEPS.get(event.key);
        if (!step) return;
        event.preventDefault();
        split.value = clamp(split.value + step, LEAST, MOST);
      }}
    />
  );
}
