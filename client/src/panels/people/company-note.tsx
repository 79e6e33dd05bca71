import type { JSX } from "preact";
import type { Table } from "../../app/table";
import { Icon } from "../icon";

/** Says that a press will point, or whose view this is, and frames the panes in their colour. */
export function CompanyNote({ table: { room, company } }: { table: Table }): JSX.Element | null {
  const isPointing = company.isPointing.value;
  const id = isPointing ? room.welcome.value?.you : company.leader.value;
  const person = room.people.value.editors.find((each) => each.id === id);
  if (!person) return null;
  return (
    <div class="company-note" style={{ "--hue": String(person.hue) }}>
      <button
        type="button"
        aria-label={isPointing ? "Stop pointing" : `Stop following ${person.name}`}
        onClick={() => company.letGo()}
      >
        <span>
          {isPointing ? "Pick a rune or a cell to point at" : "Following "}
          {!isPointing && <bdi>{person.name}</bdi>}
        </span>
        <Icon name="close" />
      </button>
    </div>
  );
}
