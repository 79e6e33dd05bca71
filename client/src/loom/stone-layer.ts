import { disc, FAMILY_INK, FONT, INK } from "../canvas/ink";
import { type Content, pictureOf } from "../canvas/media";
import type { Layer, Pass, Pen } from "../canvas/surface";
import { wispBadge } from "../canvas/wisp-badge";
import { wispOf } from "../model/settings";
import { clamp, contains, grow, overlaps } from "../model/vec";
import type { Flaw } from "../protocol/generated";
import { captionBox } from "./caption";
import { drawCaptions, drawNames, plaque } from "./caption-art";
import { NOTE, type Slip, STONE, type Stone } from "./layout";
import { widthOf, wrapped } from "./lettering";
import { type Finish, HALO, MARGIN, stonePicture } from "./stone-art";
import { DETAIL_ZOOM, FEW, type Portion, SMALL_PRINT_ZOOM, SPECK_ZOOM, type Weave } from "./weave";

const REASON = { size: 12, line: 14, width: 146, mostLines: 4 };
/** How far from its middle a stone's words may reach. */
const REACH = 170;

export function stonesInView({ visible }: Pass, stones: readonly Stone[]): Stone[] {
  const reach = grow(visible, REACH);
  return stones.filter((stone) => contains(reach, stone));
}

export function drawStone(pass: Pass, stone: Stone, content: Content): void {
  drawStones(pass, [stone], content, stone.rune.muted ? "muted" : "plain");
}

/** Stones that look alike share a picture, which is looked up once. */
export function drawStones(
  { pen, scale }: Pass,
  stones: readonly Stone[],
  content: Content,
  finish: Finish,
): void {
  const room = finish === "lit" ? HALO : MARGIN;
  const last = new Map<Stone["kind"], { height: number; picture: HTMLCanvasElement }>();
  for (const { x, y, height, kind } of stones) {
    let known = last.get(kind);
    if (known?.height !== height) {
      const icon = pictureOf(content, kind?.icon);
      known = { height, picture: stonePicture(kind?.family, icon, height, scale, finish) };
      last.set(kind, known);
    }
    pen.drawImage(
      known.picture,
      x - STONE / 2 - room,
      y - height / 2 - room,
      STONE + 2 * room,
      height + 2 * room,
    );
  }
}

function rimOf({ kind, rune }: Stone): string {
  return kind && !rune.muted ? FAMILY_INK[kind.family].rim : INK.faint;
}

function byInk(stones: readonly Stone[], inkOf: (stone: Stone) => string): Map<string, Stone[]> {
  const groups = new Map<string, Stone[]>();
  for (const stone of stones) {
    const ink = inkOf(stone);
    if (!groups.get(ink)?.push(stone)) groups.set(ink, [stone]);
  }
  return groups;
}

function drawSpecks(pen: Pen, stones: readonly Stone[], flaws: ReadonlyMap<string, Flaw>): void {
  const inkOf = (stone: Stone): string =>
    flaws.has(stone.id) && !stone.rune.muted ? INK.danger : rimOf(stone);
  for (const [ink, alike] of byInk(stones, inkOf)) {
    pen.fillStyle = ink;
    for (const { x, y, height } of alike)
      pen.fillRect(x - STONE / 2, y - height / 2, STONE, height);
  }
}

function drawPorts(pen: Pen, stones: readonly Stone[]): void {
  pen.lineWidth = 2;
  for (const [ink, alike] of byInk(stones, rimOf)) {
    pen.strokeStyle = ink;
    for (const side of ["input", "output"] as const) {
      pen.beginPath();
      for (const stone of alike) for (const { x, y } of stone[side]) disc(pen, x, y, 5);
      pen.fillStyle = side === "input" ? INK.night : ink;
      pen.fill();
      pen.stroke();
    }
  }
}

function namePorts({ pen, zoom }: Pass, stones: readonly Stone[]): void {
  // Threads run behind the names of ports.
  Object.assign(pen, { font: `${clamp(9.5 / zoom, 11, 15)}px ${FONT}`, fillStyle: INK.small });
  Object.assign(pen, { lineWidth: 4.5, lineJoin: "round", strokeStyle: INK.night });
  for (const side of ["input", "output"] as const) {
    pen.textAlign = side === "input" ? "right" : "left";
    for (const ports of stones.map((stone) => stone[side]).filter(({ length }) => length > 1)) {
      for (const { name, x, y } of ports) {
        const beside = x + (side === "input" ? -9 : 9);
        pen.strokeText(name, beside, y - 6);
        pen.fillText(name, beside, y - 6);
      }
    }
  }
}

