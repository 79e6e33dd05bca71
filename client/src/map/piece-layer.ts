import { disc, FONT, INK, wispInk } from "../canvas/ink";
import { type Content, pictureOf } from "../canvas/media";
import type { Layer, Pass } from "../canvas/surface";
import { cellKey, centreOf, FACINGS, HEX_HEIGHT, HEX_WIDTH } from "../model/hex";
import { wispNumbers } from "../model/made";
import { contains, grow, type Vec } from "../model/vec";
import type { Cell, Piece } from "../protocol/generated";
import { drawCreature, drawWisp } from "./actor-layer";
import type { MapEditor } from "./editor";
import { drawLinks, outline } from "./overlay-layer";
import { frozen } from "./tempo";

function drawBody(pass: Pass, content: Content, { kind, facing }: Piece, at: Vec): void {
  const tile = content.kinds.tiles.get(kind);
  const stance = { ...at, turn: FACINGS.indexOf(facing[0] ?? "east") };
  if (tile) {
    const raster = pictureOf(content, tile.sprite)?.raster(HEX_WIDTH * pass.scale);
    const [left, top] = [at.x - HEX_WIDTH / 2, at.y - HEX_HEIGHT / 2];
    if (raster) pass.pen.drawImage(raster, left, top, HEX_WIDTH, HEX_HEIGHT);
  } else if (kind === "wisp") drawWisp(frozen(pass), content, stance);
  else drawCreature(frozen(pass), content, kind, stance);
}

function drawFacings({ pen }: Pass, { facing }: Piece, at: Vec): void {
  pen.fillStyle = INK.lit;
  for (const one of facing) {
    pen.save();
    pen.translate(at.x, at.y);
    pen.rotate((FACINGS.indexOf(one) * Math.PI) / 3);
    pen.beginPath();
    pen.moveTo(55, 0);
    pen.lineTo(41, 10);
    pen.lineTo(41, -10);
    pen.fill();
    pen.restore();
  }
}

function drawTag({ pen }: Pass, text: string, ink: string, { x, y }: Vec): void {
  pen.beginPath();
  disc(pen, x, y, 24);
  pen.fillStyle = ink;
  pen.fill();
  Object.assign(pen, { font: `700 30px ${FONT}`, textAlign: "center", fillStyle: INK.night });
  pen.fillText(text, x, y + 10, 42);
}

/** Every start that a made level's pieces may draw, while one of its tools is in hand. */
export function pieceLayer(editor: MapEditor): Layer {
  const { maker, content, isMaking, mode } = editor;
  const isEmpty = (): boolean => !isMaking.value || mode.value === "look";
  return {
    isEmpty,
    inputs() {
      if (isEmpty()) return [];
      const signals = [content, maker.shown, maker.chosen, maker.carry, maker.hidesTheRun];
      return [content.value?.assets.arrivals.value, ...signals.map(({ value }) => value)];
    },
    draw(pass) {
      const [{ pen, zoom }, known, carry] = [pass, content.value, maker.carry.value];
      if (isEmpty() || !known) return;
      const [reach, numbers] = [grow(pass.visible, HEX_WIDTH), wispNumbers(maker.shown.value)];
      const isTile = ({ kind }: Piece): boolean => known.kinds.tiles.has(kind);
      const pieces = maker.shown.value.toSorted(([, a], [, b]) => +isTile(b) - +isTile(a));
      for (const [id, piece] of pieces) {
        const isChosen = id === maker.chosen.value?.[0];
        const carried = (at: Cell): Cell =>
          isChosen && carry && cellKey(at) === cellKey(carry.from) ? carry.to : at;
        const cells = piece.at.filter((at) => known.terrain.holds(at)).map(carried);
        const seen = cells.filter((at) => contains(reach, centreOf(at)));
        const number = numbers.get(id);
        for (const at of seen.map(centreOf)) {
          pen.globalAlpha = (maker.hidesTheRun.value ? 1 : 0.4) * (cells.length > 1 ? 0.7 : 1);
          drawBody(pass, known, piece, at);
          pen.globalAlpha = 1;
          if (!isTile(piece)) drawFacings(pass, piece, at);
        }
        pen.setLineDash(isChosen ? [] : [5 / zoom, 4 / zoom]);
        outline(
          pass,
          seen,
          isChosen || piece.variant !== null ? INK.chosen : INK.lit,
          isChosen ? 3 : 1.5,
        );
        pen.setLineDash([]);
        for (const at of seen.map(centreOf)) {
          if (number) drawTag(pass, `${number}`, wispInk(number), { x: at.x - 26, y: at.y - 38 });
          if (cells.length > 1) {
            drawTag(pass, `1/${cells.length}`, INK.lit, { x: at.x + 26, y: at.y + 38 });
          }
        }
        if (isChosen) drawLinks(pass, cells[0], piece, known.kinds.tiles.get(piece.kind)?.settings);
      }
    },
  };
}
