import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { levelLink, openLevel, playedLevel, submitDesign } from "../../app/gallery";
import type { Table } from "../../app/table";
import { toast } from "../../app/toasts";
import { designOf } from "../../model/draft";
import { sentence } from "../../model/wording";
import type { GalleryLevel } from "../../protocol/generated";
import { ActionButton } from "../action-button";
import { Dialog } from "../dialog";
import { Icon } from "../icon";
import { NameField } from "../name-field";
import { Boards } from "./boards";
import { Byline } from "./card";
import { useDeed, useLevel } from "./use-answer";

/** Whether the room's verdict says that the open design would earn a place. */
function mayEnter({ room, guide }: Table): boolean {
  const report = room.verdict.proving.value ? null : room.verdict.report.value;
  if (!report || guide.objection.value) return false;
  return room.mayEdit.value && (report.gold || report.worst_steps !== null);
}

/** Over the map of a published level. */
export function BoardsNote({ table }: { table: Table }): JSX.Element | null {
  const id = playedLevel(table.room.level.value)?.id;
  return id ? <Note key={id} table={table} id={id} /> : null;
}

function Note({ table, id }: { table: Table; id: number }): JSX.Element {
  if (useLevel(id).isGone) {
    return (
      <section class="boards-note" aria-label="Gallery">
        <p>This level has left the gallery, with its leader boards. This room keeps its copy.</p>
      </section>
    );
  }
  const isReady = mayEnter(table);
  const label = isReady ? "Enter the leader boards" : "Leader boards";
  return (
    <section class="boards-note" aria-label="Gallery">
      <p>{isReady ? "This design can go on the boards." : "A level from the gallery."}</p>
      <ActionButton
        table={table}
        id="boards"
        icon="flag"
        label={label}
        class={isReady ? "button primary" : "button"}
      >
        {label}
      </ActionButton>
    </section>
  );
}

function ownScores({ boards }: GalleryLevel): string {
  return boards.map(({ places }) => places.find((place) => place.is_mine)?.score).join();
}

interface Played {
  table: Table;
  id: number;
  revision: number;
}

function Standings({ table, id, revision }: Played): JSX.Element | null {
  const { value: level, failure, refresh } = useLevel(id);
  const [isBusy, attempt] = useDeed();
  const [entered, setEntered] = useState(false);
  if (failure) return <p class="nothing-here trouble">{sentence(failure)}</p>;
  if (!level) return null;
  const enter = async (): Promise<void> => {
    const after = await submitDesign(id, designOf(table.room.draft.value));
    const isBetter = ownScores(after) !== ownScores(level);
    toast(isBetter ? "Proved, and on the boards." : "Proved. Your earlier designs did as well.");
    setEntered(true);
    refresh();
  };
  return (
    <div class="standings">
      <div class="row">
        <p>
          <a href={levelLink(id)} target="_blank" rel="noopener">
            {level.card.name}
            <Icon name="outward" />
          </a>
          <Byline card={level.card} />
        </p>
        {mayEnter(table) && !entered && (
          <div class="row entering">
            <NameField />
            <button
              type="button"
              class="button primary"
              aria-busy={isBusy}
              onClick={() => attempt(enter)}
            >
              {isBusy ? "Proving…" : "Enter this design"}
            </button>
          </div>
        )}
      </div>
      {level.card.revision !== revision && (
        <p class="caution">
          Its author has changed this level since this room was made. Designs are proved on the new
          one.
          <button type="button" class="button" onClick={() => attempt(() => openLevel(id, false))}>
            Play the new one
          </button>
        </p>
      )}
      <Boards level={level} />
      <small>
        A place takes a design that is proved to win. The server proves it again, and shows it to
        nobody.
      </small>
    </div>
  );
}

export function BoardsDialog({ table }: { table: Table }): JSX.Element {
  const played = playedLevel(table.room.level.value);
  const closed = (): void => {
    table.dialog.value = undefined;
  };
  return (
    <Dialog title="Leader boards" class="gallery-dialog" closed={closed}>
      {played ? (
        <Standings key={played.id} table={table} {...played} />
      ) : (
        <p class="nothing-here">The room has gone on to a level that is not from the gallery.</p>
      )}
    </Dialog>
  );
}
