import { ACTIONS, type Action, isEnabled } from "./actions";
import type { Table } from "./table";

const KEY_NAMES = new Map([
  [" ", "Space"],
  ["Escape", "Esc"],
  ["ArrowLeft", "←"],
  ["ArrowRight", "→"],
  ["ArrowUp", "↑"],
  ["ArrowDown", "↓"],
]);

/** An action's first key, as it is printed on the keyboard. */
export function keyName({ keys: [key = ""] }: Action): string {
  const mod = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl+";
  const name = KEY_NAMES.get(key) ?? key.replace("Mod+", mod);
  return name.replace(/\b[a-z]$/, (letter) => letter.toUpperCase());
}

function belongsToItsTarget({ key, target, defaultPrevented }: KeyboardEvent): boolean {
  if (defaultPrevented || !(target instanceof Element)) return defaultPrevented;
  if (target.matches("input, select, textarea")) return key !== "Escape";
  return key === " " && target.matches("button, summary");
}

export function bindKeys(table: Table): void {
  addEventListener("keydown", (event) => {
    if (table.dialog.value || belongsToItsTarget(event)) return;
    // On many keyboards `[` takes AltGr, which some systems report as Control and Alt.
    const altGraph = event.getModifierState("AltGraph");
    if (event.altKey && !altGraph && /^(\w|Arrow.*)$/.test(event.key)) return;
    const mod = (event.ctrlKey || event.metaKey) && !altGraph ? "Mod+" : "";
    const shift = mod && event.shiftKey && /^[a-z]$/i.test(event.key) ? "Shift+" : "";
    const key = mod + shift + (event.key.length === 1 ? event.key.toLowerCase() : event.key);
    const action = Object.values(ACTIONS).find(({ keys }) => keys.includes(key));
    if (!action || !isEnabled(action, table)) return;
    event.preventDefault();
    if (!event.repeat || action.repeats) action.run(table);
  });
}
