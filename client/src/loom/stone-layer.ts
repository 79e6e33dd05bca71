import { disc, FAMILY_INK, FONT, INK, wispBadge } from "../canvas/ink";
import { type Content, pictureOf } from "../canvas/media";
import type { Layer, Pass, Pen } from "../canvas/surface";
import { describeSetting, settingsInUse, settingValue, wispOf } from "../model/settings";
import { grow, overlaps } from "../model/vec";
import type { Flaw } from "../protocol/generated";
import { boundsOf } from "./hit";
import { STONE, type Stone } from "./layout";
import { MARGIN, stonePicture } from "./stone-art";
import { DETAIL_ZOOM } from "./thread-layer";
import type { Weave } from "./weave";

const LINE_LETTERS = 22;
const LINE_HEIGHT = 14;
const MAX_REASON_LINES = 4;
const LABEL_ROOM = 120;

function wrap(parts: readonly string[], glue: string, letters: number): string[] {
  const lines: string[] = [];
  for (const part of parts) {
    const joined = `${lines.at(-1)}${glue}${part}`;
    if (lines.length > 0 && joined.length <= letters) lines[lines.length - 1] = joined;
    else lines.push(part);
  }
  return lines;
}

function below({ y, height }: Stone, line: number): number {
  return y + height / 2 + 18 + line * LINE_HEIGHT;
}

function settingLines({ rune, kind }: Stone, wisps: number): string[] {
  const settings = kind ? settingsInUse(rune, kind, wisps) : [];
  // The wisp has a badge.
  const parts = settings
    .filter(({ domain }) => domain.type !== "wisp")
    .map((setting) => describeSetting(setting, settingValue(rune, setting)));
  return wrap(parts, " · ", LINE_LETTERS);
}

/** Where the last line of a stone's caption ends. */
export function captionBottom(stone: Stone, wisps: number): number {
  return below(stone, settingLines(stone, wisps).length) + 4;
}

export function drawStone({ pen, scale }: Pass, stone: Stone, content: Content): void {
  const { x, y, height, kind } = stone;
  const picture = stonePicture(kind?.family, pictureOf(content, kind?.icon), height, scale);
  const [wide, high] = [STONE + 2 * MARGIN, height + 2 * MARGIN];
  pen.drawImage(picture, x - wide / 2, y - high / 2, wide, high);
}

function drawPorts(pen: Pen, stones: readonly Stone[]): void {
  pen.lineWidth = 2;
  for (const stone of stones) {
    const rim = stone.kind ? FAMILY_INK[stone.kind.family].rim : INK.faint;
    pen.strokeStyle = rim;
    for (const port of [...stone.input, ...stone.output]) {
      pen.beginPath();
      disc(pen, port.x, port.y, 5);
      pen.fillStyle = port.side === "input" ? INK.night : rim;
      pen.fill();
      pen.stroke();
    }
  }
}

/** Setting a font is slow, so all the text in one font is written together. */
function drawLabels(pen: Pen, stones: readonly Stone[], wisps: number): void {
  Object.assign(pen, { font: `600 12.5px ${FONT}`, textAlign: "center", fillStyle: INK.text });
  for (const stone of stones) {
    pen.fillText(stone.kind?.name ?? stone.rune.kind, stone.x, below(stone, 0));
  }
  Object.assign(pen, { font: `11px ${FONT}`, fillStyle: INK.faint });
  for (const stone of stones) {
    for (const [index, line] of settingLines(stone, wisps).entries()) {
      pen.fillText(line, stone.x, below(stone, index + 1));
    }
  }
  // Threads run behind the names of ports.
  Object.assign(pen, { lineWidth: 3, lineJoin: "round", strokeStyle: INK.night });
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

function drawFlaw({ pen, zoom }: Pass, stone: Stone, flaw: Flaw): void {
  const [x, y] = [stone.x + STONE / 2 - 6, stone.y - stone.height / 2 + 4];
  pen.beginPath();
  disc(pen, x, y, 10);
  pen.fillStyle = INK.danger;
  pen.fill();
  if (zoom < DETAIL_ZOOM) return;
  Object.assign(pen, { font: `700 14px ${FONT}`, textAlign: "center", fillStyle: INK.night });
  pen.fillText("!", x, y + 5);

  const lines = wrap(flaw.reason.split(/\s+/), " ", LINE_LETTERS + 4);
  if (lines.length > MAX_REASON_LINES) lines.splice(MAX_REASON_LINES - 1, Infinity, "…");
  Object.assign(pen, { font: `11px ${FONT}`, fillStyle: INK.danger });
  for (const [index, line] of lines.reverse().entries()) {
    pen.fillText(line, stone.x, y - 18 - index * LINE_HEIGHT);
  }
}

export function stoneLayer(weave: Weave): Layer {
  return {
    inputs: () => [
      weave.layout.value,
      weave.flaws.value,
      weave.wisps.value,
      weave.content.value?.assets.arrivals.value,
    ],
    draw(pass) {
      const { pen, zoom } = pass;
      const [content, flaws] = [weave.content.value, weave.flaws.value];
      if (!content || !flaws) return;
      const reach = grow(pass.visible, LABEL_ROOM);
      const all = [...weave.layout.value.stones.values()];
      const stones = all.filter((stone) => overlaps(reach, boundsOf(stone)));

      for (const stone of stones) {
        pen.globalAlpha = flaws.has(stone.id) ? 0.5 : 1;
        drawStone(pass, stone, content);
      }
      pen.globalAlpha = 1;
      if (zoom >= DETAIL_ZOOM) {
        drawPorts(pen, stones);
        drawLabels(pen, stones, weave.wisps.value);
      }
      for (const stone of stones) {
        const wisp = wispOf(stone.rune, stone.kind);
        if (wisp && (wisp > 1 || weave.wisps.value > 1)) {
          wispBadge(
            pen,
            wisp,
            stone.x - STONE / 2 + 6,
            stone.y - stone.height / 2 + 4,
            zoom < DETAIL_ZOOM ? 16 : 11,
          );
        }
        const flaw = flaws.get(stone.id);
        if (flaw) drawFlaw(pass, stone, flaw);
      }
    },
  };
}
