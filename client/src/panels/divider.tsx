import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { split } from "../app/split";
import { clamp } from "../model/vec";

const [LEAST, MOST, STEP] = [0.25, 0.75, 0.02];
const KEYS = new Map<string, (share: number) => number>([
  ["ArrowLeft", (share) => share - STEP],
  ["ArrowRight", (share) => share + STEP],
  ["ArrowDown", (share) => share - STEP],
  ["ArrowUp", (share) => share + STEP],
  ["Home", () => LEAST],
  ["End", () => MOST],
  ["Enter", () => split.value.usual],
]);

function divide(share: number): void {
  split.value.share.value = clamp(share, LEAST, MOST);
}

export function Divider(): JSX.Element {
  const { share, usual, isStacked } = split.value;
  const grip = useRef({ at: 0, share: 0 });
  // The loom lies to the left, or below.
  const along = ({ clientX, clientY }: PointerEvent): number => (isStacked ? -clientY : clientX);
  return (
    <hr
      class="divider"
      data-part="divider"
      tabIndex={0}
      title="Drag to share out the room. Double-click to put it back."
      aria-label="Divider between loom and map"
      aria-orientation={isStacked ? "horizontal" : "vertical"}
      aria-valuemin={LEAST * 100}
      aria-valuemax={MOST * 100}
      aria-valuenow={Math.round(share.value * 100)}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        grip.current = { at: along(event), share: share.value };
      }}
      onPointerMove={(event) => {
        const both =
          event.currentTarget.parentElement?.[isStacked ? "clientHeight" : "clientWidth"];
        if (!both || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
        divide(grip.current.share + (along(event) - grip.current.at) / both);
      }}
      onTouchMove={(event) => event.cancelable && event.preventDefault()}
      onDblClick={() => divide(usual)}
      onKeyDown={(event) => {
        const move = KEYS.get(event.key);
        if (!move) return;
        event.preventDefault();
        divide(move(share.value));
      }}
    />
  );
}
