import type { JSX } from "preact";
import type { Table } from "../../app/table";
import type { Person } from "../../protocol/generated";
import { Icon } from "../icon";
import { NameField } from "../name-field";
import { Popover } from "../popover";

const MAX_FACES = 5;

function Avatar({ person: { name, hue } }: { person: Person }): JSX.Element {
  const initials = name.split(/\s+/, 2).map((word) => Array.from(word)[0]);
  return (
    <span class="avatar" style={{ "--hue": String(hue) }} title={name} aria-hidden="true">
      {initials}
    </span>
  );
}

export function People({ table }: { table: Table }): JSX.Element {
  const { editors, spectators } = table.room.people.value;
  const you = table.room.welcome.value?.you;
  const face = (
    <>
      {editors.slice(0, MAX_FACES).map((person) => (
        <Avatar key={person.id} person={person} />
      ))}
      {editors.length > MAX_FACES && <span class="count">+{editors.length - MAX_FACES}</span>}
      {spectators > 0 && (
        <span class="count">
          <Icon name="eye" />
          {spectators}
        </span>
      )}
    </>
  );
  return (
    <Popover table={table} name="people" label="People" class="faces" face={face}>
      <ul class="people">
        {editors.map((person) => (
          <li key={person.id}>
            <Avatar person={person} />
            <bdi>{person.name}</bdi>
            <small>
              {person.role}
              {person.id === you && ", you"}
            </small>
          </li>
        ))}
      </ul>
      <p class="note">{spectators === 0 ? "Nobody is watching." : `${spectators} watching.`}</p>
      {table.room.mayEdit.value && <NameField rename={(name) => table.rename(name)} />}
    </Popover>
  );
}
