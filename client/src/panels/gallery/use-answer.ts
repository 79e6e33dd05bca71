import { useEffect, useState } from "preact/hooks";
import { viewLevel } from "../../app/gallery";
import { toast } from "../../app/toasts";
import { messageOf } from "../../model/wording";
import type { GalleryLevel } from "../../protocol/generated";

const WHILE_PROVING_MS = 2_000;
const OTHERWISE_MS = 10_000;

export interface Answer<Value> {
  readonly value?: Value;
  readonly failure?: string;
  /** The server has no such thing. */
  readonly isGone?: boolean;
}

/** Asks again when `inputs` change. The last answer stands meanwhile, and a late one is dropped. */
export function useAnswer<Value>(ask: () => Promise<Value>, inputs: unknown[]): Answer<Value> {
  const [answer, setAnswer] = useState<Answer<Value>>({});
  useEffect(() => {
    let isWanted = true;
    ask().then(
      (value) => isWanted && setAnswer({ value }),
      (error) => isWanted && setAnswer({ failure: messageOf(error), isGone: error?.cause === 404 }),
    );
    return () => {
      isWanted = false;
    };
  }, inputs);
  return answer;
}

/** A level and its boards, kept fresh. They stay through any failure but that the level is gone. */
export function useLevel(id: number): Answer<GalleryLevel> & { refresh: () => void } {
  const [round, setRound] = useState(0);
  const refresh = (): void => setRound((last) => last + 1);
  const keep = (error: Error): GalleryLevel => {
    if (error.cause === 404 || !answer.value) throw error;
    return answer.value;
  };
  const answer: Answer<GalleryLevel> = useAnswer(() => viewLevel(id).catch(keep), [id, round]);
  useEffect(() => {
    if (answer.isGone) return undefined;
    const look = (): void => void (document.hidden || refresh());
    const timer = setInterval(look, answer.value?.proving ? WHILE_PROVING_MS : OTHERWISE_MS);
    document.addEventListener("visibilitychange", look);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", look);
    };
  }, [answer]);
  return { ...answer, refresh };
}

/** Does one thing at a time, and tells the player why if it fails. */
export function useDeed(): [isBusy: boolean, attempt: (deed: () => Promise<unknown>) => void] {
  const [isBusy, setBusy] = useState(false);
  const attempt = (deed: () => Promise<unknown>): void => {
    if (isBusy) return;
    setBusy(true);
    void deed()
      .catch((error) => toast(messageOf(error), "trouble"))
      .finally(() => setBusy(false));
  };
  return [isBusy, attempt];
}
