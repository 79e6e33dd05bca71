import { untracked } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Table } from "../../app/table";
import type { Content } from "../../canvas/media";
import { isDormantDrop, isDormantPaint } from "../../model/dormancy";
import { cellKey, centreOf } from "../../model/hex";
import { chosenSettings } from "../../model/settings";
import { sentence } from "../../model/wording";
import type { ActorState, Cell, CellState } from "../../protocol/generated";
import { ActionButton } from "../action-button";
import { Icon } from "../icon";
import { Facts } from "./facts";
import { MapSettings } from "./map-settings";
import { Sprite } from "./sprite";
import { WispBadge } from "./wisp-badge";

interface Props {
  table: Table;
  content: Content;
}

function WispButtons({ table, wisp }: { table: Table; wisp: number }): JSX.Element {
  const { map, loom, ownWisp } = table;
  const isFollowed = map.following.value === wisp;
  return (
    <>
      <ActionButton table={table} id="follow" icon="follow" label="Follow" pressed={isFollowed} />
      <button type="button" class="button" onClick={() => loom.editor.showRunesOf(wisp)}>
        Runes
      </button>
      {map.editor.mayEdit.value && ownWisp.number.value !== wisp && (
        <button type="button" class="button" onClick={() => ownWisp.claim(wisp)}>
          Adopt
        </button>
      )}
    </>
  );
}

function Fate({ fate }: { fate: NonNullable<ActorState["fate"]> }): JSX.Element {
  const [step, { outcome, reason }] = fate;
  return (
    <p class={`caution ${outcome === "lost" ? "trouble" : ""}`}>
      {outcome === "lost" ? "Lost" : "Won"} in step {step.toLocaleString("en")}. {sentence(reason)}
    </p>
  );
}

function ActorPart({ table, content, actor }: Props & { actor: ActorState }): JSX.Element {
  const { shown, state } = actor;
  const kind = content.kinds.creatures.get(shown.kind);
  return (
    <>
      <div class="head">
        {shown.wisp ? (
          <WispBadge wisp={shown.wisp} />
        ) : (
          <Sprite content={content} path={kind?.sprite} />
        )}
        <h2 title={kind?.help}>{shown.wisp ? `Wisp ${shown.wisp}` : (kind?.name ?? shown.kind)}</h2>
      </div>
      <div class="row deeds">
        {shown.wisp && <WispButtons table={table} wisp={shown.wisp} />}
        <button
          type="button"
          class="button"
          title="Inspect the cell under it (or click it again)"
          onClick={() => table.room.inspect({ type: "cell", at: shown.at })}
        >
          Cell
        </button>
        {table.map.editor.mayEdit.value && (
          <>
            <ActionButton table={table} id="turn" icon="turn" />
            <ActionButton table={table} id="remove" icon="trash" />
          </>
        )}
      </div>
      {actor.fate && <Fate fate={actor.fate} />}
      <Facts
        title="State"
        facts={{ kind: state.kind, facing: shown.facing, tags: state.tags.join(", ") }}
      />
      <Facts title="Settings" facts={state.settings} />
      <Facts title="Memory" facts={state.memory} />
    </>
  );
}

function Dormant({ table, content: { kinds }, at }: Props & { at: Cell }): JSX.Element {
  const { editor } = table.map;
  const { paint, actors } = table.room.draft.value;
  const tile = paint.get(cellKey(at))?.[1];
  const note = (key: string, what: string, remove: () => void): JSX.Element => (
    <p key={key} class="caution trouble">
      <span>{what} is dormant. It wakes when the rules have it again.</span>
      {editor.mayEdit.value && (
        <button type="button" class="tool" aria-label="Remove it" onClick={remove}>
          <Icon name="trash" />
        </button>
      )}
    </p>
  );
  return (
    <>
      {tile &&
        isDormantPaint(tile, kinds) &&
        note("", `The “${tile.kind}” painted here`, () => editor.paint([at], null))}
      {Array.from(actors, ([id, drop]) =>
        drop && cellKey(drop.at) === cellKey(at) && isDormantDrop(drop, kinds)
          ? note(id, `The “${drop.kind}” dropped here`, () => editor.remove(id))
          : null,
      )}
    </>
  );
}

function CellFacts({ cell: { at, tile, marks } }: { cell: CellState }): JSX.Element {
  const facts = { at, tile: tile.kind, tags: tile.tags.join(", "), marks: marks.join(", ") };
  return <Facts title="Cell" facts={facts} />;
}

function CellPart({ table, content, cell }: Props & { cell: CellState }): JSX.Element {
  const { editor } = table.map;
  const { at, tile } = cell;
  const kind = content.kinds.tiles.get(tile.kind);
  return (
    <>
      <div class="head">
        <Sprite content={content} path={kind?.sprite} />
        <h2>{kind?.name ?? tile.kind}</h2>
      </div>
      <p class="note">{kind?.help}</p>
      <Dormant table={table} content={content} at={at} />
      <CellFacts cell={cell} />
      {editor.mayEdit.value ? (
        <MapSettings
          key={cellKey(at)}
          editor={editor}
          declared={kind?.settings ?? []}
          settings={chosenSettings(tile.settings, kind?.settings)}
          change={(settings) => editor.paint([at], { kind: tile.kind, settings })}
        />
      ) : (
        <Facts title="Settings" facts={tile.settings} />
      )}
    </>
  );
}

/** The card lies in the other half of the map. A followed wisp stays in the middle, which is clear. */
function isOnTheRight({ map: { camera, following } }: Table, at: Cell | undefined): boolean {
  return !!at && !following.value && camera.toScreen(centreOf(at)).x > camera.size.value.x / 2;
}

/** The inspector: the live state of the wisp, creature or cell that was clicked. */
export function StateCard({ table }: { table: Table }): JSX.Element | null {
  const { room, map } = table;
  const [inspection, content] = [room.inspection.value, table.content.value];
  const at = inspection?.cell?.at;
  // It does not leap about as a creature walks.
  const subject = inspection?.actor?.shown.id ?? (at && cellKey(at));
  const isLeftward = useMemo(() => untracked(() => isOnTheRight(table, at)), [subject]);
  if (!inspection || !content || map.editor.mode.value !== "look" || map.editor.picking.value)
    return null;
  const { actor, cell, level, mechanics } = inspection;
  return (
    <section class={`map-card state-card ${isLeftward ? "leftward" : ""}`} aria-label="Inspector">
      <button
        type="button"
        class="tool close"
        aria-label="Close the inspector"
        onClick={() => room.inspect(undefined)}
      >
        <Icon name="close" />
      </button>
      {actor && <ActorPart table={table} content={content} actor={actor} />}
      {cell &&
        (actor ? (
          <CellFacts cell={cell} />
        ) : (
          <CellPart table={table} content={content} cell={cell} />
        ))}
      {!cell && <p class="head note">It is not on the map.</p>}
      <details>
        <summary>Level and mechanics</summary>
        <Facts title="Level" facts={level} />
        <Facts title="Mechanics" facts={{ on: mechanics.map(({ kind }) => kind).join(", ") }} />
        {mechanics.flatMap(({ kind, settings, memory }) => [
          <Facts key={kind} title={`${kind} settings`} facts={settings} />,
          <Facts key={`${kind} memory`} title={`${kind} memory`} facts={memory} />,
        ])}
      </details>
    </section>
  );
}
