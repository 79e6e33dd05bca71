import { FACINGS } from "../model/hex";
import { describeSetting, settingValue } from "../model/settings";
import type { Box } from "../model/vec";
import type { Domain, Name, Rune, RuneKind, Setting } from "../protocol/generated";
import type { Stone } from "./layout";
import { widthOf, wrapped } from "./lettering";

export const TITLE = { size: 13.5, width: 148, height: 21 };
export const CHIP = { size: 12, height: 20, sign: 20, gap: 8, padding: 6 };
const ROW_WIDTH = 148;
const READABLE_ZOOM = 0.9;
/** The most that keeps words clear of the neighbours in a tidied design. */
const MAGNIFIED = { times: 1.4, width: 176 };

/** The ways that the rules' API names, clockwise. */
const TURNS = ["ahead", "ahead-right", "behind-right", "behind", "behind-left", "ahead-left"];
const UNDERFOOT = "here";

/** The picture beside a setting's words. A dial's `angle` is clockwise from the right. */
export type Sign =
  | { readonly type: "dial"; readonly angle: number | undefined; readonly relative: boolean }
  | { readonly type: "tag"; readonly tag: Name }
  | { readonly type: "share"; readonly share: number };

export interface Chip {
  readonly words: string;
  readonly sign: Sign | undefined;
  readonly width: number;
}

/** What is written below a stone. */
export interface Caption {
  readonly title: string;
  readonly rows: readonly { readonly chips: readonly Chip[]; readonly width: number }[];
  readonly width: number;
}

function signOf(rune: Rune, setting: Setting): Sign | undefined {
  const [{ domain }, value] = [setting, settingValue(rune, setting)];
  if (domain.type === "tag") return { type: "tag", tag: String(value) };
  if (domain.type === "odds" && Array.isArray(value)) {
    return { type: "share", share: value[0] / value[1] || 0 };
  }
  const dial = dialOf(domain);
  if (!dial) return undefined;
  const relative = dial.some(([way]) => TURNS.includes(way));
  return { type: "dial", angle: dial.find(([way]) => way === value)?.[1], relative };
}

/** For a choice among directions, each with its angle. The wisp's own cell has none. */
export function dialOf(domain: Domain): [Name, number | undefined][] | undefined {
  if (domain.type !== "choice") return undefined;
  const ways = [TURNS, FACINGS as readonly Name[]].find((all) =>
    domain.options.every((way) => way === UNDERFOOT || all.includes(way)),
  );
  if (!ways) return undefined;
  const first = ways === TURNS ? -1.5 : 0;
  return domain.options.map((way) => [
    way,
    way === UNDERFOOT ? undefined : ((first + ways.indexOf(way)) * Math.PI) / 3,
  ]);
}

function chipsOf(rune: Rune, declared: readonly Setting[]): Chip[] {
  const dial = declared.find((setting) => signOf(rune, setting)?.type === "dial");
  const range =
    dial && declared.find(({ id, domain }) => id === "range" && domain.type === "number");
  // The wisp has a badge, and a range goes with its dial.
  const shown = declared.filter((setting) => setting.domain.type !== "wisp" && setting !== range);
  return shown.map((setting) => {
    const [sign, value] = [signOf(rune, setting), settingValue(rune, setting)];
    const far = setting === dial && range && value !== UNDERFOOT ? settingValue(rune, range) : 1;
    const whole = sign?.type === "tag" ? sign.tag : describeSetting(setting, value);
    const [words = ""] = wrapped(far === 1 ? whole : `1–${far} ${whole}`, CHIP.size, 116, 1);
    return { words, sign, width: widthOf(words, CHIP.size) + (sign ? CHIP.sign : 0) };
  });
}

const captions = new WeakMap<Rune, { kind: RuneKind | undefined; caption: Caption }>();

export function captionOf({ rune, kind }: Pick<Stone, "rune" | "kind">): Caption {
  const known = captions.get(rune);
  if (known && known.kind === kind) return known.caption;
  const rows: { chips: Chip[]; width: number }[] = [];
  for (const chip of chipsOf(rune, kind?.settings ?? [])) {
    const row = rows.at(-1);
    if (row && row.width + CHIP.gap + chip.width <= ROW_WIDTH) {
      row.chips.push(chip);
      row.width += CHIP.gap + chip.width;
    } else rows.push({ chips: [chip], width: chip.width });
  }
  const [title = ""] = wrapped(rune.label || (kind?.name ?? rune.kind), TITLE.size, TITLE.width, 1);
  const width = Math.max(0, ...rows.map((row) => row.width + 2 * CHIP.padding));
  captions.set(rune, { kind, caption: { title, rows, width } });
  return { title, rows, width };
}

/** Around a stone's settings, below its name. It has no size if there are none. */
export function captionBox(stone: Stone): Box {
  const { rows, width } = captionOf(stone);
  const top = stone.y + stone.height / 2 + TITLE.height;
  const bottom = top + rows.length * CHIP.height;
  return { left: stone.x - width / 2, right: stone.x + width / 2, top, bottom };
}

/** How many times its size a stone's words are drawn, so that a fitted design can be read. */
export function magnification(stone: Stone, zoom: number): number {
  if (zoom >= READABLE_ZOOM) return 1;
  const { title, width } = captionOf(stone);
  const widest = Math.max(width, title.length * TITLE.size * 0.6);
  return Math.max(1, Math.min(READABLE_ZOOM / zoom, MAGNIFIED.times, MAGNIFIED.width / widest));
}
