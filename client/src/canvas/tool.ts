import { batch } from "@preact/signals-core";
import { distance, type Vec } from "../model/vec";

export interface Pointer {
  /** In CSS pixels from the view's top left. */
  readonly screen: Vec;
  readonly world: Vec;
  readonly button: number;
  readonly shift: boolean;
  readonly alt: boolean;
  /** Control, or on a Mac, Command. */
  readonly mod: boolean;
  readonly touch: boolean;
  /** This press follows a click at the same place. */
  readonly double?: boolean;
}

/** One state of a tool. A handler returns the state to go to, or nothing to stay. */
export interface State {
  readonly cursor?: string;
  /** It follows the pointer over the world, so the view may move under it, and does at an edge. */
  readonly roams?: boolean;
  /** Comes after the last state's `leave`. */
  enter?(): void;
  down?(pointer: Pointer): State | undefined;
  move?(pointer: Pointer): State | undefined;
  up?(pointer: Pointer): State | undefined;
  /** The pointer left the view. */
  away?(): void;
  /** Takes away whatever the state put on show, be it finished or cancelled. */
  leave?(): void;
}

/** How far a pressed pointer may stray, in CSS pixels, and still make a click. */
export const DRAG_THRESHOLD = 4;
const FINGER_THRESHOLD = 10;

export function strayed(start: Pointer, now: Pointer): boolean {
  return distance(start.screen, now.screen) >= (start.touch ? FINGER_THRESHOLD : DRAG_THRESHOLD);
}

export class Tool {
  state: State;
  /** The pointer as it was last heard of, until it leaves. */
  last: Pointer | undefined;

  constructor(private readonly rest: () => State) {
    this.state = rest();
  }

  handle(event: "down" | "move" | "up", pointer: Pointer): void {
    this.last = pointer;
    batch(() => {
      const next = this.state[event]?.(pointer);
      if (next) this.enter(next);
      // A drag begins with the move that revealed it. No state outlasts the press that began it.
      if (next && event === "move") this.handle(event, pointer);
      if (!next && event === "up") this.cancel();
    });
  }

  away(): void {
    this.last = undefined;
    this.state.away?.();
  }

  cancel(): void {
    this.enter(this.rest());
  }

  enter(next: State): void {
    // No effect may see a state that is half left.
    batch(() => {
      this.state.leave?.();
      this.state = next;
      next.enter?.();
    });
  }
}