/** A strip of birch bark. */
function drawNote({ pen, zoom }: Pass, { box, lines }: Slip): void {
  const { left, top, right, bottom } = box;
  const slab = (down: number, ink: string): void => {
    pen.beginPath();
    pen.roundRect(left, top + down, right - left, bottom - top, [3, 10, 3, 10]);
    pen.fillStyle = ink;
    pen.fill();
  };
  slab(3, "#0007");
  slab(0, "#d9cda9");
  if (zoom < SPECK_ZOOM) return;
  pen.fillStyle = "#6b573540";
  for (let y = top + 8; y < bottom - 6; y += 13) {
    pen.fillRect(left, y, 4 + ((y - top) % 5), 1.5);
    pen.fillRect(right - 3 - ((y - top) % 6), y + 4, 3 + ((y - top) % 6), 1.5);
  }
  pen.save();
  pen.clip();
  Object.assign(pen, { font: `${NOTE.size}px ${FONT}`, textAlign: "left", fillStyle: "#2b2416" });
  for (const [index, line] of lines.entries()) {
    const y = top + NOTE.padding + NOTE.size + index * NOTE.line;
    pen.fillText(line, left + NOTE.padding, y, NOTE.width - 2 * NOTE.padding);
  }
  pen.restore();
}

function drawSeal(pen: Pen, { x, y, height }: Stone, sign: string, ink: string): void {
  const [across, down] = [x + STONE / 2 - 6, y - height / 2 + 4];
  pen.beginPath();
  disc(pen, across, down, 10);
  pen.fillStyle = ink;
  pen.fill();
  Object.assign(pen, { font: `700 13px ${FONT}`, textAlign: "center", fillStyle: INK.night });
  pen.fillText(sign, across, down + 4.5);
}

function reasonOf(flaw: Flaw): string {
  if (flaw.kind === "loop") return "Loop without memory";
  return `Dormant: ${flaw.reason.replaceAll("`", "")}`;
}

/** Below the stone, since the threads of a loop arch above it. */
function drawReason(pen: Pen, stone: Stone, reason: string): void {
  const lines = wrapped(reason, REASON.size, REASON.width, REASON.mostLines);
  const half = Math.max(...lines.map((line) => widthOf(line, REASON.size))) / 2 + 5;
  const [{ x }, top] = [stone, captionBox(stone).bottom + 2];
  const bottom = top + lines.length * REASON.line + 7;
  plaque(pen, { left: x - half, right: x + half, top, bottom }, `${INK.danger}90`);
  Object.assign(pen, {
    font: `${REASON.size}px ${FONT}`,
    textAlign: "center",
    fillStyle: "#ffb4a8",
  });
  for (const [index, line] of lines.entries()) {
    pen.fillText(line, x, top + (index + 1) * REASON.line, 2 * half - 6);
  }
}

/** Stones and notes, with all that is written on them and stays the same from step to step. */
export function stoneLayer(weave: Weave, { part, showing }: Portion): Layer {
  return {
    ...showing,
    inputs() {
      const arrivals = weave.content.value?.assets.arrivals.value;
      return [part(), weave.flaws.value, weave.allow?.value, weave.wisps.value, arrivals];
    },
    isEmpty: () => part().stones.length + part().notes.length === 0,
    draw(pass) {
      const { pen, zoom, visible } = pass;
      const [content, flaws] = [weave.content.value, weave.flaws.value];
      if (!content || !flaws) return;
      for (const note of part().notes) if (overlaps(visible, note.box)) drawNote(pass, note);
      const stones = stonesInView(pass, part().stones);
      if (zoom < SPECK_ZOOM) {
        drawSpecks(pen, stones, flaws);
        return;
      }

      const isSound = ({ id, rune }: Stone): boolean => !rune.muted && !flaws.has(id);
      drawStones(pass, stones.filter(isSound), content, "plain");
      pen.globalAlpha = 0.6;
      for (const stone of stones) if (!isSound(stone)) drawStone(pass, stone, content);
      pen.globalAlpha = 1;
      const detailed = zoom >= DETAIL_ZOOM;
      if (detailed) {
        drawPorts(pen, stones);
        drawCaptions(pass, stones, content);
      } else if (stones.length <= FEW) {
        drawPorts(pen, stones);
        drawNames(pass, stones);
      }
      if (zoom >= SMALL_PRINT_ZOOM) namePorts(pass, stones);
      for (const stone of stones) {
        const [wisp, flaw] = [wispOf(stone.rune, stone.kind), flaws.get(stone.id)];
        if (wisp && (wisp > 1 || weave.wisps.value > 1)) {
          // Clear of the groove, which burns when the stone is lit.
          const inset = stone.kind?.family === "sense" ? 4 : -1;
          const [x, y] = [stone.x - STONE / 2 + inset, stone.y - stone.height / 2 + inset];
          wispBadge(pass, wisp, x, y, detailed ? 11 : 16);
        }
        const isBarred = weave.allow?.value?.includes(stone.rune.kind) === false;
        if (stone.rune.muted) drawSeal(pen, stone, "zz", INK.faint);
        else if (flaw || isBarred) {
          drawSeal(pen, stone, "!", INK.danger);
          if (detailed) drawReason(pen, stone, flaw ? reasonOf(flaw) : "Not allowed here");
        }
      }
    },
  };
}
