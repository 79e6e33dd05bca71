import type { Content } from "../canvas/media";
import { prefetch } from "../content/bundle";
import { httpDownload } from "../content/download";
import { Network } from "../content/network";
import { Objects } from "../content/objects";
import { Pack } from "../content/pack";
import { Shelf } from "../content/shelf";
import type { LevelId } from "../protocol/generated";
import { home } from "./address";

/** In milliseconds of silence. A mirror gets little, since there is somewhere else to go. */
const PATIENCE = { server: 20_000, mirror: 3_000 };
const LONGEST_WAIT_FOR_IDLE = 2_000;

/** What the server wrote into the page. */
function told(name: string): string | undefined {
  return document.querySelector<HTMLMetaElement>(`meta[name="runeloom-${name}"]`)?.content;
}

const [mirrorUrl, offer] = [told("content-url"), told("pack")];
const server = httpDownload(new URL("content/", home), PATIENCE.server);
const mirror = mirrorUrl ? httpDownload(new URL(mirrorUrl), PATIENCE.mirror) : undefined;

export const objects = new Objects({
  network: new Network(server, mirror),
  shelf: new Shelf(),
  pack: offer ? new Pack(offer, server) : undefined,
});

function idle(): Promise<unknown> {
  return new Promise((resolve) => {
    // Safari doesn't tell when it is idle.
    if (typeof requestIdleCallback === "undefined") setTimeout(resolve, 200);
    else requestIdleCallback(resolve, { timeout: LONGEST_WAIT_FOR_IDLE });
  });
}

/** It stops when `content` leaves the stage. */
export function prefetchWhenIdle({ tree }: Content, level: LevelId): void {
  // Whatever fails here is fetched when it is needed.
  prefetch(tree, level, idle).catch(() => {});
}
