import type { Player } from "./player";

/** Runs in the page before its own script. Every redraw of a layer begins by clearing it. */
function keepWatch() {
  window.noticed = { redrawn: new Set(), notes: 0 };
  const { clearRect } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.clearRect = function (...box) {
    if (this.canvas.isConnected) window.noticed.redrawn.add(this.canvas);
    clearRect.apply(this, box);
  };
  const { start } = AudioScheduledSourceNode.prototype;
  AudioScheduledSourceNode.prototype.start = function (when) {
    window.noticed.notes++;
    start.call(this, when);
  };
}

/** Sees what a player's page draws, hears what it plays, and holds its clock. */
export class Onlooker {
  private constructor(private readonly player: Player) {}

  /** Before the page is opened. */
  static async of(player: Player) {
    await player.page.clock.install();
    await player.page.addInitScript(keepWatch);
    return new Onlooker(player);
  }

  /** From now on, timers and frames come only by `wait`. */
  async stopClock() {
    const { page } = this.player;
    await page.clock.setFixedTime(0);
    await page.clock.pauseAt(1);
  }

  wait = (milliseconds: number) => this.player.page.clock.runFor(milliseconds);
  notes = () => this.player.page.evaluate(() => window.noticed.notes);

  /** How many layers were redrawn since it was last asked. With `over`, those that paint that point. */
  redrawn(over?: { x: number; y: number }) {
    return this.player.page.evaluate((point) => {
      const layers = [...window.noticed.redrawn];
      window.noticed.redrawn.clear();
      return layers.filter((layer) => {
        if (!point) return true;
        const { left, top } = layer.getBoundingClientRect();
        const [x, y] = [point.x - left, point.y - top].map((css) => css * devicePixelRatio);
        return layer.getContext("2d").getImageData(x, y, 1, 1).data[3] > 0;
      }).length;
    }, over);
  }

  /** A box of a view in shades of grey, row by row, as one who can't tell colours sees it. */
  greys(view: "Loom" | "Map", box: { x: number; y: number; width: number; height: number }) {
    const surface = this.player.page.getByRole("application", { name: view });
    return surface.evaluate((host, { x, y, width, height }) => {
      const pen = new OffscreenCanvas(width, height).getContext("2d");
      for (const layer of host.querySelectorAll("canvas:not([hidden])")) {
        const at = layer.getBoundingClientRect();
        pen.drawImage(layer, at.left - x, at.top - y, at.width, at.height);
      }
      const { data } = pen.getImageData(0, 0, width, height);
      return Array.from({ length: width * height }, (_, pixel) => {
        const [red, green, blue] = data.subarray(4 * pixel);
        return Math.round(0.3 * red + 0.6 * green + 0.1 * blue);
      });
    }, box);
  }
}
