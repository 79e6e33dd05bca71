import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Loom } from "../../loom/loom";
import { type Box, clamp } from "../../model/vec";
import { useDismissal } from "../popover";

const MARGIN = 8;
const FIRST =
  "input:not([type=radio]), input:checked, select, textarea, button:not([tabindex], [aria-disabled=true])";

interface Props {
  loom: Loom;
  /** What it belongs to, on the loom. */
  anchor: Box;
  /** `below` goes above where there is no room, and `corner` puts its top left on the anchor's. */
  align: "below" | "middle" | "corner";
  class: string;
  /** It was left by Escape, by a press outside, or by the focus moving on. */
  leave?: (escaped: boolean) => void;
  children: ComponentChildren;
}

/** Ends the open prompt. The keys go back to the loom, unless the focus is on its way elsewhere. */
export function closePrompt(loom: Loom): void {
  loom.editor.prompt.value = undefined;
  if (document.activeElement?.closest(".floating")) loom.host?.focus({ preventScroll: true });
}

/** A prompt's card. It keeps to its place as the view moves, lies over all else, and stays on screen. */
export function Floating({ loom, anchor, align, leave, children, ...props }: Props): JSX.Element {
  const isLeft = useRef(false);
  const end = (escaped: boolean): void => {
    if (isLeft.current) return;
    isLeft.current = true;
    leave?.(escaped);
    closePrompt(loom);
  };
  const card = useDismissal(() => end(false));
  // A list that shrinks as one types must not move the field that is typed in.
  const tallest = useRef(0);
  const { camera } = loom.editor;
  const from = camera.toScreen({ x: anchor.left, y: anchor.top });
  const to = camera.toScreen({ x: anchor.right, y: anchor.bottom });

  useLayoutEffect(() => {
    const [element, host] = [card.current, loom.host?.getBoundingClientRect()];
    if (!element || !host) return;
    const isNew = !element.matches(":popover-open");
    if (isNew) element.showPopover();
    tallest.current = Math.max(tallest.current, element.offsetHeight);
    const [width, height] = [element.offsetWidth, tallest.current];
    const [lowest, under] = [innerHeight - height - MARGIN, host.top + to.y + MARGIN / 2];
    const over = host.top + from.y - height - MARGIN;
    const left = host.left + (align === "corner" ? from.x : (from.x + to.x - width) / 2);
    const top = {
      below: under > lowest && over >= MARGIN ? over : under,
      middle: host.top + (from.y + to.y - height) / 2,
      corner: host.top + from.y,
    }[align];
    // A card keeps off the palette, and off the map, which shows what its settings do.
    const isPenned = align === "below" && width + 2 * MARGIN <= host.width;
    const [least, most] = isPenned ? [host.left, host.right] : [0, innerWidth];
    element.style.left = `${clamp(left, least + MARGIN, most - width - MARGIN)}px`;
    element.style.top = `${Math.max(MARGIN, Math.min(top, lowest))}px`;
    if (isNew)
      (element.querySelector<HTMLElement>(FIRST) ?? element).focus({ preventScroll: true });
  });

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears what its fields let pass
    <div
      ref={card}
      popover="manual"
      class={`floating ${props.class}`}
      tabIndex={-1}
      onKeyDown={(event) => {
        if (event.key !== "Escape" || event.isComposing) return;
        event.preventDefault();
        end(true);
      }}
      onFocusOut={({ relatedTarget: next, currentTarget }) => {
        const isOutside = next instanceof Node && !currentTarget.contains(next);
        // `closePrompt` moves the focus too, but only once the prompt is over.
        if (isOutside && loom.editor.prompt.peek()) end(false);
      }}
    >
      {children}
    </div>
  );
}
