import { centreOf, FACINGS, HEX_WIDTH } from "../model/hex";
import { clamp, distance, type Vec } from "../model/vec";
import type { Actor, ActorId } from "../protocol/generated";

export interface Stance extends Vec {
  /** In sixths of a turn clockwise from east, and not wrapped, so that it can be eased. */
  readonly turn: number;
}

interface Glide {
  readonly actor: Actor;
  readonly from: Stance;
  readonly to: Stance;
  readonly start: number;
  readonly duration: number;
}

/** Anything further is a leap, such as through a portal, and is not drawn as a journey. */
const LONGEST_GLIDE = 3.2 * HEX_WIDTH;

function stanceAt({ from, to, start, duration }: Glide, now: number): Stance {
  const t = duration > 0 ? clamp((now - start) / duration, 0, 1) : 1;
  const moved = t * t * (3 - 2 * t);
  // A wisp turns and then moves, so the turn is over first.
  const turned = 1 - (1 - Math.min(1, 2 * t)) ** 2;
  return {
    x: from.x + (to.x - from.x) * moved,
    y: from.y + (to.y - from.y) * moved,
    turn: from.turn + (to.turn - from.turn) * turned,
  };
}

/** Eases each actor from where it is drawn to where the server says it is. */
export class Motion {
  private glides = new Map<ActorId, Glide>();
  private restsAt = 0;

  follow(actors: ReadonlyMap<ActorId, Actor>, now: number, duration: number): void {
    const glides = new Map<ActorId, Glide>();
    for (const [id, actor] of actors) {
      const last = this.glides.get(id);
      if (last?.actor === actor) {
        glides.set(id, last);
        continue;
      }
      const place = { ...centreOf(actor.at), turn: FACINGS.indexOf(actor.facing) };
      const drawn = last?.actor.kind === actor.kind ? stanceAt(last, now) : place;
      const from = distance(drawn, place) <= LONGEST_GLIDE ? drawn : place;
      const turn = place.turn + 6 * Math.round((from.turn - place.turn) / 6);
      glides.set(id, { actor, from, to: { ...place, turn }, start: now, duration });
      if (from !== place) this.restsAt = Math.max(this.restsAt, now + duration);
    }
    this.glides = glides;
  }

  isMoving(now: number): boolean {
    return now < this.restsAt;
  }

  /** The actors that are drawn at `point`, the nearest first. */
  actorsAt(point: Vec, now: number): Actor[] {
    return Array.from(this.stances(now), ([actor, at]) => ({ actor, gap: distance(at, point) }))
      .filter(({ gap }) => gap < HEX_WIDTH / 2)
      .sort((a, b) => a.gap - b.gap)
      .map(({ actor }) => actor);
  }

  *stances(now: number): Generator<[Actor, Stance]> {
    for (const glide of this.glides.values()) yield [glide.actor, stanceAt(glide, now)];
  }
}
