import type { JSX } from "preact";
import type { Person } from "../../protocol/generated";

export function Avatar({ person }: { person: Pick<Person, "name" | "hue"> }): JSX.Element {
  const initials = person.name.split(/\s+/, 2).map((word) => Array.from(word)[0]);
  return (
    <span class="avatar" style={{ "--hue": String(person.hue) }} aria-hidden="true">
      {initials}
    </span>
  );
}
