import { messageOf } from "../model/wording";
import type { Hash } from "../protocol/generated";
import { BadAnswer, type Bytes, checked, type Download } from "./download";

export interface NetworkLimits {
  /** The pause before each further attempt, in milliseconds. */
  readonly retries: readonly number[];
  readonly parallel: number;
  /** For how many milliseconds a mirror that is down is left alone. */
  readonly mirrorRest: number;
}

const LIMITS: NetworkLimits = { retries: [100, 400, 1500], parallel: 16, mirrorRest: 30_000 };

/** Checked objects from the mirror if it has them, and else from the game server. */
export class Network {
  private readonly limits: NetworkLimits;
  private readonly waiting: (() => void)[] = [];
  private running = 0;
  private mirrorRestsUntil = 0;

  constructor(
    private readonly server: Download,
    private readonly mirror?: Download,
    limits: Partial<NetworkLimits> = {},
  ) {
    this.limits = { ...LIMITS, ...limits };
  }

  /** `stopIfUnwanted` may throw, and so ends a fetch that is still waiting for its turn. */
  async fetch(hash: Hash, most: number, stopIfUnwanted: () => void): Promise<Bytes> {
    const path = `objects/${hash.slice(0, 2)}/${hash.slice(2)}`;
    for (let attempt = 0; ; attempt++) {
      const pause = this.limits.retries[attempt];
      const from = async (source: Download): Promise<Bytes> =>
        checked(await source(path, attempt > 0, most), hash);
      const bytes = await this.inTurn(async () => {
        stopIfUnwanted();
        const mirrored = await this.fromMirror(from);
        try {
          return mirrored ?? (await from(this.server));
        } catch (cause) {
          if (pause !== undefined) return undefined;
          throw new Error(`can't fetch object ${hash.slice(0, 12)}: ${messageOf(cause)}`);
        }
      });
      if (bytes) return bytes;
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }

  private async fromMirror(from: (source: Download) => Promise<Bytes>): Promise<Bytes | undefined> {
    if (!this.mirror || performance.now() < this.mirrorRestsUntil) return undefined;
    return from(this.mirror).catch((error: unknown) => {
      const isDown = !(error instanceof BadAnswer);
      if (isDown) this.mirrorRestsUntil = performance.now() + this.limits.mirrorRest;
      return undefined;
    });
  }

  private async inTurn<T>(work: () => Promise<T>): Promise<T> {
    if (this.running < this.limits.parallel) this.running++;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      return await work();
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.running--;
    }
  }
}
