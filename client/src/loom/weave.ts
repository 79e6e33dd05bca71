import type { ReadonlySignal } from "@preact/signals-core";
import type { Content } from "../canvas/media";
import { prefersStillness } from "../canvas/screen";
import type { Layer } from "../canvas/surface";
import type { RunView } from "../model/run-view";
import type { Name } from "../protocol/generated";
import type { Layout, Part, Strand } from "./layout";

/** All that the layers of stones and threads draw from. */
export interface Weave {
  readonly layout: ReadonlySignal<Layout>;
  readonly content: ReadonlySignal<Content | undefined>;
  readonly scene: ReadonlySignal<{ readonly view: RunView } | undefined>;
  readonly flaws: ReadonlySignal<RunView["flaws"] | undefined>;
  /** The kinds of rune that the level allows, if it bars any. */
  readonly allow?: ReadonlySignal<readonly Name[] | null | undefined>;
  readonly wisps: ReadonlySignal<number>;
  readonly chosenStrands: ReadonlySignal<readonly Strand[]>;
}

/** Below this zoom, the names of ports and the values in runes are too small to read. */
export const SMALL_PRINT_ZOOM = 0.5;
/** Below this zoom, fine work can't be seen and is not drawn. */
export const DETAIL_ZOOM = 0.4;
/** With no more stones or threads than this in view, names and stitches are drawn from afar too. */
export const FEW = 80;
/** Below this zoom, a stone is a speck and a thread is straight. */
export const SPECK_ZOOM = 0.16;

/** Seen from afar, the lights of this many threads are redrawn at most 15 times a second. */
const CROWD = 500;
const PACE_MS = { crowded: 60, still: 340 };
const NOTHING: Part = { stones: [], strands: [], notes: [] };

/** One of a layout's two parts, and how its layers are shown. */
export interface Portion {
  part(): Part;
  readonly showing: Pick<Layer, "mount" | "offset">;
  /** For layers that change as the run goes. With reduced motion, nothing flickers. */
  pace(zoom: number): number;
}

export function portionOf({ layout }: Weave, which: "resting" | "carried"): Portion {
  const isCarried = which === "carried";
  return {
    part: () => (isCarried ? (layout.value.drag?.carried ?? NOTHING) : layout.value.resting),
    showing: { mount: "slides", offset: () => (isCarried ? layout.value.drag?.by : undefined) },
    pace(zoom) {
      if (prefersStillness()) return PACE_MS.still;
      const { resting, drag } = layout.value;
      const threads = resting.strands.length + (drag?.carried.strands.length ?? 0);
      return zoom < DETAIL_ZOOM && threads > CROWD ? PACE_MS.crowded : 0;
    },
  };
}
