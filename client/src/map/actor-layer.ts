import { disc, INK, wispInk } from "../canvas/ink";
import { type Content, pictureNow } from "../canvas/media";
import type { Room } from "../canvas/room";
import { prefersStillness } from "../canvas/screen";
import type { Layer, Pass } from "../canvas/surface";
import { wispBadge } from "../canvas/wisp-badge";
import { HEX_WIDTH } from "../model/hex";
import { contains, grow } from "../model/vec";
import type { Actor, Ending } from "../protocol/generated";
import type { Scene } from "../sync/stage";
import { atTheEnd, CALM, type Mood, wakeful } from "./mood";
import type { Motion, Stance } from "./motion";
import { frozen, glideTime, isRunning } from "./tempo";
import { isSeenFromAfar } from "./terrain-layer";
import { ACTOR_SIZE, drawAura, drawFace, takeStance } from "./wisp-art";

function drawBody(pass: Pass, content: Content, path: string | undefined): void {
  const { pen, scale } = pass;
  const raster = pictureNow(pass, content, path)?.raster(ACTOR_SIZE * scale);
  if (raster) pen.drawImage(raster, -ACTOR_SIZE / 2, -ACTOR_SIZE / 2, ACTOR_SIZE, ACTOR_SIZE);
  else {
    pen.beginPath();
    disc(pen, 0, 0, ACTOR_SIZE / 4);
    pen.fillStyle = INK.faint;
    pen.fill();
  }
}

export function drawCreature(pass: Pass, content: Content, kind: string, at: Stance): void {
  pass.pen.save();
  takeStance(pass.pen, at, false);
  drawBody(pass, content, content.kinds.creatures.get(kind)?.sprite);
  pass.pen.restore();
}

export function drawWisp(
  pass: Pass,
  content: Content,
  at: Stance,
  mood = CALM,
  ink = "#d9a032",
): void {
  const [{ pen }, { wisp, wisp_face: hasFace }] = [pass, content.kinds.catalogue];
  const [size, hop] = [0.88 + 0.22 * mood.vigour, 45 * Math.max(0, at.stretch ?? 0)];
  drawAura(pen, at, mood, ink);
  pen.save();
  pen.translate(0, 8 * (1 - mood.vigour) - mood.lift - hop);
  takeStance(pen, at, hasFace);
  pen.scale(size, size);
  pen.globalAlpha *= 0.6 + 0.4 * mood.vigour;
  drawBody(pass, content, wisp);
  if (hasFace) drawFace(pen, mood.expression, (at.turn * Math.PI) / 3);
  pen.restore();
}

function drawDots({ pen, zoom }: Pass, actors: [Actor, Stance][], size: number, ink: string): void {
  const radius = Math.max(size / zoom, HEX_WIDTH / 3);
  pen.beginPath();
  for (const [, { x, y }] of actors) disc(pen, x, y, radius);
  pen.fillStyle = ink;
  pen.fill();
}

function drawRing({ pen, zoom }: Pass, { x, y }: Stance): void {
  pen.beginPath();
  disc(pen, x, y, Math.max(HEX_WIDTH * 0.6, 9 / zoom));
  Object.assign(pen, { strokeStyle: INK.chosen, lineWidth: 2.5 / zoom });
  pen.stroke();
}

export function actorLayer(room: Room, motion: Motion): Layer {
  let last: { step: number; ending: Ending | null } = { step: 0, ending: null };
  let endsAt = 0;

  /** Sets everyone off towards where the scene has them. */
  const catchUp = ({ view: { actors, step, ending } }: Scene<Content>, now: number): void => {
    const passed = step - last.step;
    const glide = step === 0 || passed < 0 ? 0 : glideTime(room, Math.max(passed, 1));
    motion.follow(actors, now, glide);
    if (!last.ending) endsAt = now + glide;
    last = { step, ending };
  };

  const moodOf = (wisp: number, { isHurt }: Stance, now: number): Mood => {
    const { ending } = last;
    if (prefersStillness()) return ending ? atTheEnd(ending.outcome, Infinity) : CALM;
    if (ending)
      return now < endsAt ? { ...CALM, lasts: 0 } : atTheEnd(ending.outcome, now - endsAt);
    if (isHurt) return { ...CALM, expression: "wince" };
    return isRunning(room) ? wakeful(wisp, now) : CALM;
  };

  return {
    inputs() {
      const { content, view } = room.stage.scene.value ?? {};
      return [
        ...[content, content?.assets.arrivals.value, view, view?.versions.actors, view?.ending],
        ...[room.inspection.value?.actor?.shown.id, motion.bumps.value, isRunning(room)],
      ];
    },
    draw(pass) {
      const [scene, { now }] = [room.stage.scene.value, pass];
      if (!scene) return;
      const { content, view } = scene;
      catchUp(scene, now);
      if (motion.isMoving(now)) pass.again();

      const reach = grow(pass.visible, 2 * HEX_WIDTH);
      const shown = [...motion.stances(now)].filter(([, at]) => contains(reach, at));
      const creatures = shown.filter(([{ wisp }]) => wisp === null);
      const wisps = shown.filter(([{ wisp }]) => wisp !== null);
      const inspected = room.inspection.value?.actor?.shown.id;
      for (const [{ id }, at] of shown) if (id === inspected) drawRing(pass, at);
      if (isSeenFromAfar(pass.zoom)) {
        drawDots(pass, creatures, 2, INK.danger);
        for (const wisp of wisps) drawDots(pass, [wisp], 4.5, wispInk(wisp[0].wisp ?? 1));
        return;
      }
      const clock = isRunning(room) ? pass : frozen(pass);
      for (const [{ kind }, at] of creatures) drawCreature(clock, content, kind, at);
      for (const [actor, at] of wisps) {
        const [wisp, isAlone] = [actor.wisp ?? 1, view.wisps <= 1];
        const mood = moodOf(wisp, at, now);
        pass.again(mood.lasts);
        drawWisp(clock, content, at, mood, isAlone ? undefined : wispInk(wisp));
        if (!isAlone) wispBadge(pass, wisp, at.x - 40, at.y - 44, 21);
      }
    },
  };
}
