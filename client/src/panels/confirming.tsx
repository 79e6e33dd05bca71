import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

interface Props {
  label: string;
  /** What the button shows, if that is less than its label. */
  face?: string;
  warning: string;
  verb: string;
  confirm: () => void;
  children?: ComponentChildren;
}

/** A button for something that can't be undone. It opens into a warning, and asks again. */
export function Confirming({ label, face, warning, verb, confirm, children }: Props): JSX.Element {
  // Undefined until it is first pressed, so that it takes no focus on appearing.
  const [isAsking, setAsking] = useState<boolean>();
  const safe = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (isAsking !== undefined) safe.current?.focus();
  }, [isAsking]);
  if (!isAsking) {
    return (
      <button
        type="button"
        ref={safe}
        class="quiet"
        aria-label={face && label}
        onClick={() => setAsking(true)}
      >
        {face ?? label}
      </button>
    );
  }
  const go = (): void => {
    setAsking(false);
    confirm();
  };
  return (
    <fieldset class="confirming" aria-label={label}>
      <p>{warning}</p>
      {children}
      <div class="row">
        <button type="button" class="button grave" onClick={go}>
          {verb}
        </button>
        <button type="button" ref={safe} class="button" onClick={() => setAsking(false)}>
          Cancel
        </button>
      </div>
    </fieldset>
  );
}
