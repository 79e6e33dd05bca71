import { type Box, clamp, contains, distance, grow, type Vec } from "../model/vec";
import type { PeerId, Person, Point } from "../protocol/generated";
import { BEACON_MS, type Beacon } from "../sync/presence";
import { FONT, INK } from "./ink";
import { prefersStillness } from "./screen";
import type { Pass, Pen } from "./surface";

/** The time in which a cursor makes up about two thirds of the way to where it was last heard of. */
const LAG_MS = 45;
const RIPPLE_MS = 1_100;
const FADE_MS = 400;
// In CSS pixels.
const TAG = { height: 20, padding: 7, widest: 150 };
const EDGE = 22;
const CURSOR = new Path2D("M0 0L0 16.5L4.6 12.4L11.8 11.8Z");
const ARROW = new Path2D("M14 0L-9 -12L-4 0L-9 12Z");

/** As their avatar has it. */
export function personInk({ hue }: Person, alpha = 1): string {
  return `oklch(0.8 0.12 ${hue} / ${alpha})`;
}

export function vecOf([x, y]: Point): Vec {
  return { x, y };
}

/** Draws in CSS pixels from `at`, so that what it draws has one size at any zoom. */
function upright({ pen, zoom }: Pass, at: Vec, draw: () => void): void {
  pen.save();
  pen.translate(at.x, at.y);
  pen.scale(1 / zoom, 1 / zoom);
  draw();
  pen.restore();
}

function fillShape(pen: Pen, shape: Path2D, person: Person): void {
  Object.assign(pen, { fillStyle: personInk(person), strokeStyle: INK.night });
  Object.assign(pen, { lineWidth: 3, lineJoin: "round" });
  pen.stroke(shape);
  pen.fill(shape);
}

/** `anchor` is the share of the tag's width that lies left of `x`. */
function tag(pen: Pen, person: Person, x: number, top: number, anchor: number): void {
  Object.assign(pen, { font: `600 12px ${FONT}`, textAlign: "left", textBaseline: "middle" });
  const inner = Math.min(pen.measureText(person.name).width, TAG.widest);
  const left = x - anchor * (inner + 2 * TAG.padding);
  pen.save();
  pen.beginPath();
  pen.roundRect(left, top, inner + 2 * TAG.padding, TAG.height, 7);
  pen.fillStyle = personInk(person);
  pen.fill();
  pen.clip();
  pen.fillStyle = INK.night;
  pen.fillText(person.name, left + TAG.padding, top + TAG.height / 2 + 0.5, inner);
  pen.restore();
}

export function drawNameAbove(pass: Pass, person: Person, at: Vec): void {
  upright(pass, at, () => tag(pass.pen, person, 0, -TAG.height - 6, 0.5));
}

/** Friends' cursors on one view. Each glides, since news of it comes only now and then. */
export class Cursors {
  private shown = new Map<PeerId, Vec>();
  private drawnAt = 0;

  draw(pass: Pass, cursors: readonly (readonly [Person, Vec])[]): void {
    const { pen, zoom, now, visible } = pass;
    const left = prefersStillness() ? 0 : Math.exp(-clamp(now - this.drawnAt, 0, 34) / LAG_MS);
    const shown = new Map<PeerId, Vec>();
    for (const [person, goal] of cursors) {
      const from = this.shown.get(person.id) ?? goal;
      const isThere = distance(from, goal) * zoom * left < 0.5;
      const at = isThere
        ? goal
        : { x: goal.x + (from.x - goal.x) * left, y: goal.y + (from.y - goal.y) * left };
      shown.set(person.id, at);
      if (!isThere) pass.again();
      const isCramped = (visible.right - at.x) * zoom < 110;
      upright(pass, at, () => {
        fillShape(pen, CURSOR, person);
        tag(pen, person, isCramped ? 2 : 10, 18, isCramped ? 1 : 0);
      });
    }
    [this.shown, this.drawnAt] = [shown, now];
  }
}

function drawEdgeArrow(pass: Pass, person: Person, at: Vec, frame: Box): void {
  const { pen } = pass;
  const middle = { x: (frame.left + frame.right) / 2, y: (frame.top + frame.bottom) / 2 };
  const [dx, dy] = [at.x - middle.x, at.y - middle.y];
  const share = Math.min(
    (frame.right - middle.x) / Math.abs(dx),
    (frame.bottom - middle.y) / Math.abs(dy),
  );
  const angle = Math.atan2(dy, dx);
  upright(pass, { x: middle.x + dx * share, y: middle.y + dy * share }, () => {
    const [across, down] = [Math.cos(angle), Math.sin(angle)];
    const anchor = clamp(0.5 + (dx * share) / (frame.right - frame.left), 0, 1);
    tag(pen, person, -16 * across, -TAG.height / 2 - 26 * down, anchor);
    pen.rotate(angle);
    fillShape(pen, ARROW, person);
  });
}

const firstDrawn = new WeakMap<Beacon, number>();

/** Rings round `at`, which is `radius` wide in the view's units, or an arrow towards it at the edge. */
export function drawBeacon(pass: Pass, beacon: Beacon, at: Vec, radius: number): void {
  const { pen, zoom, now, visible } = pass;
  const { person } = beacon;
  const age = now - (firstDrawn.get(beacon) ?? now);
  firstDrawn.set(beacon, now - age);
  pen.save();
  if (!prefersStillness()) {
    pen.globalAlpha = clamp((BEACON_MS - age) / FADE_MS, 0, 1);
    pass.again();
  }
  if (contains(visible, at)) {
    const reach = Math.max(radius * zoom, 14);
    const ripples = prefersStillness() ? [] : [0, 0.5].map((lag) => (age / RIPPLE_MS + lag) % 1);
    upright(pass, at, () => {
      for (const spread of [0, ...ripples]) {
        pen.beginPath();
        pen.arc(0, 0, reach + spread * 34, 0, 2 * Math.PI);
        Object.assign(pen, { lineWidth: 3, strokeStyle: personInk(person, 1 - spread) });
        pen.stroke();
      }
      const fitsAbove = (at.y - visible.top) * zoom > reach + TAG.height + 8;
      tag(pen, person, 0, fitsAbove ? -reach - TAG.height - 6 : reach + 6, 0.5);
    });
  } else drawEdgeArrow(pass, person, at, grow(visible, -EDGE / zoom));
  pen.restore();
}
