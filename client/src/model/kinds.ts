import type {
  Catalogue,
  CreatureKind,
  Family,
  MarkKind,
  Name,
  RuneKind,
  TileKind,
} from "../protocol/generated";

/** In the order that a newcomer needs them. */
export const FAMILIES: readonly Family[] = ["sense", "action", "logic", "memory"];

function byId<Kind extends { id: Name }>(kinds: Kind[]): ReadonlyMap<Name, Kind> {
  return new Map(kinds.map((kind) => [kind.id, kind]));
}

/** A catalogue, indexed. */
export class Kinds {
  readonly runes: ReadonlyMap<Name, RuneKind>;
  readonly tiles: ReadonlyMap<Name, TileKind>;
  readonly creatures: ReadonlyMap<Name, CreatureKind>;
  readonly marks: ReadonlyMap<Name, MarkKind>;

  constructor(readonly catalogue: Catalogue) {
    this.runes = byId(catalogue.runes);
    this.tiles = byId(catalogue.tiles);
    this.creatures = byId(catalogue.creatures);
    this.marks = byId(catalogue.marks);
  }
}

/** The runes that match every word of `query`, those whose name matches first. */
export function searchRunes(runes: readonly RuneKind[], query: string): RuneKind[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const rank = (kind: RuneKind): number => {
    const name = kind.name.toLowerCase();
    const wanted = words.join(" ");
    if (name === wanted || kind.id === wanted) return 0;
    if (name.startsWith(wanted)) return 1;
    return name.includes(wanted) ? 2 : 3;
  };
  return runes
    .filter((kind) => {
      const text = `${kind.id} ${kind.name} ${kind.family} ${kind.help}`.toLowerCase();
      return words.every((word) => text.includes(word));
    })
    .sort((a, b) => rank(a) - rank(b));
}
