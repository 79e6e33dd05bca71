import type { JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { forkRoom } from "../../app/address";
import type { Table } from "../../app/table";
import { toast } from "../../app/toasts";
import { StillLoom } from "../../loom/still";
import { drawPreview } from "../../map/preview";
import { type Draft, draftOf } from "../../model/draft";
import { messageOf } from "../../model/wording";
import type { Checkpoint, LevelId } from "../../protocol/generated";
import { Confirming } from "../confirming";
import { Icon } from "../icon";
import { Surface } from "../pane";
import { describeRestoring } from "./difference";

interface Props {
  table: Table;
  checkpoint: Checkpoint;
  restored: () => void;
}

function Picture({
  table,
  draft,
  level,
}: {
  table: Table;
  draft: Draft;
  level: LevelId;
}): JSX.Element {
  const loom = useMemo(() => new StillLoom(draft, table.content), [table, draft]);
  const canvas = useRef<HTMLCanvasElement>(null);
  const tree = table.content.value?.tree;
  useEffect(() => {
    // The loom is the preview. The map only helps to place it.
    if (canvas.current && tree)
      drawPreview(canvas.current, tree, level, draft.paint, draft.plan).catch(() => {});
  }, [tree, level, draft]);
  return (
    <>
      <Surface view={loom} label="The checkpoint's loom" />
      {draft.runes.size === 0 && <p class="vacant">The loom was bare.</p>}
      <canvas class="inset-map" ref={canvas} width={400} height={260} />
    </>
  );
}

export function CheckpointView({
  table,
  checkpoint: { id, level, tab },
  restored,
}: Props): JSX.Element {
  const { room } = table;
  const welcome = room.welcome.value;
  const preview = room.preview.value?.checkpoint === id ? room.preview.value : undefined;
  const draft = useMemo(() => preview && draftOf(preview.design, preview.overlay), [preview]);
  const isOnLevel = level === room.level.value;
  const isHere = isOnLevel && tab.id === room.place.value.design;
  const other = room.tabs.value.find((it) => it.id === tab.id);
  const restore = (): void => {
    room.restore(id);
    restored();
  };
  const fork = (): unknown =>
    welcome && forkRoom(welcome, id).catch((error) => toast(messageOf(error), "trouble"));
  return (
    <section class="checkpoint-view" aria-label="Preview">
      <div class="stage">{draft && <Picture table={table} draft={draft} level={level} />}</div>
      <footer>
        <p class="note" role="status">
          {!isOnLevel && "Restoring takes everyone to that level. "}
          {isOnLevel && !other && `Restoring brings “${tab.name}” back as a tab. `}
          {isOnLevel && other && !isHere && `Restoring turns everyone to “${other.name}”. `}
          {isHere && draft && `${describeRestoring(room.draft.value, draft)} `}
          The present version is kept.
        </p>
        {welcome?.role === "host" && (
          <Confirming
            label="Forget this checkpoint"
            face="Forget"
            warning="It can't be brought back."
            verb="Forget"
            confirm={() => room.request({ type: "forget-checkpoint", checkpoint: id })}
          />
        )}
        <button type="button" class="button" onClick={fork}>
          <Icon name="fork" />
          Fork
        </button>
        <button
          type="button"
          class="button primary"
          disabled={!draft || !room.online.value}
          onClick={restore}
        >
          Restore
        </button>
      </footer>
    </section>
  );
}
