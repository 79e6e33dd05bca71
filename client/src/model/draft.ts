import type {
  Cell,
  Design,
  Dropped,
  Note,
  NoteId,
  Overlay,
  Piece,
  PlacementId,
  Plan,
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
  readonly notes: ReadonlyMap<NoteId, Note>;
  readonly paint: ReadonlyMap<CellKey, readonly [Cell, Tile]>;
  readonly actors: ReadonlyMap<PlacementId, Dropped | null>;
  /** Of a made level, as are `pieces`. */
  readonly plan: Plan;
  readonly pieces: ReadonlyMap<PlacementId, Piece>;
}

/** What an overlay without a plan means. */
export const BLANK_PLAN: Plan = {
  name: "",
  goal: "",
  hints: [],
  chapter: null,
  order: 1_000,
  par: { runes: null, steps: null },
  allow: null,
  max_runes: null,
  limit: null,
  size: [1, 1],
  variants: 0,
  mechanics: {},
  sandbox: false,
  murphy: true,
};

export const LOOM_REACH = 1_000_000;
export const MAX_NOTES = 500;
/** In code points. */
export const MAX_LABEL = 40;
export const MAX_NOTE = 1_000;
const MAX_WISPS = 32;

/** Text as the server takes it in a note: no control characters but line ends, and not too long. */
export function tidyNote(text: string, most = MAX_NOTE): string {
  const plain = text
    .replace(/\r\n?|[\u2028\u2029]/g, "\n")
    .replace(/\t/g, " ")
    .replace(/(?!\n)[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/gu, "");
  return [...plain.trim()].slice(0, most).join("").trim();
}

/** Text as the server takes it in a label, or null if nothing is left. */
export function tidyLabel(text: string): string | null {
  return tidyNote(text.replace(/\s+/g, " "), MAX_LABEL) || null;
}

/** No id holds a space, so no two threads share a key. */
export function threadKey({ from, output, to, input }: Thread): ThreadKey {
  return `${from} ${output} ${to} ${input}`;
}

export function draftOf(design: Design, overlay: Overlay): Draft {
  return {
    runes: new Map(Object.entries(design.runes)),
    threads: new Map(design.threads.map((thread) => [threadKey(thread), thread])),
    notes: new Map(Object.entries(design.notes ?? {})),
    paint: new Map(overlay.tiles.map((painted) => [cellKey(painted[0]), painted])),
    actors: new Map(Object.entries(overlay.actors)),
    plan: overlay.plan ?? BLANK_PLAN,
    pieces: new Map(Object.entries(overlay.pieces ?? {})),
  };
}

export function overlayOf({ paint, actors, plan, pieces }: Draft): Overlay {
  const tiles = Array.from(paint.values(), ([at, tile]): [Cell, Tile] => [at, tile]);
  return { tiles, actors: Object.fromEntries(actors), plan, pieces: Object.fromEntries(pieces) };
}

export function designOf({ runes, threads, notes }: Draft): Design {
  return {
    runes: Object.fromEntries(runes),
    threads: [...threads.values()],
    notes: Object.fromEntries(notes),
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
