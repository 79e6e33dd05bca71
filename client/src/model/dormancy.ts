import type { Domain, Dropped, Name, Setting, Tile, Value } from "../protocol/generated";
import type { Kinds } from "./kinds";

function admits(domain: Domain, value: Value | undefined, tags: readonly Name[]): boolean {
  switch (domain.type) {
    case "flag":
      return typeof value === "boolean";
    case "number":
      return typeof value === "number" && value >= domain.min && value <= domain.max;
    case "wisp":
      return typeof value === "number";
    case "choice":
      return typeof value === "string" && domain.options.includes(value);
    case "tag":
      return typeof value === "string" && tags.includes(value);
    case "odds":
      return Array.isArray(value) && value[0] <= value[1] && value[1] <= domain.max;
    case "cell":
      return value === false || Array.isArray(value);
  }
}

function fits(chosen: Tile["settings"], declared: Setting[] | undefined, kinds: Kinds): boolean {
  if (!declared) return false;
  return Object.entries(chosen).every(([id, value]) => {
    const setting = declared.find((known) => known.id === id);
    return setting && admits(setting.domain, value, kinds.catalogue.tags);
  });
}

/** Paint lies dormant while the rules lack its kind, or a setting that it has. */
export function isDormantPaint({ kind, settings }: Tile, kinds: Kinds): boolean {
  return !fits(settings, kinds.tiles.get(kind)?.settings, kinds);
}

export function isDormantDrop({ kind, settings }: Dropped, kinds: Kinds): boolean {
  return kind !== "wisp" && !fits(settings, kinds.creatures.get(kind)?.settings, kinds);
}
