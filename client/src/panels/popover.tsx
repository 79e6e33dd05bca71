import type { ComponentChildren, JSX, RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Popover as Name, Table } from "../app/table";

/** Calls `dismiss` on a press outside the element. */
export function useDismissal(dismiss: () => void): RefObject<HTMLDivElement | null> {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const pressed = ({ target }: PointerEvent): void => {
      if (target instanceof Node && !element.current?.contains(target)) dismiss();
    };
    addEventListener("pointerdown", pressed, true);
    return () => removeEventListener("pointerdown", pressed, true);
  }, [dismiss]);
  return element;
}

interface Props {
  table: Table;
  name: Name;
  label: string;
  /** What the button shows, and its class. */
  face: ComponentChildren;
  class: string;
  children: ComponentChildren;
}

/** A button, and the panel that it opens below itself. One is open at a time. */
export function Popover({ table, name, label, face, children, ...props }: Props): JSX.Element {
  const open = table.popover.value === name;
  const anchor = useDismissal(() => {
    if (table.popover.value === name) table.popover.value = undefined;
  });
  return (
    <div class={`anchor anchor-${name}`} ref={anchor}>
      <button
        type="button"
        class={props.class}
        aria-label={label}
        aria-expanded={open}
        data-part={name}
        onClick={() => {
          table.popover.value = open ? undefined : name;
        }}
      >
        {face}
      </button>
      {open && (
        <section class="popover" aria-label={label}>
          {children}
        </section>
      )}
    </div>
  );
}
