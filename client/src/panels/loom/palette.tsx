import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { showsToolbox } from "../../app/toolbox";
import { place } from "../../loom/commands";
import { runesOnOffer } from "../../model/allowance";
import { FAMILIES, searchRunes } from "../../model/kinds";
import type { RuneKind } from "../../protocol/generated";
import { Icon } from "../icon";
import { PaletteSwitch, ToolboxShelf } from "../share/toolbox";
import { preventFling, scrollWithFinger } from "./finger-scroll";
import { StoneIcon } from "./stone-icon";

function portsOf({ inputs, outputs }: RuneKind): string {
  return [inputs.join(", "), "→", outputs.join(", ")].join(" ");
}

export function Palette({ table }: { table: Table }): JSX.Element {
  const query = useSignal("");
  const pointedAt = useSignal<string | undefined>(undefined);
  const content = table.content.value;
  const runes = runesOnOffer(content);
  const searching = query.value.trim() !== "";
  const found = searching ? searchRunes(runes, query.value) : runes;
  const groups = searching
    ? [{ title: "found", kinds: found }]
    : FAMILIES.map((title) => ({ title, kinds: runes.filter(({ family }) => family === title) }));
  const explained = found.find(({ id }) => id === pointedAt.value) ?? (searching && found[0]);

  const entry = (kind: RuneKind): JSX.Element => {
    const explain = (): void => {
      pointedAt.value = kind.id;
    };
    return (
      <button
        key={kind.id}
        type="button"
        data-rune={kind.id}
        aria-description={kind.help}
        onPointerEnter={({ buttons, pointerType }) =>
          (buttons === 0 || pointerType !== "mouse") && explain()
        }
        onFocus={explain}
        onPointerDown={(event) => event.button === 0 && table.loom.carry(kind.id, event)}
        // A pointer's click is handled as a carry that went nowhere. This one came from a key.
        onClick={({ detail: clicks }) => clicks === 0 && place(table.loom.editor, kind.id)}
      >
        {content && <StoneIcon content={content} kind={kind} />}
        <span>{kind.name}</span>
      </button>
    );
  };

  if (showsToolbox.value) {
    return (
      <aside
        class="palette"
        aria-label="Palette"
        onPointerDown={scrollWithFinger}
        onTouchMove={preventFling}
      >
        <PaletteSwitch />
        <ToolboxShelf table={table} />
      </aside>
    );
  }
  return (
    <aside
      class="palette"
      aria-label="Palette"
      onPointerDown={scrollWithFinger}
      onTouchMove={preventFling}
    >
      <PaletteSwitch />
      <label class="search">
        <Icon name="search" />
        <input
          id="rune-search"
          type="search"
          aria-label="Find a rune"
          placeholder="Find a rune"
          autocomplete="off"
          value={query.value}
          onInput={({ currentTarget }) => {
            query.value = currentTarget.value;
            pointedAt.value = undefined;
          }}
          onKeyDown={({ key }) => {
            const best = key === "Enter" && searching && found[0];
            if (!best && key !== "Escape") return;
            if (best) place(table.loom.editor, best.id);
            query.value = "";
            table.loom.host?.focus();
          }}
        />
      </label>
      <div class="shelves">
        {groups
          .filter(({ kinds }) => kinds.length > 0)
          .map(({ title, kinds }) => (
            <div key={title} class={`shelf ${title}`}>
              <h2>{title}</h2>
              {kinds.map(entry)}
            </div>
          ))}
        {searching && found.length === 0 && <p class="note">No rune matches.</p>}
      </div>
      <p class="explanation">
        {explained && <strong>{explained.name}</strong>}
        {explained && <small>{portsOf(explained)}</small>}
        {explained ? explained.help : "Point at a rune to learn what it does."}
      </p>
    </aside>
  );
}
