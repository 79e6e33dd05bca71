import { signal } from "@preact/signals-core";
import { disc, glow, INK } from "../canvas/ink";
import { pictureNow } from "../canvas/media";
import type { Room } from "../canvas/room";
import { type Layer, type Pass, prefersStillness } from "../canvas/surface";
import { centreOf, HEX_HEIGHT, HEX_WIDTH } from "../model/hex";
import type { Vec } from "../model/vec";
import type { Event, Outcome } from "../protocol/generated";

type Visible = Extract<Event, { type: "fate" | "flash" }>;

const LIFETIME = { fate: 1300, flash: 600 };
const MAX_EFFECTS = 64;
const SPARKS = 18;

/** `age` runs from 0 to 1. A win throws sparks out; a loss lets embers sink. */
function drawFate({ pen }: Pass, { x, y }: Vec, outcome: Outcome, age: number): void {
  const won = outcome === "won";
  const colour = won ? INK.lit : INK.danger;
  const spread = 1 - (1 - age) ** 3;
  glow(pen, x, y, HEX_WIDTH * (won ? 2.6 : 1.6), colour);
  if (prefersStillness()) return;
  pen.beginPath();
  disc(pen, x, y, HEX_WIDTH * spread * (won ? 1.9 : 0.9));
  Object.assign(pen, { strokeStyle: colour, lineWidth: 6 * (1 - age) });
  pen.stroke();
  pen.beginPath();
  for (let spark = 0; spark < SPARKS; spark++) {
    const angle = spark * 2.4;
    const reach = HEX_WIDTH * spread * (won ? 1 : 0.4) * (0.8 + (spark % 5) * 0.35);
    const drift = (won ? -40 : 70) * age * age;
    disc(pen, x + Math.cos(angle) * reach, y + Math.sin(angle) * reach + drift, 3 + (spark % 4));
  }
  pen.fillStyle = won ? INK.litCore : colour;
  pen.fill();
}

/** What the run shows once. */
export class EffectLayer implements Layer {
  private readonly added = signal(0);
  private effects: { event: Visible; start: number }[] = [];

  constructor(private readonly room: Room) {}

  show(event: Event): void {
    if (event.type !== "fate" && event.type !== "flash") return;
    this.effects = [...this.effects, { event, start: performance.now() }].slice(-MAX_EFFECTS);
    this.added.value++;
  }

  inputs(): unknown[] {
    return [this.added.value];
  }

  draw(pass: Pass): void {
    const { pen, now, scale } = pass;
    const content = this.room.stage.scene.value?.content;
    this.effects = this.effects.filter(({ event, start }) => now < start + LIFETIME[event.type]);
    for (const { event, start } of this.effects) {
      const age = Math.max(0, now - start) / LIFETIME[event.type];
      const at = centreOf(event.at);
      pen.globalAlpha = 1 - age * age;
      pass.again();
      if (event.type === "fate") {
        drawFate(pass, at, event.outcome, age);
        continue;
      }
      const picture = content && pictureNow(pass, content, event.sprite, start);
      const raster = picture?.raster(HEX_HEIGHT * scale);
      const size = HEX_HEIGHT * (prefersStillness() ? 1 : 0.8 + 0.6 * age);
      if (raster) pen.drawImage(raster, at.x - size / 2, at.y - size / 2, size, size);
    }
  }
}
