import { computed, signal } from "@preact/signals-core";
import { glow, INK } from "../canvas/ink";
import { pictureNow } from "../canvas/media";
import type { Room } from "../canvas/room";
import { prefersStillness } from "../canvas/screen";
import type { Layer, Pass } from "../canvas/surface";
import { centreOf, HEX_HEIGHT, HEX_WIDTH } from "../model/hex";
import type { Event } from "../protocol/generated";
import { drawDusk, drawLoss, drawWin } from "./fate-art";
import { glideTime } from "./tempo";

interface Effect {
  readonly event: Extract<Event, { type: "fate" | "flash" }>;
  readonly start: number;
  /** Whether it may fill the view. */
  readonly isGrand: boolean;
  readonly run: object;
}

const LIFETIME = { fate: 1700, flash: 600 };
const MAX_EFFECTS = 64;
/** In a sandbox, or with runs repeated quickly, grand endings would make the view flash. */
const GRAND_GAP_MS = 3000;
/** Repeated at more steps a second than this, endings would only flicker. */
const BLURRING_SPEED = 30;

/** What the run shows once. */
export class EffectLayer implements Layer {
  private readonly added = signal(0);
  /** Stands for the run on show. What happened in one is not drawn over the next. */
  private readonly run = computed(
    (): object => this.room.stage.showing.value ?? this.room.stage.recording.value.tape,
  );
  private effects: Effect[] = [];
  private lastFate = -Infinity;

  constructor(private readonly room: Room) {}

  show(event: Event): void {
    if (event.type !== "fate" && event.type !== "flash") return;
    const now = performance.now();
    const isFate = event.type === "fate";
    const run = this.room.stage.showing.peek() ? undefined : this.room.run.peek();
    if (isFate && run?.repeating && run.playing && run.speed > BLURRING_SPEED) return;
    const isSandbox = this.room.stage.scene.peek()?.content.sheet.sandbox;
    const isGrand = isFate && !isSandbox && now - this.lastFate > GRAND_GAP_MS;
    if (isFate) this.lastFate = now;
    // The wisp gets there first.
    const start = now + (isFate && !isSandbox ? glideTime(this.room) : 0);
    // A wisp has one ending on show, however quickly they follow one another.
    const isReplaced = ({ event: old, isGrand }: Effect): boolean =>
      isFate && old.type === "fate" && old.wisp === event.wisp && !isGrand;
    const others = this.effects.filter((other) => !isReplaced(other));
    this.effects = [...others, { event, start, isGrand, run: this.run.peek() }].slice(-MAX_EFFECTS);
    this.added.value++;
  }

  inputs(): unknown[] {
    return [this.added.value, this.run.value];
  }

  isEmpty(): boolean {
    return this.effects.length === 0;
  }

  draw(pass: Pass): void {
    const { pen, now } = pass;
    this.effects = this.effects.filter(
      ({ event, start, run }) => run === this.run.peek() && now < start + LIFETIME[event.type],
    );
    // One more pass finds the layer empty, and hides it.
    if (this.isEmpty()) pass.again();
    for (const effect of this.effects) {
      const lifetime = LIFETIME[effect.event.type];
      const age = Math.max(0, now - effect.start) / lifetime;
      pass.again(prefersStillness() ? lifetime * (1 - age) : 0);
      pen.save();
      if (effect.event.type === "flash") this.drawFlash(pass, effect.event, effect.start, age);
      else if (prefersStillness()) {
        const { x, y } = centreOf(effect.event.at);
        glow(pen, x, y, HEX_WIDTH * 2, effect.event.outcome === "won" ? INK.lit : INK.danger);
      } else if (age > 0) {
        const at = centreOf(effect.event.at);
        if (effect.event.outcome === "won") drawWin(pass, at, age, effect.isGrand ? 3.4 : 1.3);
        else {
          if (effect.isGrand) drawDusk(pass, at, age);
          drawLoss(pass, at, age);
        }
      }
      pen.restore();
    }
  }

  private drawFlash(
    pass: Pass,
    { at, sprite }: Extract<Event, { type: "flash" }>,
    start: number,
    age: number,
  ): void {
    const content = this.room.stage.scene.value?.content;
    const raster =
      content && pictureNow(pass, content, sprite, start)?.raster(HEX_HEIGHT * pass.scale);
    const [{ x, y }, size] = [
      centreOf(at),
      HEX_HEIGHT * (prefersStillness() ? 1 : 0.8 + 0.6 * age),
    ];
    pass.pen.globalAlpha = prefersStillness() ? 1 : 1 - age * age;
    if (raster) pass.pen.drawImage(raster, x - size / 2, y - size / 2, size, size);
  }
}
