import { disc, glow, INK, scatter } from "../canvas/ink";
import type { Pass, Pen } from "../canvas/surface";
import { HEX_WIDTH } from "../model/hex";
import type { Vec } from "../model/vec";

// In all of these, `age` runs from 0 to 1.

const MOTE_INKS = [INK.litCore, INK.lit, "#d6ffb0"];
const FLUFF_INKS = ["#ffb02e", INK.lit];

function easeOut(age: number): number {
  return 1 - (1 - age) ** 3;
}

/** Rises quickly and falls slowly. */
function swell(age: number): number {
  return Math.min(1, age * 7) * (1 - age) ** 1.5;
}

function drawTwinkle(pen: Pen, x: number, y: number, size: number): void {
  pen.beginPath();
  pen.moveTo(x, y - size);
  pen.quadraticCurveTo(x, y, x + size, y);
  pen.quadraticCurveTo(x, y, x, y + size);
  pen.quadraticCurveTo(x, y, x - size, y);
  pen.quadraticCurveTo(x, y, x, y - size);
  pen.fill();
}

function drawRing(pen: Pen, { x, y }: Vec, reach: number, age: number, ink: string): void {
  if (age <= 0 || age >= 1) return;
  pen.beginPath();
  disc(pen, x, y, HEX_WIDTH * (0.4 + reach * easeOut(age)));
  Object.assign(pen, { globalAlpha: 1 - age, strokeStyle: ink, lineWidth: 7 * (1 - age) });
  pen.stroke();
}

/** Light breaks from the cell, and fireflies rise. `reach` is in cells. */
export function drawWin({ pen }: Pass, at: Vec, age: number, reach: number): void {
  const radius = HEX_WIDTH * reach;
  Object.assign(pen, { globalCompositeOperation: "lighter", globalAlpha: swell(age) });
  const light = pen.createRadialGradient(at.x, at.y, HEX_WIDTH * 0.3, at.x, at.y, radius * 1.3);
  light.addColorStop(0, "#ffd66600");
  light.addColorStop(0.08, "#ffd66680");
  light.addColorStop(1, "#ffd66600");
  pen.fillStyle = light;
  pen.beginPath();
  for (let ray = 0; ray < 12; ray++) {
    const angle = (ray * Math.PI) / 6 + age * 0.5;
    pen.moveTo(at.x, at.y);
    pen.arc(at.x, at.y, radius * 1.3, angle, angle + (ray % 2 ? 0.1 : 0.2));
  }
  pen.fill();
  drawRing(pen, at, reach, age * 1.8, INK.lit);
  drawRing(pen, at, reach * 0.7, age * 1.8 - 0.25, INK.litCore);

  const random = scatter(3);
  for (let mote = 0; mote < reach * 14; mote++) {
    const [angle, far] = [mote * 2.4, (0.25 + random() * 0.75) * radius * easeOut(age)];
    const x = at.x + Math.cos(angle) * far + Math.sin(age * 7 + mote) * 9;
    const y = at.y + Math.sin(angle) * far - 90 * age * age;
    pen.globalAlpha = Math.min(1, age * 12) * (1 - age ** 3);
    pen.fillStyle = MOTE_INKS[mote % MOTE_INKS.length] ?? INK.lit;
    drawTwinkle(pen, x, y, (6 + random() * 10) * (0.8 + 0.2 * Math.sin(age * 16 + mote)));
  }
}

/** A puff of fluff, which drifts down. */
export function drawLoss({ pen }: Pass, at: Vec, age: number): void {
  pen.globalAlpha = swell(age);
  glow(pen, at.x, at.y, HEX_WIDTH * 1.5, INK.danger);
  drawRing(pen, at, 0.8, age * 2.5, INK.danger);
  const random = scatter(5);
  Object.assign(pen, { globalAlpha: 1 - age * age, lineCap: "round", lineWidth: 4 });
  for (const [shade, ink] of FLUFF_INKS.entries()) {
    pen.beginPath();
    for (let tuft = shade; tuft < 16; tuft += FLUFF_INKS.length) {
      const [angle, far] = [tuft * 2.4, 30 + (25 + random() * 55) * easeOut(Math.min(1, age * 2))];
      const [sway, size] = [Math.sin(age * 8 + tuft), 5 + random() * 3];
      const x = at.x + Math.cos(angle) * far + sway * 7;
      const y = at.y + Math.sin(angle) * far + 70 * age * age;
      const start = 0.5 + sway * 0.6;
      pen.moveTo(x + Math.cos(start) * size, y + Math.sin(start) * size);
      pen.arc(x, y, size, start, start + 1.9);
    }
    pen.strokeStyle = ink;
    pen.stroke();
  }
}

/** The night closes in around the cell, and lifts again. */
export function drawDusk({ pen, visible }: Pass, { x, y }: Vec, age: number): void {
  const reach = HEX_WIDTH * (6 - 3.6 * easeOut(age));
  const dark = pen.createRadialGradient(x, y, HEX_WIDTH * 0.6, x, y, reach);
  dark.addColorStop(0, "#05061400");
  dark.addColorStop(1, "#050614d0");
  Object.assign(pen, { fillStyle: dark, globalAlpha: Math.min(1, age * 5, (1 - age) * 2.5) });
  const { left, top, right, bottom } = visible;
  pen.fillRect(left, top, right - left, bottom - top);
}
