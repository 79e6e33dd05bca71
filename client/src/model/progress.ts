import type { Feat, LevelId, Standing, WorldId } from "../protocol/generated";

function least(a: number | null, b: number | null): number | null {
  return a === null || b === null ? (a ?? b) : Math.min(a, b);
}

/** The best that a player has done on each level. It only ever gets better. */
export class Progress {
  constructor(
    private readonly standings: ReadonlyMap<string, Standing> = new Map(),
    /** Whether the server has answered. Until then, a level with no standing may have been won. */
    readonly isKnown = false,
  ) {}

  standingOf(world: WorldId, level: LevelId): Standing | undefined {
    return this.standings.get(`${world}/${level}`);
  }

  get tally(): { won: number; gold: number } {
    const all = [...this.standings.values()];
    return { won: all.length, gold: all.filter(({ gold }) => gold).length };
  }

  with(feats: readonly Feat[], isKnown = this.isKnown): Progress {
    const standings = new Map(this.standings);
    for (const { world, level, standing } of feats) {
      const old = standings.get(`${world}/${level}`) ?? standing;
      standings.set(`${world}/${level}`, {
        won: old.won || standing.won,
        gold: old.gold || standing.gold,
        runes: least(old.runes, standing.runes),
        steps: least(old.steps, standing.steps),
      });
    }
    return new Progress(standings, isKnown);
  }
}
