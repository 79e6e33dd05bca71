import { useSignal } from "@preact/signals";
import type { JSX, TargetedKeyboardEvent } from "preact";
import { useState } from "preact/hooks";
import { ACTIONS, isEnabled } from "../../app/actions";
import { keyName } from "../../app/keys";
import { type MenuEntry, menuFor } from "../../app/menus";
import type { Table } from "../../app/table";
import { boxAround, type Vec } from "../../model/vec";
import { Icon } from "../icon";
import { closePrompt, Floating } from "./floating";

/** In CSS pixels. */
const PETAL = 62;
const LEAST_RADIUS = 80;
const TURNS: Record<string, number> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const ITS_OWN = ["Enter", " ", "Escape", "Shift", "Control", "Meta", "Alt"];

export function RadialMenu({ table, at }: { table: Table; at: Vec }): JSX.Element {
  const { loom } = table;
  // A friend's edit may disable an entry, but moves none.
  const [entries] = useState(() => menuFor(table));
  const active = useSignal<MenuEntry | undefined>(undefined);
  const radius = Math.max(LEAST_RADIUS, (PETAL + 4) / (2 * Math.sin(Math.PI / entries.length)));
  const close = (): void => {
    closePrompt(loom);
    // What is added goes where the menu was asked for, and not where the hand has gone since.
    loom.editor.pointer.value = at;
    table.pane = "loom";
  };

  const steer = (event: TargetedKeyboardEvent<HTMLElement>): void => {
    const by = event.key === "Tab" ? (event.shiftKey ? -1 : 1) : TURNS[event.key];
    const petals = [...event.currentTarget.querySelectorAll("button")];
    const here = petals.findIndex((petal) => petal.matches(":focus"));
    const next = by ? here + by : { Home: 0, End: -1 }[event.key];
    if (next !== undefined) {
      event.preventDefault();
      petals.at(next % petals.length)?.focus();
    } else if (!ITS_OWN.includes(event.key)) {
      // Any other key goes on to its action, bar the one that would open the menu again.
      if (event.key === ACTIONS.menu.keys[0]) event.preventDefault();
      close();
    }
  };

  const shown = active.value && ACTIONS[active.value[0]];
  return (
    <Floating loom={loom} anchor={boxAround([at])} align="middle" class="radial">
      <div
        role="menu"
        aria-label="Loom menu"
        style={{ "--radius": `${radius}px`, "--petal": `${PETAL}px` }}
        onKeyDown={steer}
        onContextMenu={(event) => event.preventDefault()}
        onClick={({ target }) => target instanceof Element && !target.closest("button") && close()}
      >
        {entries.map((entry, index) => {
          const [id, icon, word] = entry;
          const isLive = isEnabled(ACTIONS[id], table);
          return (
            <button
              key={id}
              type="button"
              role="menuitem"
              data-action={id}
              aria-disabled={!isLive}
              aria-description={`${ACTIONS[id].label} (${keyName(ACTIONS[id])})`}
              style={{ "--turn": `${index / entries.length}turn` }}
              onPointerMove={({ currentTarget }) => currentTarget.focus()}
              onFocus={() => {
                active.value = entry;
              }}
              onClick={() => {
                if (!isLive) return;
                close();
                ACTIONS[id].run(table);
              }}
            >
              <Icon name={icon} />
              {word}
            </button>
          );
        })}
        <p aria-hidden="true">
          {shown?.label}
          {shown && <kbd>{keyName(shown)}</kbd>}
        </p>
      </div>
    </Floating>
  );
}
