import { settingValue } from "../model/settings";
import type { Held } from "../protocol/generated";
import type { Stone } from "./layout";

/** How one thing that a rune remembers is shown. A cell without a value is free. */
export type Readout =
  | { readonly type: "count"; readonly words: string; readonly share: number }
  | {
      readonly type: "cells";
      readonly cells: readonly (number | undefined)[];
      readonly more: number;
    };

const MOST_CELLS = 8;

/** A rune's only number setting is taken for the goal of its count, or the room in its list. */
export function readoutOf({ rune, kind }: Pick<Stone, "rune" | "kind">, held: Held): Readout {
  const [only, another] = kind?.settings.filter(({ domain }) => domain.type === "number") ?? [];
  const goal = only && !another ? Number(settingValue(rune, only)) : 0;
  if (Array.isArray(held)) {
    const length = Math.min(MOST_CELLS, Math.max(goal, held.length, 1));
    const cells = Array.from({ length }, (_, index) => held[index]);
    return { type: "cells", cells, more: Math.max(0, held.length - length) };
  }
  if (goal > 0 && held <= goal) {
    return { type: "count", words: `${held} / ${goal}`, share: held / goal };
  }
  if (held > 9) return { type: "count", words: String(held), share: 0 };
  return { type: "cells", cells: [held], more: 0 };
}
