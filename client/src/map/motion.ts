import { signal } from "@preact/signals-core";
import { centreOf, FACINGS, HEX_WIDTH } from "../model/hex";
import { clamp, distance, type Vec } from "../model/vec";
import type { Actor, ActorId, Facing } from "../protocol/generated";

export interface Stance extends Vec {
  /** In sixths of a turn clockwise from east, and not wrapped, so that it can be eased. */
  readonly turn: number;
  /** The share by which it is longer the way that it faces. It is negative when it is squashed. */
  readonly stretch?: number;
  /** Whether it has just run into something. */
  readonly isHurt?: boolean;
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
const BUMP = { ms: 420, reach: 17, squash: 0.24 };
/** Anything quicker is over before a squash could be seen. */
const LEAST_SPRINGY_MS = 90;

function stanceAt({ from, to, start, duration }: Glide, now: number): Stance {
  const t = duration > 0 ? clamp((now - start) / duration, 0, 1) : 1;
  const moved = t * t * (3 - 2 * t);
  // A wisp turns and then moves, so the turn is over first.
  const turned = 1 - (1 - Math.min(1, 2 * t)) ** 2;
  const isSpringy = t < 1 && duration >= LEAST_SPRINGY_MS && distance(from, to) > HEX_WIDTH / 2;
  // It stretches as it sets off, and is squashed as it lands.
  const spring =
    t < 0.7 ? 0.16 * Math.sin((Math.PI * t) / 0.7) : -0.1 * Math.sin((Math.PI * (t - 0.7)) / 0.3);
  return {
    stretch: isSpringy ? spring : 0,
    x: from.x + (to.x - from.x) * moved,
    y: from.y + (to.y - from.y) * moved,
    turn: from.turn + (to.turn - from.turn) * turned,
  };
}

/** It lunges, flattens against what is in its way, and rebounds. `t` runs from 0 to 1. */
function bumped(at: Stance, toward: Facing, t: number): Stance {
  if (t >= 1) return at;
  const angle = (FACINGS.indexOf(toward) * Math.PI) / 3;
  const push = Math.sin(2 * Math.PI * t) * (t < 0.5 ? 1 : 0.35);
  const [x, y] = [
    at.x + Math.cos(angle) * BUMP.reach * push,
    at.y + Math.sin(angle) * BUMP.reach * push,
  ];
  return { ...at, x, y, stretch: -BUMP.squash * push * Math.abs(push), isHurt: t > 0.15 };
}

/** Eases each actor from where it is drawn to where the server says it is. */
export class Motion {
  /** Counts them, so that a layer can tell when one begins. */
  readonly bumps = signal(0);
  private readonly lastBumps = new Map<number | null, { toward: Facing; start: number }>();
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

  /** A wisp that is still reeling from one bump ignores the next. */
  bump(wisp: number, toward: Facing, now: number): void {
    if (now < (this.lastBumps.get(wisp)?.start ?? -Infinity) + BUMP.ms) return;
    this.lastBumps.set(wisp, { toward, start: now });
    this.restsAt = Math.max(this.restsAt, now + BUMP.ms);
    this.bumps.value++;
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
    for (const glide of this.glides.values()) {
      const [at, bump] = [stanceAt(glide, now), this.lastBumps.get(glide.actor.wisp)];
      yield [
        glide.actor,
        bump ? bumped(at, bump.toward, Math.max(0, now - bump.start) / BUMP.ms) : at,
      ];
    }
  }
}
