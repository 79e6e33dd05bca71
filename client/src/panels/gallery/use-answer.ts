import { useEffect, useState } from "preact/hooks";
import { viewLevel } from "../../app/gallery";
import { toast } from "../../app/toasts";
import { messageOf } from "../../content/download";
import type { GalleryLevel } from "../../protocol/generated";

const WHILE_PROVING_MS = 2_000;

export interface Answer<Value> {
  readonly value?: Value;
  readonly failure?: string;
}

/** Asks again when `inputs` change. The last answer stands meanwhile, and a late one is dropped. */
export function useAnswer<Value>(ask: () => Promise<Value>, inputs: unknown[]): Answer<Value> {
  const [answer, setAnswer] = useState<Answer<Value>>({});
  useEffect(() => {
    let isWanted = true;
    ask().then(
      (value) => isWanted && setAnswer({ value }),
      (error) => isWanted && setAnswer({ failure: messageOf(error) }),
    );
    return () => {
      isWanted = false;
    };
  }, inputs);
  return answer;
}

/** A level and its boards, which are kept fresh while scores are being proved again. */
export function useLevel(id: number): Answer<GalleryLevel> & { refresh: () => void } {
  const [round, setRound] = useState(0);
  const refresh = (): void => setRound((last) => last + 1);
  const answer = useAnswer(() => viewLevel(id), [id, round]);
  useEffect(() => {
    if (!answer.value?.proving) return undefined;
    const timer = setTimeout(refresh, WHILE_PROVING_MS);
    return () => clearTimeout(timer);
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
