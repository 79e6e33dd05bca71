import { afterEach, expect, test, vi } from "vitest";
import { EMPTY_DRAFT } from "../src/model/draft";
import { applyOps } from "../src/model/writes";
import { describeRestoring } from "../src/panels/history/difference";
import { addRune } from "./support";

const SAME = "It is the same as the room now.";

function withSettings(...settings) {
  const ops = settings.map(([setting, value]) => ({ op: "set-rune", id: "a", setting, value }));
  return applyOps(EMPTY_DRAFT, [addRune("a"), ...ops]);
}

afterEach(() => vi.restoreAllMocks());

test("says what restoring would bring back, remove and change", () => {
  const now = applyOps(withSettings(["far", 1]), [addRune("b")]);
  const then = applyOps(withSettings(["far", 2]), [addRune("c"), addRune("d")]);
  expect(describeRestoring(now, now)).toBe(SAME);
  expect(describeRestoring(now, then)).toBe(
    "Restoring brings back 2 runes, removes 1 rune and changes 1 rune.",
  );
});

test.each(["near", "constructor"])(
  "the order of settings is no change, with one called %s",
  (id) => {
    const [one, other] = [
      [id, 1],
      ["far", 2],
    ];
    expect(describeRestoring(withSettings(one, other), withSettings(other, one))).toBe(SAME);
  },
);

test("counts are in English, whatever the browser's language", () => {
  vi.spyOn(Number.prototype, "toLocaleString").mockImplementation(function (locale = "de") {
    return new Intl.NumberFormat(locale).format(this);
  });
  const then = applyOps(
    EMPTY_DRAFT,
    Array.from({ length: 1_200 }, (_, n) => addRune(`r${n}`)),
  );
  expect(describeRestoring(EMPTY_DRAFT, then)).toBe("Restoring brings back 1,200 runes.");
});
