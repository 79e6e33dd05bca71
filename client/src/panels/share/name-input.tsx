import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  label: string;
  name: string;
  maxLength: number;
  /** With no name if it was given up. `byKey` tells that the focus has nowhere to go yet. */
  done: (name: string | undefined, byKey: boolean) => void;
}

/** A name to type over, in place. Enter or leaving keeps it, and Escape gives it up. */
export function NameInput({ label, name, maxLength, done }: Props): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const isDone = useRef(false);
  useLayoutEffect(() => {
    if (input.current) input.current.value = name;
    input.current?.focus();
    input.current?.select();
    // Chromium blurs a field as it removes it.
    return () => {
      isDone.current = true;
    };
  }, []);
  const finish = (typed: string | undefined, byKey: boolean): void => {
    if (isDone.current) return;
    isDone.current = true;
    done(typed, byKey);
  };
  return (
    <input
      ref={input}
      class="name-input"
      aria-label={label}
      maxLength={maxLength}
      spellcheck={false}
      autocomplete="off"
      onBlur={({ currentTarget }) => finish(currentTarget.value, false)}
      onKeyDown={(event) => {
        if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
        event.preventDefault();
        finish(event.key === "Enter" ? event.currentTarget.value : undefined, true);
      }}
    />
  );
}
