import { disc, FONT, INK, wispInk } from "./ink";
import { stepUp } from "./picture";
import { newPen } from "./screen";
import type { Pass } from "./surface";

const MAX_BADGES = 128;
const badges = new Map<string, HTMLCanvasElement>();

function badgeOf(wisp: number, radius: number): HTMLCanvasElement {
  const key = `${wisp} ${radius}`;
  const ready = badges.get(key);
  if (ready) return ready;
  const pen = newPen(2 * radius, 2 * radius);
  disc(pen, radius, radius, radius);
  pen.fillStyle = wispInk(wisp);
  pen.fill();
  const font = `700 ${radius * 1.3}px ${FONT}`;
  Object.assign(pen, { font, textAlign: "center", fillStyle: INK.night });
  pen.fillText(String(wisp), radius, radius * 1.46);
  if (badges.size >= MAX_BADGES) badges.clear();
  badges.set(key, pen.canvas);
  return pen.canvas;
}

/**
 * A wisp's number on a disc of its colour. It is a kept picture, since setting the font of a canvas
 * on the page makes the browser work out the page's styles there and then.
 */
export function wispBadge(
  { pen, scale }: Pass,
  wisp: number,
  x: number,
  y: number,
  radius: number,
): void {
  const badge = badgeOf(wisp, Math.ceil(stepUp(radius * scale)));
  pen.drawImage(badge, x - radius, y - radius, 2 * radius, 2 * radius);
}
