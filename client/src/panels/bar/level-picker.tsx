import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { Icon } from "../icon";
import { LevelLabel } from "../level-label";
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
        {content.levels.map((level, index) => (
          <li key={level.id}>
            <button
              type="button"
              aria-current={level.id === content.level}
              onClick={() => {
                table.popover.value = undefined;
                if (level.id !== content.level)
                  table.room.request({ type: "visit", level: level.id });
              }}
            >
              <LevelLabel level={level} index={index} />
            </button>
          </li>
        ))}
      </ol>
      <p class="note">Everyone comes along. Each level keeps its design.</p>
    </Popover>
  );
}
