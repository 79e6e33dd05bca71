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

/** The runes that match every word of `query`, by name first, then by how soon the help says it. */
export function searchRunes(runes: readonly RuneKind[], query: string): RuneKind[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const rank = (kind: RuneKind): number => {
    const name = kind.name.toLowerCase();
    const wanted = words.join(" ");
    if (name === wanted || kind.id === wanted) return 0;
    if (name.startsWith(wanted)) return 1;
    if (name.includes(wanted)) return 2;
    const place = ` ${kind.help}`.toLowerCase().indexOf(` ${words[0]}`);
    return place < 0 ? Number.MAX_SAFE_INTEGER : 3 + place;
  };
  return runes
    .filter((kind) => {
      const text = `${kind.id} ${kind.name} ${kind.family} ${kind.help}`.toLowerCase();
      return words.every((word) => text.includes(word));
    })
    .sort((a, b) => rank(a) - rank(b));
}
