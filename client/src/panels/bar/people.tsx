import { useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { ACTIONS } from "../../app/actions";
import type { Table } from "../../app/table";
import type { Person } from "../../protocol/generated";
import { Confirming } from "../confirming";
import { Icon } from "../icon";
import { NameField } from "../name-field";
import { Avatar } from "../people/avatar";
import { Popover } from "../popover";

const MAX_FACES = 4;

interface FollowProps {
  table: Table;
  person: Person;
  class: string;
  children: ComponentChildren;
}

function Follow({ table: { company, popover }, person, ...props }: FollowProps): JSX.Element {
  const isFollowed = company.leader.value === person.id;
  return (
    <button
      type="button"
      class={props.class}
      style={{ "--hue": String(person.hue) }}
      aria-label={`Follow ${person.name}`}
      aria-pressed={isFollowed}
      title={`Follow ${person.name}`}
      onClick={({ detail: clicks, currentTarget }) => {
        if (clicks > 0) currentTarget.blur();
        company.follow(isFollowed ? undefined : person.id);
        popover.value = undefined;
      }}
    >
      {props.children}
    </button>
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
  const friends = editors.filter(({ id }) => id !== you);
  const face = (
    <>
      <span class="count" title={`${editors.length} weaving`}>
        <Icon name="people" />
        {editors.length}
      </span>
      {spectators > 0 && (
        <span class="count spectators" title={`${spectators} watching`}>
          <Icon name="eye" />
          {spectators.toLocaleString("en")}
        </span>
      )}
    </>
  );
  return (
    <>
      <span class="roomy friends">
        {friends.slice(0, MAX_FACES).map((person) => (
          <Follow key={person.id} table={table} person={person} class="face">
            <Avatar person={person} />
          </Follow>
        ))}
      </span>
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
              {person.id !== you && (
                <Follow table={table} person={person} class="tool">
                  <Icon name="follow" />
                </Follow>
              )}
              {role === "host" && person.role !== "host" && (
                <Removal table={table} person={person} />
              )}
            </li>
          ))}
        </ul>
        <p class="note">{spectators === 0 ? "Nobody is watching." : `${spectators} watching.`}</p>
        {table.room.mayEdit.value && (
          <>
            <NameField />
            <button type="button" class="button" onClick={() => ACTIONS.account.run(table)}>
              <Icon name="passkey" />
              Your account
            </button>
          </>
        )}
      </Popover>
    </>
  );
}
