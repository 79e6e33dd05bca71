import { contains } from "../../model/vec";

function scrollerOf(element: Element | null): Element | null {
  if (!element || getComputedStyle(element).overflowY === "auto") return element;
  return scrollerOf(element.parentElement);
}

/**
 * A browser takes any steep drag in a list for a scroll, and nothing could be carried out that way.
 * So what can be carried forbids that, and this scrolls the list while the finger is still over it.
 */
export function scrollWithFinger({ target, pointerType, pointerId, clientY }: PointerEvent): void {
  const item = pointerType !== "mouse" && target instanceof Element && target.closest("button");
  const list = item && getComputedStyle(item).touchAction === "none" && scrollerOf(item);
  if (!list) return;
  const [{ right }, from] = [list.getBoundingClientRect(), list.scrollTop + clientY];
  const gesture = new AbortController();
  const follow = (event: PointerEvent): void => {
    if (event.pointerId !== pointerId) return;
    if (event.type !== "pointermove" || event.clientX > right) gesture.abort();
    else list.scrollTop = from - event.clientY;
  };
  for (const type of ["pointermove", "pointerup", "pointercancel"] as const) {
    addEventListener(type, follow, { signal: gesture.signal });
  }
}

/** Chromium would take a quick drag out of the palette for a fling, and the next tap for its end. */
export function preventFling(event: TouchEvent): void {
  const [finger, palette] = [event.touches[0], event.currentTarget];
  if (!finger || !event.cancelable || !(palette instanceof Element)) return;
  const at = { x: finger.clientX, y: finger.clientY };
  if (!contains(palette.getBoundingClientRect(), at)) event.preventDefault();
}
