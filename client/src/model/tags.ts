import type { Catalogue, Name } from "../protocol/generated";

export interface TagChoice {
  readonly tag: Name;
  /** The tag and what has it, as in "deadly: pit, lake". */
  readonly label: string;
  readonly isOnLevel: boolean;
}

const MOST_NAMED = 4;

/** Every tag. A level's `assets` tell what may appear on it, whatever the seed. */
export function tagChoices(catalogue: Catalogue, assets: readonly string[]): TagChoice[] {
  const marks = catalogue.marks.map(({ id, sprite }) => ({ name: id, sprite, tags: [id] }));
  const things = [...catalogue.tiles, ...catalogue.creatures, ...marks];
  const pictures = new Set(assets);
  return catalogue.tags.map((tag) => {
    const bearers = things.filter(({ tags }) => tags.includes(tag));
    const here = bearers.filter(({ sprite }) => pictures.has(sprite));
    const names = [...new Set([...here, ...bearers].map(({ name }) => name.toLowerCase()))];
    const listed = names.slice(0, MOST_NAMED).join(", ") + (names.length > MOST_NAMED ? "…" : "");
    const label = listed && listed !== tag ? `${tag}: ${listed}` : tag;
    return { tag, label, isOnLevel: here.length > 0 };
  });
}

/** A tile's or creature's name, with the tags that it does not give away: "Moss (ward)". */
export function withTags({ name, tags }: { name: string; tags: readonly Name[] }): string {
  const others = tags.filter((tag) => tag !== name.toLowerCase());
  return others.length > 0 ? `${name} (${others.join(", ")})` : name;
}
