import { type Stop, stopsOf } from "../model/campaign";
import type { LevelEntry, WorldId } from "../protocol/generated";
import { unlocksAll } from "./memory";
import { progress } from "./progress";

/** A world's levels as this player finds them. None is locked until their progress is known. */
export function ownStops(world: WorldId, levels: readonly LevelEntry[]): Stop[] {
  const known = progress.value;
  return stopsOf(levels, (id) => known.standingOf(world, id), unlocksAll.value || !known.isKnown);
}
