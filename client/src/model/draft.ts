import type {
  Cell,
  Design,
  Dropped,
  Overlay,
  PlacementId,
  Rune,
  RuneId,
  Thread,
  Tile,
} from "../protocol/generated";
import { type CellKey, cellKey } from "./hex";

export type ThreadKey = string;

/** What edits change: a design and an overlay. A map keeps its identity until an op touches it. */
export interface Draft {
  readonly runes: ReadonlyMap<RuneId, Rune>;
  readonly threads: ReadonlyMap<ThreadKey, Thread>;
  readonly paint: ReadonlyMap<CellKey, readonly [Cell, Tile]>;
  readonly actors: ReadonlyMap<PlacementId, Dropped | null>;
}

export const LOOM_REACH = 1_000_000;
const MAX_WISPS = 32;

/** No id holds a space, so no two threads share a key. */
export function threadKey({ from, output, to, input }: Thread): ThreadKey {
  return `${from} ${output} ${to} ${input}`;
}

export function draftOf(design: Design, overlay: Overlay): Draft {
  return {
    runes: new Map(Object.entries(design.runes)),
    threads: new Map(design.threads.map((thread) => [threadKey(thread), thread])),
    paint: new Map(overlay.tiles.map((painted) => [cellKey(painted[0]), painted])),
    actors: new Map(Object.entries(overlay.actors)),
  };
}

export const EMPTY_DRAFT = draftOf({ runes: {}, threads: [] }, { tiles: [], actors: {} });

export function placesAWisp(id: PlacementId): boolean {
  return Number(/^wisp-([1-9]\d*)$/.exec(id)?.[1]) <= MAX_WISPS;
}

/** Where the wisps that editors have put down start. */
export function wispStarts(actors: Draft["actors"]): Cell[] {
  return [...actors.values()].flatMap((actor) => (actor?.kind === "wisp" ? [actor.at] : []));
}

/** The number that the `add-wisp` with this claim has come to. */
export function claimedWisp({ actors }: Draft, claim: string): number | undefined {
  for (const [id, actor] of actors) if (actor?.claim === claim) return Number(id.slice(5));
  return undefined;
}
