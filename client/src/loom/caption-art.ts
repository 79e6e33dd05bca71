import { disc, FAMILY_INK, FONT, INK } from "../canvas/ink";
import { type Content, pictureOf } from "../canvas/media";
import type { Pass, Pen } from "../canvas/surface";
import type { Box } from "../model/vec";
import type { Name } from "../protocol/generated";
import { CHIP, captionBox, captionOf, magnification, type Sign, TITLE } from "./caption";
import { STONE, type Stone } from "./layout";

const SIGN = 17;
/** In CSS pixels, and the most in the loom's units. */
const FAR_NAME = { size: 10, most: 32 };
/** Corners, each as an angle from the way looked and a distance from the stone's middle. */
const BEAK = [
  [-0.26, 30],
  [0, 41],
  [0.26, 30],
  [0, 32],
] as const;

/** The dark tablet that words lie on, so that threads pass behind them. */
export function plaque(pen: Pen, { left, top, right, bottom }: Box, rim = "#8fd8cc26"): void {
  pen.beginPath();
  pen.roundRect(left, top, right - left, bottom - top, 7);
  Object.assign(pen, { fillStyle: "#071519e6", strokeStyle: rim, lineWidth: 1 });
  pen.fill();
  pen.stroke();
}

/** The picture of something with a tag: of those that have it, the one that has least else. */
function spriteWith({ kinds: { catalogue } }: Content, tag: Name): string | undefined {
  const bearers = [...catalogue.tiles, ...catalogue.creatures].filter(({ tags }) =>
    tags.includes(tag),
  );
  const named = [...bearers, ...catalogue.marks].find(({ id }) => id === tag);
  return (named ?? bearers.sort((a, b) => a.tags.length - b.tags.length)[0])?.sprite;
}

/** An arrow the chosen way, with ahead as up, or a bull's-eye for the wisp's own cell. */
function drawDial(pen: Pen, angle: number | undefined, ink: string): void {
  pen.beginPath();
  if (angle === undefined) {
    disc(pen, 0, 0, 5.5);
    disc(pen, 0, 0, 1);
  } else {
    const at = (turn: number, far: number): [number, number] => [
      Math.cos(angle + turn) * far,
      Math.sin(angle + turn) * far,
    ];
    pen.moveTo(...at(0, -6));
    pen.lineTo(...at(0, 6));
    pen.moveTo(...at(-1.3, 4.6));
    pen.lineTo(...at(0, 6));
    pen.lineTo(...at(1.3, 4.6));
  }
  Object.assign(pen, { strokeStyle: ink, lineWidth: 2, lineCap: "round" });
  pen.stroke();
}

/** A beak on the stone's rim, pointing the way that it looks. */
function drawBeak(pen: Pen, { x, y, height }: Stone, angle: number, ink: string): void {
  const bulge = Math.sign(Math.sin(angle)) * ((height - STONE) / 2);
  pen.beginPath();
  for (const [turn, far] of BEAK)
    pen.lineTo(x + Math.cos(angle + turn) * far, y + bulge + Math.sin(angle + turn) * far);
  pen.closePath();
  Object.assign(pen, { fillStyle: ink, strokeStyle: INK.night, lineWidth: 2.5 });
  pen.stroke();
  pen.fill();
}

function drawSign({ pen, scale }: Pass, sign: Sign, content: Content, ink: string): void {
  if (sign.type === "dial") {
    drawDial(pen, sign.angle, ink);
    return;
  }
  const picture = sign.type === "tag" && pictureOf(content, spriteWith(content, sign.tag));
  pen.beginPath();
  disc(pen, 0, 0, picture ? SIGN / 2 : 6.5);
  pen.fillStyle = picture ? "#8fb8b2" : "#2b4a50";
  pen.fill();
  if (picture) {
    const raster = picture.raster(SIGN * scale);
    const high = SIGN - 2;
    const wide = (high * raster.width) / Math.max(raster.width, raster.height);
    pen.drawImage(raster, -wide / 2, -high / 2, wide, high);
  } else if (sign.type === "share") {
    pen.beginPath();
    pen.moveTo(0, 0);
    pen.arc(0, 0, 6.5, -Math.PI / 2, 2 * Math.PI * sign.share - Math.PI / 2);
    pen.fillStyle = ink;
    pen.fill();
  }
}

function titleFont(pen: Pen, size: number): void {
  Object.assign(pen, { font: `600 ${size}px ${FONT}`, textAlign: "center" });
  Object.assign(pen, { lineWidth: size / 4.5, lineJoin: "round", strokeStyle: `${INK.night}c0` });
}

function writeTitle(pen: Pen, stone: Stone, baseline: number): void {
  const [{ title }, y] = [captionOf(stone), stone.y + stone.height / 2 + baseline];
  const { muted, label } = stone.rune;
  pen.fillStyle = muted ? INK.faint : label ? INK.parchment : INK.text;
  pen.strokeText(title, stone.x, y, TITLE.width);
  pen.fillText(title, stone.x, y, TITLE.width);
}

/** From too far to read settings: names alone, at a size that can be read. */
export function drawNames({ pen, zoom }: Pass, stones: readonly Stone[]): void {
  const size = Math.min(FAR_NAME.size / zoom, FAR_NAME.most);
  titleFont(pen, size);
  for (const stone of stones) writeTitle(pen, stone, size);
}

/** Words grow from the foot of their stone. */
function magnified({ pen, zoom }: Pass, stone: Stone, draw: () => void): void {
  const times = magnification(stone, zoom);
  const [x, y] = [stone.x, stone.y + stone.height / 2];
  const scale = (by: number): void => {
    if (by !== 1) pen.transform(by, 0, 0, by, x * (1 - by), y * (1 - by));
  };
  scale(times);
  draw();
  scale(1 / times);
}

function drawChips(pass: Pass, stone: Stone, content: Content, ink: string): void {
  const [{ pen }, box] = [pass, captionBox(stone)];
  plaque(pen, box);
  for (const [row, { chips, width }] of captionOf(stone).rows.entries()) {
    const y = box.top + (row + 0.5) * CHIP.height;
    let x = stone.x - width / 2;
    for (const { sign, words, width } of chips) {
      if (sign) {
        pen.translate(x + SIGN / 2, y);
        drawSign(pass, sign, content, ink);
        pen.translate(-x - SIGN / 2, -y);
      }
      const indent = sign ? CHIP.sign : 0;
      pen.fillStyle = INK.small;
      pen.fillText(words, x + (width + indent) / 2, y + 4, width - indent);
      x += width + CHIP.gap;
    }
  }
}

/** Setting a font is slow, so all the text in one font is written together. */
export function drawCaptions(pass: Pass, stones: readonly Stone[], content: Content): void {
  const { pen } = pass;
  titleFont(pen, TITLE.size);
  for (const stone of stones) {
    magnified(pass, stone, () => writeTitle(pen, stone, TITLE.height - 4));
  }

  pen.font = `${CHIP.size}px ${FONT}`;
  for (const stone of stones) {
    const { rows } = captionOf(stone);
    if (!stone.kind || rows.length === 0) continue;
    const { rim } = FAMILY_INK[stone.kind.family];
    for (const { sign } of rows.flatMap(({ chips }) => chips)) {
      if (sign?.type !== "dial" || !sign.relative || sign.angle === undefined) continue;
      drawBeak(pen, stone, sign.angle, stone.rune.muted ? INK.faint : rim);
    }
    magnified(pass, stone, () => drawChips(pass, stone, content, rim));
  }
}
