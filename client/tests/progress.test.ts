import { expect, test } from "vitest";
import { Progress } from "../src/model/progress";

function feat(level, runes = null, steps = null) {
  return { world: "base", level, standing: { won: true, gold: runes !== null, runes, steps } };
}

test("feats in any order leave the best of each figure", () => {
  const feats = [feat("a", 3, 9.5), feat("a"), feat("a", 5, 7), feat("b")];
  for (const order of [feats, feats.toReversed()]) {
    const progress = order.reduce((known, next) => known.with([next]), new Progress());
    expect(progress.standingOf("base", "a")).toEqual(feat("a", 3, 7).standing);
    expect(progress.standingOf("other", "a")).toBeUndefined();
    expect(progress.tally).toEqual({ won: 2, gold: 1 });
  }
});
