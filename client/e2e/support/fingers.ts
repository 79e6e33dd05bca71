import { type CDPSession, expect, type Locator, type Page } from "@playwright/test";

const MOVES = 5;

/** Touches that go through Chromium's own input, so that it may take them for a scroll. */
export class Fingers {
  private constructor(private readonly session: CDPSession) {}

  static async on(page: Page) {
    return new Fingers(await page.context().newCDPSession(page));
  }

  drag(from, to) {
    return this.stroke((share) => [
      { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share },
    ]);
  }

  /** Two fingers go from one distance apart to another. */
  pinch({ x, y }, from: number, to: number) {
    return this.stroke((share) =>
      [-0.5, 0.5].map((side) => ({ x: x + side * (from + (to - from) * share), y })),
    );
  }

  async hold(at, until: Locator) {
    await this.send("touchStart", [at]);
    await expect(until).toBeVisible();
    await this.send("touchEnd", []);
  }

  private async stroke(pointsAt: (share: number) => object[]) {
    // Sent as one, so that a slow machine can't make a hold of it.
    const moves = Array.from({ length: MOVES }, (_, index) => pointsAt((index + 1) / MOVES));
    await Promise.all([
      this.send("touchStart", pointsAt(0)),
      ...moves.map((points) => this.send("touchMove", points)),
    ]);
    await this.send("touchEnd", []);
  }

  private send(type, touchPoints) {
    return this.session.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
}
