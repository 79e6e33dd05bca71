import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { ACTIONS, type ActionId, isEnabled } from "../../app/actions";
import { keyName } from "../../app/keys";
import type { Table } from "../../app/table";
import type { Vec } from "../../model/vec";
import { useDismissal } from "../popover";

const ENTRIES: ActionId[] = ["duplicate", "delete", "search", "selectAll", "fit"];

interface Props {
  table: Table;
  /** On the page. */
  at: Vec;
  close: () => void;
}

export function ContextMenu({ table, at, close }: Props): JSX.Element {
  const menu = useDismissal(close);
  useLayoutEffect(() => {
    const element = menu.current;
    if (!element) return;
    element.style.left = `${Math.min(at.x, innerWidth - element.offsetWidth - 8)}px`;
    element.style.top = `${Math.min(at.y, innerHeight - element.offsetHeight - 8)}px`;
    element.querySelector("button")?.focus();
  }, [at, menu]);

  const steer = (event: KeyboardEvent): void => {
    const focused = document.activeElement;
    const next = {
      ArrowDown: focused?.nextElementSibling,
      ArrowUp: focused?.previousElementSibling,
    };
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      const entry = next[event.key];
      event.preventDefault();
      if (entry instanceof HTMLElement) entry.focus();
    } else if (!["Enter", " ", "Shift", "Control", "Meta"].includes(event.key)) {
      close();
    }
  };

  return (
    <div class="menu" role="menu" ref={menu} onKeyDown={steer}>
      {ENTRIES.map((id) => ACTIONS[id])
        .filter((action) => isEnabled(action, table))
        .map((action) => (
          <button
            key={action.label}
            type="button"
            role="menuitem"
            onClick={() => {
              close();
              table.pane = "loom";
              action.run(table);
            }}
          >
            {action.label}
            <kbd>{keyName(action)}</kbd>
          </button>
        ))}
    </div>
  );
}
