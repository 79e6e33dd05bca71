import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { counted } from "../../model/odds";
import { ActionButton } from "../action-button";
import { sentence } from "../farewell";
import { NextLevel } from "./next-level";

export function Ending({ table }: { table: Table }): JSX.Element | null {
  const [ending, content] = [table.ending.value, table.content.value];
  if (!ending || !content) return null;
  const { room } = table;
  const won = ending.outcome === "won";
  const steps = counted(table.step.value, "step");
  return (
    <div class={`ending ${ending.outcome}`} role="alert" aria-label="Ending">
      <div>
        <h2>{won ? `Won in ${steps}` : `Lost after ${steps}`}</h2>
        <p>{sentence(ending.reason)}</p>
        {won && room.run.value?.changed && (
          <small>
            The run was {room.run.value.failure ? "staged" : "changed on its way"}. Run it afresh to
            make it count.
          </small>
        )}
      </div>
      {room.mayEdit.value && !room.stage.showing.value && (
        <div class="row">
          <ActionButton table={table} id="restart" icon="restart" label="Start over" class="button">
            Start over
          </ActionButton>
          {won && <NextLevel table={table} class="button primary" />}
        </div>
      )}
    </div>
  );
}
