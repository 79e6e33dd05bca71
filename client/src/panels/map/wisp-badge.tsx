import type { JSX } from "preact";
import { wispInk } from "../../canvas/ink";

export function WispBadge({ wisp }: { wisp: number }): JSX.Element {
  return (
    <span class="wisp-badge" style={{ background: wispInk(wisp) }} aria-hidden="true">
      {wisp}
    </span>
  );
}
