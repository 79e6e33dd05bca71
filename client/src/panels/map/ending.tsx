import { untracked, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Table } from "../../app/table";
import { centreOf } from "../../model/hex";
import { counted, sentence } from "../../model/wording";
import { ActionButton } from "../action-button";
import { Icon } from "../icon";
import { NextLevel } from "./next-level";

/** At more steps a second than this, a repeated run's ending is gone before it can be read. */
const READABLE_SPEED = 8;

/** How much of the map's height the card may cover, in CSS pixels. */
const CARD_HEIGHT = 150;

/** The card keeps clear of the wisp whose moment it is. */
function sideOf({ room, map: { camera } }: Table): "above" | "below" {
  const actors = [...(room.stage.scene.value?.view.actors.values() ?? [])];
  const heights = actors.flatMap(({ wisp, at }) => (wisp ? camera.toScreen(centreOf(at)).y : []));
  const [over, under] = [Math.min(...heights), camera.size.value.y - Math.max(...heights)];
  return under < CARD_HEIGHT && over > under ? "above" : "below";
}

export function Ending({ table }: { table: Table }): JSX.Element | null {
  const [ending, content] = [table.ending.value, table.content.value];
  const closed = useSignal<typeof ending>(undefined);
  useLayoutEffect(() => {
    if (!ending) closed.value = undefined;
  }, [ending]);
  if (!ending || !content || ending === closed.value) return null;
  const { room } = table;
  const [run, isOwn] = [room.run.value, !!room.stage.showing.value];
  const isPassing = !isOwn && !!run?.repeating && run.playing;
  if (isPassing && run.speed > READABLE_SPEED) return null;
  const won = ending.outcome === "won";
  const objection = table.guide.objection.value;
  const steps = counted(table.step.value, "step");
  return (
    <div
      class={`ending ${ending.outcome} ${untracked(() => sideOf(table))}`}
      role="alert"
      aria-label="Ending"
    >
      <div>
        <h2>{won ? `Won in ${steps}` : `Lost after ${steps}`}</h2>
        <p>{sentence(ending.reason)}</p>
        {won && objection && <small>{objection} The win does not count.</small>}
        {won && !objection && !isOwn && run?.changed && (
          <small>
            The run was {run.failure ? "staged" : "changed on its way"}.{" "}
            {table.guide.isGold.value
              ? "The gold star is earned all the same: the design always wins from the start."
              : "Run it afresh to make it count."}
          </small>
        )}
      </div>
      {room.mayEdit.value && !isOwn && !isPassing && (
        <div class="row">
          {!won && (
            <ActionButton
              table={table}
              id="stepBack"
              icon="stepBack"
              label="Look back"
              class="button"
            >
              Look back
            </ActionButton>
          )}
          <ActionButton table={table} id="restart" icon="restart" label="Start over" class="button">
            Start over
          </ActionButton>
          {won && <NextLevel table={table} class="button primary" />}
        </div>
      )}
      <button
        type="button"
        class="tool close"
        aria-label="Put this card away"
        onClick={() => {
          closed.value = ending;
        }}
      >
        <Icon name="close" />
      </button>
    </div>
  );
}
