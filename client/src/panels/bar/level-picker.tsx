import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { Icon } from "../icon";
import { Popover } from "../popover";

export function LevelPicker({ table }: { table: Table }): JSX.Element | null {
  const content = table.content.value;
  if (!content) return null;
  const name = <span>{content.sheet.name}</span>;
  if (!table.room.mayEdit.value) return <p class="level-name">{name}</p>;
  const face = (
    <>
      {name}
      <Icon name="down" />
    </>
  );
  return (
    <Popover table={table} name="levels" label="Levels" class="level-name" face={face}>
      <ol class="level-list">
        {content.levels.map(({ id, name, goal, sandbox }, index) => (
          <li key={id}>
            <button
              type="button"
              aria-current={id === content.level}
              onClick={() => {
                table.popover.value = undefined;
                if (id !== content.level) table.room.request({ type: "visit", level: id });
              }}
            >
              <span class="badge">{sandbox ? "∞" : index + 1}</span>
              <strong>{name}</strong>
              <small>{goal}</small>
            </button>
          </li>
        ))}
      </ol>
      <p class="note">Everyone comes along. Each level keeps its design.</p>
    </Popover>
  );
}
