import type { Vec } from "../model/vec";

export interface Pointer {
  /** In CSS pixels from the view's top left. */
  readonly screen: Vec;
  readonly world: Vec;
  readonly button: number;
  readonly shift: boolean;
}

/** One state of a tool. A handler returns the state to go to, or nothing to stay. */
export interface State {
  readonly cursor?: string;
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

export class Tool {
  state: State;

  constructor(private readonly rest: () => State) {
    this.state = rest();
  }

  handle(event: "down" | "move" | "up", pointer: Pointer): void {
    const next = this.state[event]?.(pointer);
    if (next) this.enter(next);
    // A drag begins with the move that revealed it. No state outlasts the press that began it.
    if (next && event === "move") this.handle(event, pointer);
    if (!next && event === "up") this.cancel();
  }

  cancel(): void {
    this.enter(this.rest());
  }

  enter(next: State): void {
    this.state.leave?.();
    this.state = next;
  }
}
