import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Table } from "../../app/table";
import type { Person } from "../../protocol/generated";
import { Confirming } from "../confirming";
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

function Removal({ table, person }: { table: Table; person: Person }): JSX.Element {
  const renew = useSignal(true);
  return (
    <Confirming
      label={`Remove ${person.name}`}
      face="Remove"
      warning="Their browser will be kept out of this room."
      verb="Remove"
      confirm={() =>
        table.room.request({ type: "remove-person", person: person.id, renew: renew.value })
      }
    >
      <label class="row">
        <input
          type="checkbox"
          checked={renew.value}
          onChange={({ currentTarget }) => {
            renew.value = currentTarget.checked;
          }}
        />
        Renew the link too, so that another browser can't get them in
      </label>
    </Confirming>
  );
}

export function People({ table }: { table: Table }): JSX.Element {
  const { editors, spectators } = table.room.people.value;
  const { you, role } = table.room.welcome.value ?? {};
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
            {role === "host" && person.role !== "host" && <Removal table={table} person={person} />}
          </li>
        ))}
      </ul>
      <p class="note">{spectators === 0 ? "Nobody is watching." : `${spectators} watching.`}</p>
      {table.room.mayEdit.value && <NameField rename={(name) => table.rename(name)} />}
    </Popover>
  );
}
