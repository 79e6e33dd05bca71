import { disc, FAMILY_INK, FONT, INK } from "../canvas/ink";
import { type Content, pictureOf } from "../canvas/media";
import type { Pass, Pen } from "../canvas/surface";
import type { Box } from "../model/vec";
import type { Name } from "../protocol/generated";
import { CHIP, captionBox, captionOf, type Sign, TITLE } from "./caption";
import type { Stone } from "./layout";

const SIGN = 17;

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

/** Six cells around the wisp's, and a needle to the chosen one. Ahead is up. */
function drawDial(pen: Pen, { angle, relative }: Extract<Sign, { type: "dial" }>): void {
  pen.beginPath();
  for (let sixth = 0; sixth < 6; sixth++) {
    const way = ((sixth + (relative ? 0.5 : 0)) * Math.PI) / 3;
    disc(pen, Math.cos(way) * 6.2, Math.sin(way) * 6.2, 1.9);
  }
  pen.fillStyle = INK.dark;
  pen.fill();
  const [x, y] = angle === undefined ? [0, 0] : [Math.cos(angle) * 6, Math.sin(angle) * 6];
  Object.assign(pen, { fillStyle: INK.text, strokeStyle: INK.text, lineWidth: 1.8 });
  pen.lineCap = "round";
  pen.beginPath();
  pen.moveTo(0, 0);
  pen.lineTo(x, y);
  pen.stroke();
  pen.beginPath();
  disc(pen, x, y, 3);
  pen.fill();
}

function drawSign({ pen, scale }: Pass, sign: Sign, content: Content, ink: string): void {
  if (sign.type === "dial") {
    drawDial(pen, sign);
    return;
  }
  const picture = sign.type === "tag" && pictureOf(content, spriteWith(content, sign.tag));
  pen.beginPath();
  disc(pen, 0, 0, picture ? SIGN / 2 : 6.5);
  pen.fillStyle = picture ? "#6f9c98" : "#2b4a50";
  pen.fill();
  if (picture) {
    const raster = picture.raster(SIGN * scale);
    const wide = (SIGN * raster.width) / Math.max(raster.width, raster.height);
    pen.drawImage(raster, -wide / 2, -SIGN / 2, wide, SIGN);
  } else if (sign.type === "share") {
    pen.beginPath();
    pen.moveTo(0, 0);
    pen.arc(0, 0, 6.5, -Math.PI / 2, 2 * Math.PI * sign.share - Math.PI / 2);
    pen.fillStyle = ink;
    pen.fill();
  }
}

/** Setting a font is slow, so all the text in one font is written together. */
export function drawCaptions(pass: Pass, stones: readonly Stone[], content: Content): void {
  const { pen } = pass;
  Object.assign(pen, { font: `600 ${TITLE.size}px ${FONT}`, textAlign: "center" });
  Object.assign(pen, { lineWidth: 3, lineJoin: "round", strokeStyle: `${INK.night}c0` });
  for (const stone of stones) {
    const [{ title }, y] = [captionOf(stone), stone.y + stone.height / 2 + TITLE.height - 4];
    const { muted, label } = stone.rune;
    pen.fillStyle = muted ? INK.faint : label ? INK.parchment : INK.text;
    pen.strokeText(title, stone.x, y, TITLE.width);
    pen.fillText(title, stone.x, y, TITLE.width);
  }

  Object.assign(pen, { font: `${CHIP.size}px ${FONT}`, textAlign: "left" });
  for (const stone of stones) {
    const [{ rows }, box] = [captionOf(stone), captionBox(stone)];
    if (!stone.kind || rows.length === 0) continue;
    plaque(pen, box);
    for (const [row, { chips, width }] of rows.entries()) {
      const y = box.top + (row + 0.5) * CHIP.height;
      let x = stone.x - width / 2;
      for (const { sign, words, width } of chips) {
        if (sign) {
          pen.translate(x + SIGN / 2, y);
          drawSign(pass, sign, content, FAMILY_INK[stone.kind.family].rim);
          pen.translate(-x - SIGN / 2, -y);
        }
        const indent = sign ? CHIP.sign : 0;
        pen.fillStyle = "#c4dad5";
        pen.fillText(words, x + indent, y + 4, width - indent);
        x += width + CHIP.gap;
      }
    }
  }
}
