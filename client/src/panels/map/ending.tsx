import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { ActionButton } from "../action-button";
import { sentence } from "../farewell";
import { Icon } from "../icon";

export function Ending({ table }: { table: Table }): JSX.Element | null {
  const [ending, content] = [table.ending.value, table.content.value];
  if (!ending || !content) return null;
  const { room } = table;
  const won = ending.outcome === "won";
  const steps = `${table.step.value.toLocaleString("en")} step${table.step.value === 1 ? "" : "s"}`;
  const next = content.levels[content.levels.findIndex(({ id }) => id === content.level) + 1];
  return (
    <div class={`ending ${ending.outcome}`} role="alert" aria-label="Ending">
      <div>
        <h2>{won ? `Won in ${steps}` : `Lost after ${steps}`}</h2>
        <p>{sentence(ending.reason)}</p>
        {won && room.run.value?.changed && (
          <small>The run was changed on its way. Run it afresh to make it count.</small>
        )}
      </div>
      {room.mayEdit.value && (
        <div class="row">
          <ActionButton table={table} id="restart" icon="restart" label="Start over" class="button">
            Start over
          </ActionButton>
          {won && next && (
            <button
              type="button"
              class="button primary"
              onClick={() => room.request({ type: "visit", level: next.id })}
            >
              Next level
              <Icon name="onward" />
            </button>
          )}
        </div>
      )}
    </div>
  );
}
