import { computed } from "@preact/signals";
import { matching } from "../canvas/screen";
import { remembered } from "./memory";

function arrangement(name: string, usual: number, isStacked: boolean) {
  return { usual, isStacked, share: remembered(name, usual, (share) => share > 0 && share < 1) };
}

// These follow `narrow.css`.
const isUpright = matching("(max-width: 1100px) and (orientation: portrait)");
const isNarrow = matching("(max-width: 760px)");
const BESIDE = arrangement("split", 0.54, false);
const TABLET = arrangement("split-tablet", 0.46, true);
const PHONE = arrangement("split-phone", 0.385, true);

/** How the panes lie on this screen. `share` is the loom's part of the space. */
export const split = computed(() => {
  if (!isUpright.value) return BESIDE;
  return isNarrow.value ? PHONE : TABLET;
});
