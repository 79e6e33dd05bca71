import { disc, glow, INK, wispBadge, wispInk } from "../canvas/ink";
import { type Content, pictureNow } from "../canvas/media";
import type { Room } from "../canvas/room";
import { type Layer, type Pass, prefersStillness } from "../canvas/surface";
import { HEX_HEIGHT, HEX_WIDTH } from "../model/hex";
import { contains, grow } from "../model/vec";
import type { Actor } from "../protocol/generated";
import type { Scene } from "../sync/stage";
import type { Motion, Stance } from "./motion";
import { isSeenFromAfar } from "./terrain-layer";

const SIZE = HEX_HEIGHT * 0.92;
const LONGEST_GLIDE_MS = 320;

export function drawSprite(
  pass: Pass,
  content: Content,
  path: string | undefined,
  at: Stance,
): void {
  const { pen, scale } = pass;
  const picture = pictureNow(pass, content, path);
  if (!picture) {
    pen.beginPath();
    disc(pen, at.x, at.y, SIZE / 4);
    pen.fillStyle = INK.faint;
    pen.fill();
    return;
  }
  pen.save();
  pen.translate(at.x, at.y);
  pen.rotate((at.turn * Math.PI) / 3);
  pen.drawImage(picture.raster(SIZE * scale), -SIZE / 2, -SIZE / 2, SIZE, SIZE);
  pen.restore();
}

function drawWisp(pass: Pass, { content, view }: Scene<Content>, actor: Actor, at: Stance): void {
  const { pen } = pass;
  pen.save();
  if (view.ending?.outcome === "lost") pen.globalAlpha = 0.4;
  else {
    pen.globalCompositeOperation = "lighter";
    glow(pen, at.x, at.y, HEX_WIDTH * 1.5, view.wisps > 1 ? wispInk(actor.wisp ?? 1) : "#d9a032");
    pen.globalCompositeOperation = "source-over";
  }
  drawSprite(pass, content, content.kinds.catalogue.wisp, at);

  pen.save();
  pen.translate(at.x, at.y);
  pen.rotate((at.turn * Math.PI) / 3);
  pen.beginPath();
  pen.moveTo(50, -10);
  pen.lineTo(60, 0);
  pen.lineTo(50, 10);
  Object.assign(pen, { lineWidth: 5, lineCap: "round", lineJoin: "round" });
  pen.strokeStyle = INK.litCore;
  pen.stroke();
  pen.restore();

  if (actor.wisp && view.wisps > 1) wispBadge(pen, actor.wisp, at.x - 36, at.y - 42, 23);
  pen.restore();
}

function drawDots({ pen, zoom }: Pass, actors: [Actor, Stance][], size: number, ink: string): void {
  pen.beginPath();
  for (const [, { x, y }] of actors) disc(pen, x, y, Math.max(size / zoom, HEX_WIDTH / 3));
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
  let lastStep = 0;
  return {
    inputs() {
      const { content, view } = room.stage.scene.value ?? {};
      const inspected = room.inspection.value?.actor?.shown.id;
      return [
        content,
        content?.assets.arrivals.value,
        view,
        view?.versions.actors,
        view?.ending,
        inspected,
      ];
    },
    draw(pass) {
      const scene = room.stage.scene.value;
      if (!scene) return;
      const { content, view } = scene;
      const run = room.run.value;
      const ownPace = run?.playing ? 1000 / run.speed : Infinity;
      const pace = Math.min(LONGEST_GLIDE_MS, room.stage.showing.value?.pace ?? ownPace);
      const jumps = view.step === 0 || view.step < lastStep || prefersStillness();
      motion.follow(view.actors, pass.now, jumps ? 0 : pace);
      lastStep = view.step;
      if (motion.isMoving(pass.now)) pass.again();

      const reach = grow(pass.visible, 2 * HEX_WIDTH);
      const shown = [...motion.stances(pass.now)].filter(([, at]) => contains(reach, at));
      const creatures = shown.filter(([{ wisp }]) => wisp === null);
      const wisps = shown.filter(([{ wisp }]) => wisp !== null);
      const inspected = room.inspection.value?.actor?.shown.id;
      for (const [{ id }, at] of shown) if (id === inspected) drawRing(pass, at);
      if (isSeenFromAfar(pass.zoom)) {
        drawDots(pass, creatures, 2, INK.danger);
        for (const wisp of wisps) drawDots(pass, [wisp], 4.5, wispInk(wisp[0].wisp ?? 1));
        return;
      }
      for (const [{ kind }, at] of creatures) {
        drawSprite(pass, content, content.kinds.creatures.get(kind)?.sprite, at);
      }
      for (const [actor, at] of wisps) drawWisp(pass, scene, actor, at);
    },
  };
}
