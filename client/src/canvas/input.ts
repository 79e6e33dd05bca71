import { boxAround, clamp, distance, type Vec } from "../model/vec";
import type { Camera } from "./camera";
import type { Pointer, Tool } from "./tool";

export function pointerOf(host: HTMLElement, camera: Camera, event: MouseEvent): Pointer {
  const { left, top } = host.getBoundingClientRect();
  const screen = { x: event.clientX - left, y: event.clientY - top };
  return { screen, world: camera.toWorld(screen), button: event.button, shift: event.shiftKey };
}

function pinchOf(fingers: Map<number, Vec>): { middle: Vec; span: number } {
  const { left, top, right, bottom } = boxAround(fingers.values());
  const span = distance({ x: left, y: top }, { x: right, y: bottom });
  return { middle: { x: (left + right) / 2, y: (top + bottom) / 2 }, span: Math.max(span, 1) };
}

/** Gives one pointer to the tool, and the wheel and pinches to the camera. Returns its undoing. */
export function bindInput(host: HTMLElement, camera: Camera, tool: Tool): () => void {
  const binding = new AbortController();
  const fingers = new Map<number, Vec>();
  const on = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    handle: (event: HTMLElementEventMap[Type]) => void,
  ): void => {
    const listener = (event: HTMLElementEventMap[Type]): void => {
      handle(event);
      host.style.cursor = tool.state.cursor ?? "";
    };
    host.addEventListener(type, listener, { signal: binding.signal, passive: false });
  };

  on("pointerdown", (event) => {
    // The right button belongs to the menu, which may swallow its release.
    if (event.button === 2) return;
    const pointer = pointerOf(host, camera, event);
    host.setPointerCapture(event.pointerId);
    // A field that is being typed in commits before the selection changes under it.
    host.focus({ preventScroll: true });
    fingers.set(event.pointerId, pointer.screen);
    if (fingers.size === 1) tool.handle("down", pointer);
    else tool.cancel();
  });
  on("pointermove", (event) => {
    const pointer = pointerOf(host, camera, event);
    if (fingers.size < 2) {
      if (fingers.has(event.pointerId)) fingers.set(event.pointerId, pointer.screen);
      tool.handle("move", pointer);
    } else if (fingers.has(event.pointerId)) {
      const before = pinchOf(fingers);
      const after = pinchOf(fingers.set(event.pointerId, pointer.screen));
      camera.pan({ x: after.middle.x - before.middle.x, y: after.middle.y - before.middle.y });
      camera.zoomBy(after.span / before.span, after.middle);
    }
  });
  on("pointerup", (event) => {
    if (!fingers.delete(event.pointerId)) return;
    const pointer = pointerOf(host, camera, event);
    tool.handle("up", pointer);
    tool.handle("move", pointer);
  });
  on("lostpointercapture", (event) => fingers.delete(event.pointerId) && tool.cancel());
  on("pointerleave", () => tool.state.away?.());
  on("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A touchpad's pinch comes as a wheel with Control held, in much smaller amounts.
    const amount = clamp(pixels * (event.ctrlKey ? 0.01 : 0.0018), -0.3, 0.3);
    camera.zoomBy(Math.exp(-amount), pointerOf(host, camera, event).screen);
  });
  return () => binding.abort();
}
