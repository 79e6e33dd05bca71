import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "./icon";
import { Toasts } from "./toasts";

interface Props {
  title: string;
  class: string;
  closed: () => void;
  children: ComponentChildren;
}

/** A modal dialog. It shows the toasts itself, since it lies over all else. */
export function Dialog({ title, closed, children, ...props }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class={`dialog ${props.class}`} aria-label={title} onClose={closed}>
      <header>
        <h2>{title}</h2>
        <button
          type="button"
          class="tool"
          aria-label="Close"
          onClick={() => dialog.current?.close()}
        >
          <Icon name="close" />
        </button>
      </header>
      {children}
      <Toasts />
    </dialog>
  );
}
