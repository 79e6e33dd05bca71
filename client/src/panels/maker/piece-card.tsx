import type { JSX } from "preact";
import type { Table } from "../../app/table";
import type { Content } from "../../canvas/media";
import type { Maker } from "../../map/maker";
import { FACINGS } from "../../model/hex";
import { type Placed, wispNumbers } from "../../model/made";
import { counted } from "../../model/wording";
import type { Facing } from "../../protocol/generated";
import { ActionButton } from "../action-button";
import { Icon } from "../icon";
import { MapSettings } from "../map/map-settings";
import { Sprite } from "../map/sprite";
import { VariantSelect, Variants } from "./variants";

function Facings({ maker, chosen }: { maker: Maker; chosen: Facing[] }): JSX.Element {
  return (
    <fieldset class="swatches facings" aria-label="Facings to draw from">
      {FACINGS.map((facing, sixths) => (
        <button
          key={facing}
          type="button"
          aria-label={facing}
          title={`It may start facing ${facing}`}
          aria-pressed={chosen.includes(facing)}
          style={{ "--turn": `${60 * sixths}deg` }}
          onClick={() => maker.toggleFacing(facing)}
        >
          <Icon name="onward" />
        </button>
      ))}
    </fieldset>
  );
}

interface Props {
  table: Table;
  content: Content;
  placed: Placed;
}

function Chosen({ table, content, placed: [id, piece] }: Props): JSX.Element {
  const { editor } = table.map;
  const { maker } = editor;
  const { tiles, creatures, catalogue } = content.kinds;
  const kind = tiles.get(piece.kind) ?? creatures.get(piece.kind);
  const [wisp, { variants }] = [wispNumbers(maker.shown.value).get(id), maker.plan.value];
  const isAdding = maker.isAddingCells.value;
  return (
    <>
      <div class="row">
        <Sprite content={content} path={wisp ? catalogue.wisp : kind?.sprite} />
        <h2>{wisp ? `Wisp ${wisp}` : (kind?.name ?? piece.kind)}</h2>
        <p class="note">
          {isAdding
            ? "Click cells to add them, or to take them out."
            : `It starts on ${piece.at.length > 1 ? `one of ${counted(piece.at.length, "cell")}` : "this cell"}. Drag to move.`}
        </p>
        <ActionButton table={table} id="remove" icon="trash" />
      </div>
      <div class="row">
        <button
          type="button"
          class={`button ${isAdding ? "accent" : ""}`}
          aria-pressed={isAdding}
          onClick={() => {
            maker.isAddingCells.value = !isAdding;
          }}
        >
          <Icon name="dice" />
          Other cells
        </button>
        {!tiles.has(piece.kind) && <Facings maker={maker} chosen={piece.facing} />}
        {variants > 0 && (
          <VariantSelect
            label="Its variant"
            count={variants}
            value={piece.variant}
            set={(variant) => {
              maker.change({ variant });
              if (variant !== null) maker.showVariant(variant);
            }}
          />
        )}
        <MapSettings
          key={id}
          editor={editor}
          declared={kind?.settings ?? []}
          settings={piece.settings}
          change={(settings) => maker.change({ settings })}
        />
      </div>
    </>
  );
}

/** The piece that is selected, with all that it may draw. */
export function PieceCard({ table, content }: Omit<Props, "placed">): JSX.Element {
  const { maker } = table.map.editor;
  const placed = maker.chosen.value;
  if (placed) return <Chosen table={table} content={content} placed={placed} />;
  return (
    <div class="row">
      <p class="note">Click an outlined piece to give it more cells or facings to draw from.</p>
      <Variants maker={maker} />
    </div>
  );
}
