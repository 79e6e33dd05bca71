import { signal } from "@preact/signals";
import { messageOf } from "../model/wording";

export interface Toast {
  readonly text: string;
  /** A lasting one stays until it is put away. */
  readonly tone: "news" | "trouble" | "lasting";
}

const MAX_TOASTS = 3;
const LIFETIME = { news: 4_000, trouble: 7_000 };

export const toasts = signal<readonly Toast[]>([]);

export function toast(text: string, tone: Toast["tone"] = "news"): void {
  if (toasts.peek().some((shown) => shown.text === text)) return;
  const added = { text, tone };
  const peers = toasts
    .peek()
    .filter((shown) => (shown.tone === "lasting") === (tone === "lasting"));
  if (peers[0] && peers.length >= MAX_TOASTS) putAway(peers[0]);
  toasts.value = [...toasts.peek(), added];
  if (tone !== "lasting") setTimeout(() => putAway(added), LIFETIME[tone]);
}

export function putAway(gone: Toast): void {
  toasts.value = toasts.peek().filter((shown) => shown !== gone);
}

/** Tells the player why, if it throws. */
export function trying(deed: () => void): void {
  try {
    deed();
  } catch (error) {
    toast(messageOf(error), "trouble");
  }
}
