import type { Camera } from "./camera";
import { newPen, pixelRatio } from "./screen";
import type { Layer } from "./surface";

/** How far a sliding picture reaches past each edge of the view, in CSS pixels. */
const OVERSCAN = 160;
/** With this share of that used up it is drawn anew if there is time, so that layers take turns. */
const RENEW_AT = 0.7;

/** A view, in whole device pixels, so that a picture that is moved stays sharp. */
interface Framing {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
  readonly scale: number;
}

/** One layer's canvas. */
export class Sheet {
  readonly pen = newPen(1, 1);
  /** Since when a redraw that can wait has been waiting. */
  wantedSince = Infinity;
  private isSpoilt = true;
  private hasTicked = false;
  private drawn: Framing | undefined;
  private drawnAt = -Infinity;
  private transform = "";
  private timers = { again: 0, pace: 0 };

  constructor(
    readonly layer: Layer,
    private readonly camera: Camera,
    private readonly wake: (sheet: Sheet) => void,
  ) {
    this.pen.canvas.hidden = true;
    if (layer.mount === "slides") this.pen.canvas.style.willChange = "transform";
  }

  /** The picture is wrong, and must be drawn in the next frame. */
  spoil(): void {
    this.isSpoilt = true;
    this.wake(this);
  }

  tick(): void {
    this.hasTicked = true;
    this.wake(this);
  }

  /** Does what can't wait. Says whether it would like to be drawn as well. */
  update(now: number): boolean {
    const { layer, drawn } = this;
    if (layer.isEmpty?.(this.camera.zoom)) {
      if (drawn) this.hide();
      return false;
    }
    const [view, margin] = [this.framing(), this.margin];
    const [x, y] = drawn ? [drawn.left - view.left, drawn.top - view.top] : [0, 0];
    const slid = Math.max(Math.abs(x), Math.abs(y));
    const fits =
      drawn?.scale === view.scale && drawn.width === view.width && drawn.height === view.height;
    if (this.isSpoilt || !fits || slid > margin) {
      this.draw(now);
      return false;
    }
    this.slide(x, y);
    const rest = this.drawnAt + (layer.pace?.(this.camera.zoom) ?? 0) - now;
    if (this.hasTicked && rest > 0) {
      this.timers.pace ||= setTimeout(() => {
        this.timers.pace = 0;
        this.wake(this);
      }, rest);
    }
    const isWanted = (this.hasTicked && rest <= 0) || slid > margin * RENEW_AT;
    this.wantedSince = isWanted ? Math.min(this.wantedSince, now) : Infinity;
    return isWanted;
  }

  draw(now: number): void {
    const [{ pen, margin }, view, ratio] = [this, this.framing(), pixelRatio.value];
    const [{ canvas }, { scale }] = [pen, view];
    const [left, top] = [view.left - margin, view.top - margin];
    const [width, height] = [view.width + 2 * margin, view.height + 2 * margin];
    if (canvas.width !== width || canvas.height !== height || scale !== this.drawn?.scale) {
      if (canvas.width !== width || canvas.height !== height)
        Object.assign(canvas, { width, height });
      Object.assign(canvas.style, { width: `${width / ratio}px`, height: `${height / ratio}px` });
      canvas.hidden = false;
    }
    this.stopTimers();
    [this.isSpoilt, this.hasTicked, this.wantedSince] = [false, false, Infinity];
    [this.drawn, this.drawnAt] = [view, now];
    this.slide(0, 0);

    pen.clearRect(0, 0, width, height);
    pen.save();
    pen.setTransform(scale, 0, 0, scale, -left, -top);
    const [right, bottom] = [(left + width) / scale, (top + height) / scale];
    const visible = { left: left / scale, top: top / scale, right, bottom };
    let wait = Infinity;
    const again = (after = 0): void => {
      wait = Math.min(wait, after);
    };
    const zoom = this.layer.mount === "fixed" ? 1 : this.camera.zoom;
    this.layer.draw({ pen, visible, zoom, scale, now, again });
    pen.restore();
    if (wait === 0) this.spoil();
    else if (wait < Infinity) this.timers.again = setTimeout(() => this.spoil(), wait);
  }

  remove(): void {
    this.stopTimers();
    this.pen.canvas.remove();
  }

  private get margin(): number {
    return this.layer.mount === "slides" ? Math.round(OVERSCAN * pixelRatio.value) : 0;
  }

  /** It gives its pixels back too. */
  private hide(): void {
    this.stopTimers();
    this.drawn = undefined;
    Object.assign(this.pen.canvas, { hidden: true, width: 1, height: 1 });
  }

  private slide(x: number, y: number): void {
    const [{ margin }, ratio] = [this, pixelRatio.value];
    if (margin === 0) return;
    const transform = `translate(${(x - margin) / ratio}px, ${(y - margin) / ratio}px)`;
    if (transform !== this.transform) this.pen.canvas.style.transform = transform;
    this.transform = transform;
  }

  private stopTimers(): void {
    for (const timer of Object.values(this.timers)) if (timer) clearTimeout(timer);
    this.timers = { again: 0, pace: 0 };
  }

  private framing(): Framing {
    const [{ camera, layer }, ratio] = [this, pixelRatio.value];
    const size = camera.size.value;
    const [width, height] = [Math.round(size.x * ratio), Math.round(size.y * ratio)];
    if (layer.mount === "fixed") return { left: 0, top: 0, width, height, scale: ratio };
    const [{ left, top }, scale] = [camera.visible, camera.zoom * ratio];
    const { x = 0, y = 0 } = layer.offset?.() ?? {};
    const corner = { left: Math.round((left - x) * scale), top: Math.round((top - y) * scale) };
    return { ...corner, width, height, scale };
  }
}
