import type { ClientMessage } from "../protocol/generated";
import type { Pending } from "./replica";

/** How much may be on its way at once. A larger edit goes alone. */
export const WINDOW = { edits: 64, bytes: 1 << 20 };

/** After how many closes with a code an edit is given up. A room may also fail by itself. */
const STRIKES = new Map([
  [1007, 2],
  [1009, 2],
  [1011, 4],
  [4029, 4],
]);

/** Sends pending edits in order, a window at a time, and finds one that makes the server close. */
export class Courier {
  private readonly flying = new Set<Pending>();
  /** A suspect goes only to a room that has answered a ping, so that it is not blamed for less. */
  private room: "away" | "untried" | "pinged" | "sound" = "away";

  constructor(private readonly send: (message: ClientMessage) => void) {}

  connected(): void {
    if (this.room === "away") this.room = "untried";
  }

  /** A snapshot may stand in for a pong that was missed. */
  heardAgain(): void {
    if (this.room === "pinged") this.room = "sound";
  }

  answered(pending: Pending): void {
    this.flying.delete(pending);
  }

  flush(queue: readonly Pending[]): void {
    if (this.room === "away") return;
    let bytes = 0;
    let isSuspect = false;
    for (const pending of queue) {
      bytes += pending.bytes;
      isSuspect ||= pending.strikes > 0;
      if (this.flying.has(pending)) continue;
      const isFull = isSuspect || bytes > WINDOW.bytes || this.flying.size >= WINDOW.edits;
      if (isFull && this.flying.size > 0) return;
      if (isSuspect && this.room !== "sound") {
        if (this.room === "untried") this.send({ type: "ping" });
        this.room = "pinged";
        return;
      }
      this.flying.add(pending);
      pending.wasSent = true;
      this.send({ type: "edit", ...pending.edit });
    }
  }

  /** Gives the edits that may have caused the close, and the one to give up, if it is known. */
  disconnected(code?: number): { suspects: Pending[]; culprit?: Pending } {
    const most = STRIKES.get(code ?? 0);
    const suspects = most ? [...this.flying] : [];
    this.flying.clear();
    this.room = "away";
    const isAlone = suspects.length === 1;
    for (const suspect of suspects) if (isAlone || suspect.strikes === 0) suspect.strikes++;
    return { suspects, culprit: suspects.find(({ strikes }) => isAlone && strikes >= (most ?? 0)) };
  }
}
