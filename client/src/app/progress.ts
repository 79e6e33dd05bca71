import { effect, type ReadonlySignal, signal } from "@preact/signals";
import { Progress } from "../model/progress";
import type { Asker, Feat, Feats } from "../protocol/generated";
import { api, isAt, isFramed } from "./address";
import { playerKey } from "./memory";
import { isHidden } from "./session";

const RETRY_MS = 5_000;

const known = signal(new Progress());
const askings = signal(0);

/** This player's. It is fetched whenever the page is shown, since another tab may have won more. */
export const progress: ReadonlySignal<Progress> = known;

/** Takes in a feat that the server has just stored. */
export function noteFeat(feat: Feat): void {
  known.value = known.peek().with([feat]);
}

/** For when the key has come to own more. */
export function refreshProgress(): void {
  askings.value++;
}

// The Back button may bring a page out of the browser's cache, as it was before a win.
addEventListener("pageshow", ({ persisted }) => persisted && refreshProgress());

effect(() => {
  const asker: Asker = { key: playerKey.value };
  askings.value;
  if (isFramed || isAt("watch") || (isHidden.value && known.peek().isKnown)) return undefined;
  let [timer, isOver] = [0, false];
  const refresh = async (): Promise<void> => {
    try {
      const { feats } = await api<Feats>("progress", asker);
      // Merged, since a feat may have overtaken this answer.
      if (!isOver) known.value = known.peek().with(feats, true);
    } catch {
      if (!isOver) timer = setTimeout(refresh, RETRY_MS);
    }
  };
  void refresh();
  return () => {
    isOver = true;
    clearTimeout(timer);
  };
});
