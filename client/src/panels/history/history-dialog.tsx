import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Table } from "../../app/table";
import { isMade, UNTITLED } from "../../model/made";
import { counted } from "../../model/wording";
import type { Checkpoint, CheckpointId, LevelId } from "../../protocol/generated";
import { ago } from "../ago";
import { Dialog } from "../dialog";
import { Icon } from "../icon";
import { CheckpointView } from "./checkpoint-view";

const MAX_NAME = 64;

function Naming({ table: { room } }: { table: Table }): JSX.Element {
  const name = useSignal("");
  const submit = (event: Event): void => {
    event.preventDefault();
    room.request({ type: "checkpoint", name: name.value });
    name.value = "";
  };
  return (
    <form class="row" onSubmit={submit}>
      <input
        aria-label="Name for a checkpoint"
        placeholder="Name this version"
        autofocus
        maxLength={MAX_NAME}
        value={name.value}
        onInput={({ currentTarget }) => {
          name.value = currentTarget.value;
        }}
      />
      <button
        type="submit"
        class="button accent"
        disabled={!name.value.trim() || !room.online.value}
      >
        <Icon name="flag" />
        Keep
      </button>
    </form>
  );
}

function titleOf({ room, content }: Table, level: LevelId): string {
  if (!isMade(level)) return content.value?.levels.find(({ id }) => id === level)?.name ?? level;
  return (
    (level === room.level.value ? room.draft.value.plan.name : room.made.value[level]) || UNTITLED
  );
}

function Summary({ table, checkpoint }: { table: Table; checkpoint: Checkpoint }): JSX.Element {
  const { name, author, time, level, tab, runes } = checkpoint;
  const date = new Date(time * 1000);
  const levelName = titleOf(table, level);
  return (
    <>
      <Icon name={name === null ? "history" : "flag"} />
      <bdi class={name === null ? undefined : "named"}>
        {name ?? date.toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}
      </bdi>
      <small>
        {levelName} · <bdi>{tab.name}</bdi> · {counted(runes, "rune")} ·{" "}
        <time dateTime={date.toISOString()}>{ago(time * 1000)}</time>
        {author && (
          <>
            {" · "}
            <bdi>{author}</bdi>
          </>
        )}
      </small>
    </>
  );
}

export function HistoryDialog({ table }: { table: Table }): JSX.Element {
  const { room } = table;
  const [checkpoints, online] = [room.history.value, room.online.value];
  const picked = useSignal<CheckpointId | undefined>(undefined);
  const chosen = checkpoints?.find(({ id }) => id === picked.value) ?? checkpoints?.[0];
  useEffect(() => {
    if (online) room.request({ type: "history" });
  }, [room, online]);
  useEffect(() => {
    if (online && chosen) room.request({ type: "preview", checkpoint: chosen.id });
  }, [room, online, chosen?.id]);
  const close = (): void => {
    table.dialog.value = undefined;
  };
  return (
    <Dialog title="Version history" class="history" closed={close}>
      <div class="checkpoints">
        <Naming table={table} />
        <ol aria-label="Checkpoints">
          {checkpoints?.map((checkpoint) => (
            <li key={checkpoint.id}>
              <button
                type="button"
                aria-current={checkpoint === chosen}
                onClick={() => {
                  picked.value = checkpoint.id;
                }}
              >
                <Summary table={table} checkpoint={checkpoint} />
              </button>
            </li>
          ))}
        </ol>
        <p class="note">
          {online
            ? "Every edit is saved as you make it. Checkpoints are versions to come back to: some are kept by themselves, and named ones stay."
            : "The history needs the server, and the connection is down."}
        </p>
      </div>
      {chosen ? (
        <CheckpointView key={chosen.id} table={table} checkpoint={chosen} restored={close} />
      ) : (
        <p class="checkpoint-view vacant">{checkpoints && "There is no checkpoint yet."}</p>
      )}
    </Dialog>
  );
}
