import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { UNTITLED } from "../../model/made";
import { ActionButton } from "../action-button";

/** The room's levels that have no file. */
export function MadeLevels({ table: { room, popover } }: { table: Table }): JSX.Element | null {
  const made = Object.entries(room.made.value);
  if (made.length === 0) return null;
  made.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  return (
    <section class="made-levels" aria-label="In this room">
      <h3>In this room</h3>
      {made.map(([level, name]) => {
        const isHere = level === room.level.value;
        return (
          <button
            key={level}
            type="button"
            class="button"
            aria-current={isHere}
            onClick={() => {
              popover.value = undefined;
              if (!isHere) room.request({ type: "visit", level });
            }}
          >
            {(isHere ? room.draft.value.plan.name : name) || UNTITLED}
          </button>
        );
      })}
    </section>
  );
}

export function MakeButtons({ table }: { table: Table }): JSX.Element {
  return (
    <div class="row">
      <ActionButton table={table} id="makeLevel" icon="plus" class="button">
        Make a level
      </ActionButton>
      <ActionButton table={table} id="remixLevel" icon="fork" class="button">
        Remix this level
      </ActionButton>
    </div>
  );
}
