import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Table } from "../../app/table";
import type { Content } from "../../canvas/media";
import type { Tile } from "../../protocol/generated";
import { ActionButton } from "../action-button";
import { PieceCard } from "../maker/piece-card";
import { Variants } from "../maker/variants";
import { MapSettings } from "./map-settings";
import { Sprite } from "./sprite";

const WISP = { id: "wisp", name: "Wisp", help: "It does what its runes say.", settings: [] };

interface BrushesProps {
  table: Table;
  content: Content;
  mode: "paint" | "drop";
}

function Brushes({ table, content, mode }: BrushesProps): JSX.Element {
  const { editor } = table.map;
  const { tiles, creatures, wisp } = content.kinds.catalogue;
  const isMaking = editor.isMaking.value;
  const pieces = [{ ...WISP, sprite: wisp }, ...creatures, ...(isMaking ? tiles : [])];
  const kinds = mode === "paint" ? tiles : pieces;
  const brush = editor.brushes[mode].value;
  const kind = kinds.find(({ id }) => id === brush?.kind);
  const choose = (chosen: Tile): void => {
    editor.brushes[mode].value = chosen;
  };
  return (
    <>
      <div class="swatches">
        {kinds.map(({ id, name, sprite }) => (
          <button
            key={id}
            type="button"
            aria-label={name}
            aria-pressed={id === kind?.id}
            title={name}
            onClick={({ detail: clicks, currentTarget }) => {
              if (clicks > 0) currentTarget.blur();
              choose({ kind: id, settings: {} });
            }}
          >
            <Sprite content={content} path={sprite} />
          </button>
        ))}
      </div>
      {kind && brush && (
        <div class="row">
          <p class="note">
            <strong>{kind.name}</strong> {kind.help}
          </p>
          <MapSettings
            editor={editor}
            declared={kind.settings}
            settings={brush.settings}
            change={(settings) => choose({ kind: kind.id, settings })}
          />
          {mode === "drop" && !content.kinds.tiles.has(kind.id) && (
            <ActionButton table={table} id="turn" icon="turn" class="button">
              {editor.facing.value}
            </ActionButton>
          )}
          {mode === "drop" && isMaking && <Variants maker={editor.maker} />}
        </div>
      )}
    </>
  );
}

/** What it does is everyone's loss, so it asks once. */
function Drastic({ label, run }: { label: string; run: () => void }): JSX.Element {
  const asked = useSignal(false);
  return (
    <button
      type="button"
      class={`button ${asked.value ? "trouble" : ""}`}
      onBlur={() => {
        asked.value = false;
      }}
      onClick={() => {
        if (asked.value) run();
        asked.value = !asked.value;
      }}
    >
      <span class="faces">
        <span aria-hidden={asked.value}>{label}</span>
        <span aria-hidden={!asked.value}>For everyone?</span>
      </span>
    </button>
  );
}

/** The choices of the tool in hand. */
export function BrushCard({ table }: { table: Table }): JSX.Element | null {
  const { editor } = table.map;
  const [mode, content, picking] = [editor.mode.value, table.content.value, editor.picking.value];
  if (picking)
    return <p class="hint picking">Click the cell for “{picking.setting}”. Esc gives up.</p>;
  if (mode === "look" || !content) return null;
  return (
    <section class="map-card brush-card" aria-label="Brush">
      {mode === "wipe" ? (
        <div class="row">
          <p class="note">Drag over paint to wipe it. A reset undoes drops and removals too.</p>
          <Drastic label="Clear all paint" run={() => editor.clearPaint()} />
          <Drastic label="Reset the map" run={() => table.room.edit([{ op: "clear-overlay" }])} />
        </div>
      ) : mode === "select" ? (
        <PieceCard table={table} content={content} />
      ) : (
        <Brushes table={table} content={content} mode={mode === "fill" ? "paint" : mode} />
      )}
    </section>
  );
}
