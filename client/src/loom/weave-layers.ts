import { forestLayer } from "../canvas/forest-layer";
import type { Layer } from "../canvas/surface";
import { groundLayer } from "./ground-layer";
import { stoneLayer } from "./stone-layer";
import { darkLayer, handledLayer, litLayer } from "./thread-layer";
import { type Breakpoints, valueLayer } from "./value-layer";
import { portionOf, type Weave } from "./weave";

/** A design and its run, from the bottom up. A drag only moves the pictures of what it carries. */
export function weaveLayers(weave: Weave, breakpoints?: Breakpoints): Layer[] {
  const portions = [portionOf(weave, "resting"), portionOf(weave, "carried")];
  return [
    forestLayer(1),
    groundLayer,
    handledLayer(weave),
    ...portions.flatMap((portion) => [darkLayer(weave, portion), litLayer(weave, portion)]),
    ...portions.flatMap((portion) => [
      stoneLayer(weave, portion),
      valueLayer(weave, portion, breakpoints),
    ]),
  ];
}
