import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Table } from "../../app/table";
import { cellKey } from "../../model/hex";
import { withTags } from "../../model/tags";
import { ZoomButtons } from "../action-button";
import { Goal, Help, HintCard } from "../campaign/goal";
import { BreakNote, PastNote } from "../debug/run-notes";
import { BoardsNote } from "../gallery/in-room";
import { Icon } from "../icon";
import { MakerToolbar } from "../maker/toolbar";
import { Pane, Surface } from "../pane";
import { GoldStar } from "../verdict/gold-star";
import { ShowingNote } from "../verdict/showing";
import { VerdictCard } from "../verdict/verdict-card";
import { BrushCard } from "./brush-card";
import { Ending } from "./ending";
import { RunControls } from "./run-controls";
import { StateCard } from "./state-card";
import { Toolbar } from "./toolbar";
import { WispBadge } from "./wisp-badge";

/** Most changes arrive too fast to be worth a flicker, and drawing one would only delay them. */
const PROGRESS_AFTER = 250;

function StatusLines({ table }: { table: Table }): JSX.Element {
  return (
    <ul class="status-lines" aria-label="Status">
      {table.status.value?.map((line, index) => (
        <li key={index}>{line}</li>
      ))}
    </ul>
  );
}

/** Names what is under the pointer. */
function CellName({ table: { map, room } }: { table: Table }): JSX.Element | null {
  const cell = map.editor.hover.value;
  const scene = cell && room.stage.scene.value;
  if (!cell || !scene) return null;
  const { kinds, terrain } = scene.content;
  const tile = terrain.tile(cell, room.draft.value.paint, scene.view.cells);
  const actors = [...scene.view.actors.values()]
    .filter(({ at }) => cellKey(at) === cellKey(cell))
    .map(({ kind, wisp }) =>
      wisp ? `Wisp ${wisp}` : withTags(kinds.creatures.get(kind) ?? { name: kind, tags: [] }),
    );
  const ground = withTags(kinds.tiles.get(tile) ?? { name: tile, tags: [] });
  const marks = scene.view.cells.get(cellKey(cell))?.marks ?? [];
  return (
    <p class="cell-name" data-part="cell-name">
      {[...new Set(actors), ...marks, ground].join(" · ")}
      <small>[{cell.join(", ")}]</small>
    </p>
  );
}

function Following({ table: { map } }: { table: Table }): JSX.Element | null {
  const wisp = map.following.value;
  if (!wisp) return null;
  return (
    <button
      type="button"
      class="button following"
      aria-label={`Stop following wisp ${wisp}`}
      onClick={() => map.follow(undefined)}
    >
      Following
      <WispBadge wisp={wisp} />
      <Icon name="close" />
    </button>
  );
}

function Progress({ table: { room } }: { table: Table }): JSX.Element | null {
  const loading = room.stage.loading.value;
  const [isSlow, setSlow] = useState(false);
  useEffect(() => {
    if (!loading) return undefined;
    const timer = setTimeout(() => setSlow(true), PROGRESS_AFTER);
    return () => {
      clearTimeout(timer);
      setSlow(false);
    };
  }, [!loading]);
  if (!loading || !isSlow) return null;
  return (
    <div class="loading">
      <label>
        {loading.error ? `Trying again: ${loading.error}` : "Fetching the world…"}
        <progress key={loading.share > 0} value={loading.share || undefined} />
      </label>
    </div>
  );
}

export function MapPane({ table }: { table: Table }): JSX.Element {
  return (
    <Pane table={table} name="map">
      <Goal table={table} />
      <VerdictCard table={table} />
      <ShowingNote table={table} />
      <HintCard table={table} />
      <BoardsNote table={table} />
      <Toolbar table={table} />
      <MakerToolbar table={table} />
      <div class="stage">
        <Surface view={table.map} label="Map" />
        <div class="notes">
          <Help table={table} />
          <PastNote table={table} />
          <BreakNote table={table} />
          <StatusLines table={table} />
        </div>
        <CellName table={table} />
        <ZoomButtons table={table} />
        <Following table={table} />
        <StateCard table={table} />
        {!table.map.editor.isMaking.value && <BrushCard table={table} />}
        <Ending table={table} />
        <GoldStar table={table} />
        <Progress table={table} />
      </div>
      <RunControls table={table} />
    </Pane>
  );
}
