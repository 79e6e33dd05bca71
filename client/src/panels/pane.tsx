import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Table } from "../app/table";

interface PaneProps {
  table: Table;
  name: Table["pane"];
  children: ComponentChildren;
}

export function Pane({ table, name, children }: PaneProps): JSX.Element {
  const attend = (): void => {
    table.pane = name;
  };
  return (
    <div class={`pane ${name}-pane`} onPointerOverCapture={attend} onFocusCapture={attend}>
      {children}
    </div>
  );
}

interface SurfaceProps {
  view: { mount(host: HTMLElement): () => void };
  label: string;
  /** How to work it by keys. One that has this is a stop for Tab. */
  keys?: string;
}

/** The element that a view's canvases are stacked in. */
export function Surface({ view, label, keys }: SurfaceProps): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (host.current ? view.mount(host.current) : undefined), [view]);
  return (
    <div
      class="surface"
      role="application"
      aria-label={label}
      aria-description={keys}
      tabIndex={keys ? 0 : -1}
      ref={host}
    />
  );
}
