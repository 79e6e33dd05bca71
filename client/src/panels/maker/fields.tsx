import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { tidyNote } from "../../model/draft";
import { clamp } from "../../model/vec";

type Field = HTMLInputElement | HTMLTextAreaElement;

/** Left to the browser while it is typed in, so that a friend's edit can't wipe half a word. */
function useTyping<Element extends Field>(shown: string, finish: (typed: string) => string) {
  const ref = useRef<Element>(null);
  const isTyping = useRef(false);
  useLayoutEffect(() => {
    if (ref.current && !isTyping.current) ref.current.value = shown;
  }, [shown]);
  const done = (): void => {
    if (!ref.current || !isTyping.current) return;
    isTyping.current = false;
    ref.current.value = finish(ref.current.value);
  };
  const onInput = (): void => {
    isTyping.current = true;
  };
  return { ref, onInput, onChange: done, onBlur: done };
}

interface TextProps {
  label: string;
  value: string;
  most: number;
  rows?: number;
  placeholder?: string;
  set: (value: string) => void;
}

export function TextField({ label, value, most, rows, placeholder, set }: TextProps): JSX.Element {
  const typing = useTyping<HTMLInputElement & HTMLTextAreaElement>(value, (typed) => {
    const text = tidyNote(typed, most);
    set(text);
    return text;
  });
  const props = { ...typing, maxLength: most, placeholder };
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: either branch is its control
    <label class="field">
      <span>{label}</span>
      {rows ? <textarea {...props} rows={rows} /> : <input {...props} autocomplete="off" />}
    </label>
  );
}

interface CountProps {
  label: string;
  value: number | null;
  most: number;
  help?: string;
  /** If it may be left empty. */
  unset?: () => void;
  set: (value: number) => void;
}

export function CountField({ label, value, most, help, set, unset }: CountProps): JSX.Element {
  const shown = String(value ?? "");
  const typing = useTyping<HTMLInputElement>(shown, (typed) => {
    if (typed === "") {
      unset?.();
      return unset ? "" : shown;
    }
    const count = clamp(Math.round(Number(typed)), 1, most);
    set(count);
    return String(count);
  });
  return (
    <label class="field" title={help}>
      <span>{label}</span>
      <input {...typing} type="number" min={1} max={most} placeholder={unset && "none"} />
    </label>
  );
}
