import { boxAround, distance, type Vec } from "../model/vec";
import type { Camera } from "./camera";
import { type Pointer, strayed, type Tool } from "./tool";
import { wheelReader } from "./wheel";

const HOLD_MS = 450;
const DOUBLE = { ms: 400, mouse: 6, touch: 24 };

export const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

const measured = new WeakMap<HTMLElement, { size: Vec; box: DOMRect }>();

/** Measuring lays out the page, which a run keeps changing. So a drag does it only after a resize. */
function boxOf(host: HTMLElement, camera: Camera, { type, buttons }: MouseEvent): DOMRect {
  const [known, size] = [measured.get(host), camera.size.peek()];
  if (type === "pointermove" && buttons !== 0 && known?.size === size) return known.box;
  const box = host.getBoundingClientRect();
  measured.set(host, { size, box });
  return box;
}

export function pointerOf(host: HTMLElement, camera: Camera, event: MouseEvent): Pointer {
  const { left, top } = boxOf(host, camera, event);
  const screen = { x: event.clientX - left, y: event.clientY - top };
  return {
    screen,
    world: camera.toWorld(screen),
    button: IS_APPLE && event.ctrlKey && event.button === 0 ? 2 : event.button,
    shift: event.shiftKey,
    alt: event.altKey,
    mod: IS_APPLE ? event.metaKey : event.ctrlKey,
    touch: event instanceof PointerEvent && event.pointerType !== "mouse",
  };
}

function pinchOf(fingers: Map<number, Vec>): { middle: Vec; span: number } {
  const { left, top, right, bottom } = boxAround(fingers.values());
  const span = distance({ x: left, y: top }, { x: right, y: bottom });
  return { middle: { x: (left + right) / 2, y: (top + bottom) / 2 }, span: Math.max(span, 1) };
}

interface Options {
  /** A finger has rested. A view that takes this has its own menu, and gets the right button too. */
  held?(pointer: Pointer): void;
  /** Whether two fingers on a touchpad pan, or else zoom. */
  readonly scrolls?: boolean;
}

/** Gives one pointer to the tool, and the wheel and pinches to the camera. Returns its undoing. */
export function bindInput(
  host: HTMLElement,
  camera: Camera,
  tool: Tool,
  { held, scrolls = false }: Options = {},
): () => void {
  const binding = new AbortController();
  const fingers = new Map<number, Vec>();
  const readWheel = wheelReader(scrolls);
  /** The press under way, for as long as it may yet be a click. */
  let press: Pointer | undefined;
  let click: { pointer: Pointer; time: number } | undefined;
  let holding = 0;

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
  const forgetPress = (): void => {
    press = undefined;
    clearTimeout(holding);
  };
  const interrupt = (): void => {
    forgetPress();
    tool.cancel();
  };
  const isDouble = ({ screen, button, touch }: Pointer, time: number): boolean =>
    click?.pointer.button === button &&
    time - click.time < DOUBLE.ms &&
    distance(screen, click.pointer.screen) < (touch ? DOUBLE.touch : DOUBLE.mouse);

  on("pointerdown", (event) => {
    const pointer = pointerOf(host, camera, event);
    // The browser's own menu may swallow the release.
    if (pointer.button === 2 && !held) return;
    host.setPointerCapture(event.pointerId);
    // A field that is being typed in commits before the selection changes under it.
    host.focus({ preventScroll: true });
    fingers.set(event.pointerId, pointer.screen);
    if (fingers.size > 1) return interrupt();
    press = { ...pointer, double: isDouble(pointer, event.timeStamp) };
    click = undefined;
    tool.handle("down", press);
    if (!held || !pointer.touch) return;
    holding = setTimeout(() => {
      interrupt();
      held(pointer);
    }, HOLD_MS);
  });
  on("pointermove", (event) => {
    const pointer = pointerOf(host, camera, event);
    if (press && strayed(press, pointer)) forgetPress();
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
    if (press && !press.double) click = { pointer: press, time: event.timeStamp };
    forgetPress();
    tool.handle("up", pointer);
    tool.handle("move", pointer);
  });
  on("lostpointercapture", (event) => fingers.delete(event.pointerId) && interrupt());
  // Chromium takes a quick drag for a fling, though nothing scrolls, and the next tap only stops that.
  on("touchmove", (event) => event.cancelable && event.preventDefault());
  on("pointerleave", () => tool.away());
  on("wheel", (event) => {
    event.preventDefault();
    const wish = readWheel(event);
    if ("pan" in wish) camera.pan(wish.pan);
    else camera.zoomBy(wish.zoom, pointerOf(host, camera, event).screen);
  });
  if (held) {
    on("contextmenu", (event) => event.preventDefault());
    // A tap would go on to click whatever it has just opened.
    on("touchend", (event) => event.cancelable && event.preventDefault());
  }
  return () => {
    forgetPress();
    binding.abort();
  };
}
