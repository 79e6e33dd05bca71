import { signal } from "@preact/signals";
import { Toolbox } from "../share/toolbox";
import { selectionOf } from "./clipboard";
import type { Table } from "./table";
import { trying } from "./toasts";

const KEY = "runeloom.toolbox";
const KINDS_NAMED = 3;

export const toolbox = new Toolbox({
  read: () => localStorage.getItem(KEY),
  write: (text) => localStorage.setItem(KEY, text),
});
addEventListener("storage", ({ key }) => (key === KEY || key === null) && toolbox.refresh());

/** In the palette, in place of the runes. */
export const showsToolbox = signal(false);
/** The id of the fragment whose name is being typed. */
export const naming = signal<string | undefined>(undefined);

/** Keeps it under a name made from what it holds, and offers that name to be typed over. */
export function keepSelection(table: Table): void {
  const fragment = selectionOf(table);
  const runes = [...fragment.runes.values()].sort((a, b) => a.at[0] - b.at[0]);
  const kinds = table.content.value?.kinds.runes;
  const names = new Set(runes.map(({ kind, label }) => label ?? kinds?.get(kind)?.name ?? kind));
  const name = [...names].slice(0, KINDS_NAMED).join(", ") || (fragment.notes[0]?.text ?? "");
  showsToolbox.value = true;
  trying(() => {
    naming.value = toolbox.keep(name, fragment).id;
  });
}
