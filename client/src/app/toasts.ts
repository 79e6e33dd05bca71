import { signal } from "@preact/signals";
import { messageOf } from "../content/download";

export interface Toast {
  readonly text: string;
  readonly tone: "news" | "trouble";
}

const MAX_TOASTS = 3;
const LIFETIME = { news: 4_000, trouble: 7_000 };

export const toasts = signal<readonly Toast[]>([]);

export function toast(text: string, tone: Toast["tone"] = "news"): void {
  if (toasts.peek().some((shown) => shown.text === text)) return;
  const added = { text, tone };
  toasts.value = [...toasts.peek(), added].slice(-MAX_TOASTS);
  setTimeout(() => {
    toasts.value = toasts.peek().filter((shown) => shown !== added);
  }, LIFETIME[tone]);
}

/** Tells the player why, if it throws. */
export function trying(deed: () => void): void {
  try {
    deed();
  } catch (error) {
    toast(messageOf(error), "trouble");
  }
}
