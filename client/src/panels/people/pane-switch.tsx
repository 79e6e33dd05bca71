import type { JSX } from "preact";
import type { Table } from "../../app/table";

const CHOICES = [
  ["map", "Map"],
  ["both", "Both"],
  ["loom", "Loom"],
] as const;

/** On a narrow screen, gives one pane the whole of it. */
export function PaneSwitch({ table: { company } }: { table: Table }): JSX.Element {
  return (
    <nav class="pane-switch" aria-label="Panes">
      {CHOICES.map(([panes, word]) => (
        <button
          key={panes}
          type="button"
          aria-pressed={company.panes.value === panes}
          onClick={() => {
            company.panes.value = panes;
          }}
        >
          {word}
        </button>
      ))}
    </nav>
  );
}
