import type { TargetedMouseEvent } from "preact";

/** A button's handler. After a click, Space should play and pause, not press the button again. */
export function lettingGo(act: () => void): (event: TargetedMouseEvent<HTMLElement>) => void {
  return ({ detail: clicks, currentTarget }) => {
    if (clicks > 0) currentTarget.blur();
    act();
  };
}
