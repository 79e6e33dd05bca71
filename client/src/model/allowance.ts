import type { LevelSheet, Name, Rune, RuneId, RuneKind } from "../protocol/generated";
import type { Kinds } from "./kinds";
import { counted } from "./wording";

type Terms = Pick<LevelSheet, "allow" | "max_runes">;

/** How a design stands with a level's terms. It follows `Level::objection_to` on the server. */
export interface Allowance {
  /** Muted runes don't count. */
  readonly count: number;
  readonly barred: readonly RuneId[];
  /** Why the design earns nothing, as a sentence. */
  readonly objection?: string;
}

function allows({ allow }: Terms, kind: Name): boolean {
  return allow?.includes(kind) ?? true;
}

export function runesOnOffer(content?: { sheet: Terms; kinds: Kinds }): RuneKind[] {
  return content?.kinds.catalogue.runes.filter(({ id }) => allows(content.sheet, id)) ?? [];
}

export function allowanceOf(
  runes: ReadonlyMap<RuneId, Rune>,
  terms: Terms,
  nameOf: (kind: Name) => string,
): Allowance {
  const inPlay = [...runes].filter(([, rune]) => !rune.muted);
  const strays = inPlay.filter(([, rune]) => !allows(terms, rune.kind));
  const [count, barred, cap] = [inPlay.length, strays.map(([id]) => id), terms.max_runes];
  if (strays.length > 0) {
    const names = new Set(strays.map(([, rune]) => nameOf(rune.kind)));
    const list = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(names);
    return { count, barred, objection: `This level does not allow the ${list} rune.` };
  }
  if (cap === null || count <= cap) return { count, barred };
  return { count, barred, objection: `This level allows ${counted(cap, "rune")}, not ${count}.` };
}
