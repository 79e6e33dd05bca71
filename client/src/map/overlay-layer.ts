import { disc, FONT, INK } from "../canvas/ink";
import { type Content, pictureOf } from "../canvas/media";
import type { Layer, Pass } from "../canvas/surface";
import { isDormantDrop, isDormantPaint } from "../model/dormancy";
import type { Draft } from "../model/draft";
import { centreOf, FACINGS, HEX_HEIGHT, HEX_WIDTH } from "../model/hex";
import { contains, grow } from "../model/vec";
import type { Cell, Setting, Tile } from "../protocol/generated";
import { drawCreature, drawWisp } from "./actor-layer";
import type { MapEditor } from "./editor";
import { frozen } from "./tempo";
import { traceHex } from "./terrain-layer";

export function outline(
  { pen, zoom }: Pass,
  cells: readonly Cell[],
  ink: string,
  width: number,
): void {
  pen.beginPath();
  for (const cell of cells) traceHex(pen, centreOf(cell), 0.95);
  Object.assign(pen, { strokeStyle: ink, lineWidth: width / zoom, lineJoin: "round" });
  pen.stroke();
}

function drawDormant(pass: Pass, { kinds }: Content, { paint, actors }: Draft): void {
  const { pen } = pass;
  const reach = grow(pass.visible, HEX_WIDTH);
  const mark = (cell: Cell, isPaint: boolean): void => {
    const at = centreOf(cell);
    if (!contains(reach, at)) return;
    pen.beginPath();
    if (isPaint) traceHex(pen, at, 0.86);
    else disc(pen, at.x, at.y, HEX_WIDTH / 3);
    pen.fillStyle = `${INK.night}90`;
    pen.fill();
    pen.stroke();
    pen.fillStyle = INK.danger;
    pen.fillText("?", at.x, at.y + 16);
  };
  pen.save();
  pen.setLineDash([12, 9]);
  Object.assign(pen, { strokeStyle: INK.danger, lineWidth: 4 });
  Object.assign(pen, { font: `700 46px ${FONT}`, textAlign: "center" });
  for (const [cell, tile] of paint.values()) if (isDormantPaint(tile, kinds)) mark(cell, true);
  for (const drop of actors.values()) if (drop && isDormantDrop(drop, kinds)) mark(drop.at, false);
  pen.restore();
}

/** Shows the cells that a tile's settings name, such as a portal's partner. */
export function drawLinks(
  pass: Pass,
  from: Cell | undefined,
  tile: Tile,
  declared: Setting[] = [],
): void {
  const { pen, zoom } = pass;
  for (const { id, domain } of declared) {
    const to = tile.settings[id];
    if (domain.type !== "cell" || !Array.isArray(to)) continue;
    outline(pass, [to], INK.lit, 2);
    const [start, end] = [centreOf(from ?? to), centreOf(to)];
    pen.beginPath();
    pen.moveTo(start.x, start.y);
    pen.lineTo(end.x, end.y);
    pen.setLineDash([6 / zoom, 6 / zoom]);
    pen.stroke();
    pen.setLineDash([]);
  }
}

function drawBrush(pass: Pass, editor: MapEditor, content: Content): void {
  const { pen, scale } = pass;
  const { hover, stroke, brushes, facing } = editor;
  const mode = editor.picking.value ? "look" : editor.mode.value;
  const cells = hover.value ? [hover.value] : stroke.value;
  const brush = mode === "drop" ? brushes.drop.value : brushes.paint.value;
  const kind = brush && content.kinds.tiles.get(brush.kind);
  if (kind && (mode === "paint" || mode === "fill" || mode === "drop")) {
    const raster = pictureOf(content, kind.sprite)?.raster(HEX_WIDTH * scale);
    for (const { x, y } of cells.map(centreOf)) {
      if (raster)
        pen.drawImage(raster, x - HEX_WIDTH / 2, y - HEX_HEIGHT / 2, HEX_WIDTH, HEX_HEIGHT);
    }
    drawLinks(pass, hover.value, brush, kind.settings);
  } else if (mode === "drop" && hover.value) {
    const { kind } = brushes.drop.value;
    const at = { ...centreOf(hover.value), turn: FACINGS.indexOf(facing.value) };
    pen.globalAlpha = 0.7;
    if (kind === "wisp") drawWisp(frozen(pass), content, at);
    else drawCreature(frozen(pass), content, kind, at);
    pen.globalAlpha = 1;
  } else if (mode === "wipe") {
    const painted = Array.from(editor.room.draft.value.paint.values(), ([at]) => at);
    outline(pass, painted, `${INK.lit}a0`, 1.5);
  }
  outline(pass, cells, mode === "wipe" ? INK.danger : `${INK.chosen}b0`, 1.5);
}

/** What lies dormant, the brush, and the cell that is inspected. */
export function overlayLayer(editor: MapEditor): Layer {
  const { room, content, brushes } = editor;
  return {
    inputs: () =>
      [
        ...[content, room.draft, room.inspection, brushes.paint, brushes.drop],
        ...[editor.hover, editor.stroke, editor.mode, editor.picking, editor.facing],
      ].map(({ value }) => value),
    draw(pass) {
      if (content.value?.level !== room.level.value) return;
      drawDormant(pass, content.value, room.draft.value);
      const { cell, actor } = room.inspection.value ?? {};
      if (cell && !actor) {
        outline(pass, [cell.at], INK.chosen, 3);
        drawLinks(
          pass,
          cell.at,
          cell.tile,
          content.value.kinds.tiles.get(cell.tile.kind)?.settings,
        );
      }
      drawBrush(pass, editor, content.value);
    },
  };
}
