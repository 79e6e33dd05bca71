import type { LevelEntry, LevelId, Par, Standing } from "../protocol/generated";

/** A level, as one player finds it. */
export interface Stop {
  readonly level: LevelEntry;
  /** Its place in the campaign, from 1. A level with no chapter has none. */
  readonly number?: number;
  readonly standing?: Standing;
  /** The level that must be won to open it, while it is locked. */
  readonly lockedBy?: LevelEntry;
}

export interface Chapter {
  /** Null for the levels outside the campaign, which come last. */
  readonly name: string | null;
  readonly stops: Stop[];
}

function campaignFirst(levels: readonly LevelEntry[]): LevelEntry[] {
  return levels.toSorted((a, b) => Number(!a.chapter) - Number(!b.chapter));
}

/** A win opens the next level, wherever it was won: a friend's room may have skipped ahead. */
export function stopsOf(
  levels: readonly LevelEntry[],
  standingOf: (level: LevelId) => Standing | undefined,
  isAllOpen: boolean,
): Stop[] {
  return campaignFirst(levels).map((level, index, all) => {
    const standing = standingOf(level.id);
    if (!level.chapter) return { level, standing };
    // A sandbox can't be won, so it bars nothing.
    const gate = all.slice(0, index).findLast(({ sandbox }) => !sandbox);
    const isOpen = isAllOpen || !gate || standing?.won || standingOf(gate.id)?.won;
    return { level, number: index + 1, standing, lockedBy: isOpen ? undefined : gate };
  });
}

export function chaptersOf(stops: readonly Stop[]): Chapter[] {
  const chapters: Chapter[] = [];
  for (const stop of stops) {
    const last = chapters.at(-1);
    if (last?.name === stop.level.chapter) last.stops.push(stop);
    else chapters.push({ name: stop.level.chapter, stops: [stop] });
  }
  return chapters;
}

export function levelAfter(levels: readonly LevelEntry[], id: LevelId): LevelEntry | undefined {
  const ordered = campaignFirst(levels);
  const index = ordered.findIndex((level) => level.id === id);
  return index < 0 ? undefined : ordered[index + 1];
}

/** Where a player who has begun goes on: the first level not won, or else the first without gold. */
export function stopToContinue(stops: readonly Stop[]): Stop | undefined {
  const campaign = stops.filter(({ number, level }) => number && !level.sandbox);
  if (!campaign.some(({ standing }) => standing?.won)) return undefined;
  return (
    campaign.find(({ standing }) => !standing?.won) ??
    campaign.find(({ standing }) => !standing?.gold)
  );
}

export interface ParFigure {
  readonly what: "rune" | "step";
  readonly par: number;
  /** The player's best with a gold star, to one decimal. */
  readonly best?: number;
  readonly isMet: boolean;
}

export function parFigures({ runes, steps }: Par, standing?: Standing): ParFigure[] {
  const figure = (
    what: ParFigure["what"],
    par: number | null,
    own?: number | null,
  ): ParFigure[] => {
    const best = typeof own === "number" ? Math.round(own * 10) / 10 : undefined;
    return par === null ? [] : [{ what, par, best, isMet: best !== undefined && best <= par }];
  };
  return [...figure("rune", runes, standing?.runes), ...figure("step", steps, standing?.steps)];
}
