import { disc, glow, INK } from "../canvas/ink";
import type { Pen } from "../canvas/surface";
import { HEX_HEIGHT, HEX_WIDTH } from "../model/hex";
import type { Expression, Mood } from "./mood";
import type { Stance } from "./motion";

export const ACTOR_SIZE = HEX_HEIGHT * 0.92;
const FACE_INK = "#40260f";

/** `side` is -1 for the eye on the left. Its pupil's glint moves towards `gaze`. */
function drawEye(pen: Pen, expression: Expression, side: number, gaze: number): void {
  pen.beginPath();
  if (expression === "calm") {
    pen.ellipse(0, 0, 5.4, 7.4, 0, 0, 2 * Math.PI);
    pen.fillStyle = FACE_INK;
    pen.fill();
    pen.beginPath();
    disc(pen, Math.cos(gaze) * 1.7, Math.sin(gaze) * 1.8 - 2.4, 2.3);
    pen.fillStyle = "#fff";
    pen.fill();
    return;
  }
  if (expression === "wince") {
    pen.moveTo(side * 4.5, -4.5);
    pen.lineTo(-side * 4, 0);
    pen.lineTo(side * 4.5, 4.5);
  } else if (expression === "dazed") {
    for (const slant of [-4, 4]) {
      pen.moveTo(-4, slant);
      pen.lineTo(4, -slant);
    }
  } else {
    pen.moveTo(-5.5, 2);
    pen.quadraticCurveTo(0, expression === "joy" ? -8 : 6, 5.5, 2);
  }
  pen.stroke();
}

/** The face slides over the body towards `gaze`, as on a ball that turns. */
export function drawFace(pen: Pen, expression: Expression, gaze: number): void {
  const turned = expression === "joy" || expression === "dazed" ? 0.25 : 1;
  const [across, down] = [Math.cos(gaze) * turned, Math.sin(gaze) * turned];
  const gap = 12.5 - 2 * Math.abs(across);
  pen.save();
  pen.translate(across * 13, down * 11);
  Object.assign(pen, {
    strokeStyle: FACE_INK,
    lineWidth: 2.8,
    lineCap: "round",
    lineJoin: "round",
  });
  for (const side of [-1, 1]) {
    pen.beginPath();
    pen.ellipse(side * (gap + 7), 10, 5.2, 3.4, 0, 0, 2 * Math.PI);
    pen.fillStyle = "#ff8f668c";
    pen.fill();
    pen.translate(side * gap, -1);
    drawEye(pen, expression, side, gaze);
    pen.translate(-side * gap, 1);
  }
  const isSad = expression === "wince" || expression === "dazed";
  const [half, bend] = expression === "joy" ? [5.5, 12] : [3.6, isSad ? -4 : 4.5];
  pen.beginPath();
  pen.moveTo(-half, isSad ? 13 : 9);
  pen.quadraticCurveTo(0, (isSad ? 13 : 9) + bend, half, isSad ? 13 : 9);
  if (expression === "joy") {
    pen.closePath();
    pen.fillStyle = "#c4492e";
    pen.fill();
  }
  pen.lineWidth = 2.1;
  pen.stroke();
  pen.restore();
}

/** Moves the pen to a stance, and stretches it along the way that it faces, keeping its bulk. */
export function takeStance(
  pen: Pen,
  { x, y, turn, stretch = 0 }: Stance,
  isUpright: boolean,
): void {
  const angle = (turn * Math.PI) / 3;
  pen.translate(x, y);
  pen.rotate(angle);
  if (stretch !== 0) pen.scale(1 + stretch, 1 / (1 + stretch));
  if (isUpright) pen.rotate(-angle);
}

/** The light that a wisp casts, its shadow, and the arrow that says where it would go. */
export function drawAura(pen: Pen, { x, y, turn }: Stance, mood: Mood, ink: string): void {
  pen.save();
  pen.translate(x, y);
  Object.assign(pen, { globalAlpha: mood.vigour, globalCompositeOperation: "lighter" });
  glow(pen, 0, 0, HEX_WIDTH * 1.5, ink);
  Object.assign(pen, { globalAlpha: 1, globalCompositeOperation: "source-over" });
  pen.beginPath();
  pen.ellipse(0, 40, 27 - mood.lift / 4, 8, 0, 0, 2 * Math.PI);
  pen.fillStyle = "#06181a55";
  pen.fill();
  if (mood.expression !== "joy" && mood.expression !== "dazed") {
    pen.rotate((turn * Math.PI) / 3);
    pen.beginPath();
    pen.moveTo(54, -10);
    pen.lineTo(64, 0);
    pen.lineTo(54, 10);
    Object.assign(pen, { lineCap: "round", lineJoin: "round" });
    Object.assign(pen, { lineWidth: 9, strokeStyle: `${INK.night}70` }).stroke();
    Object.assign(pen, { lineWidth: 4.5, strokeStyle: INK.litCore }).stroke();
  }
  pen.restore();
}
