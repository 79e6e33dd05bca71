import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { account } from "../../app/account";
import { hostLink } from "../../app/address";
import { forgetVisit, forgottenRooms, MAX_VISITS, type Visit, visits } from "../../app/memory";
import { ago } from "../ago";
import { Icon } from "../icon";

function withHosted(visited: Visit[]): Visit[] {
  const known = new Set([...visited.map(({ room }) => room), ...forgottenRooms()]);
  const hosted = (account.value?.rooms ?? [])
    .filter(({ room }) => !known.has(room))
    .map((it) => ({ ...it, link: hostLink(it.room), mayEdit: true, time: it.time * 1000 }));
  return [...visited, ...hosted].sort((a, b) => b.time - a.time).slice(0, MAX_VISITS);
}

export function RecentRooms(): JSX.Element | null {
  const visited = useSignal(visits());
  const rooms = withHosted(visited.value);
  if (rooms.length === 0) return null;
  return (
    <section aria-label="Your rooms">
      <h2>Your rooms</h2>
      <ul class="recent-rooms">
        {rooms.map(({ room, name, level, link, mayEdit, time }) => (
          <li key={room}>
            <a href={link}>
              <strong>
                <bdi>{name}</bdi>
              </strong>
              <small>
                {[level, !mayEdit && "watching", ago(time)].filter(Boolean).join(" · ")}
              </small>
            </a>
            <button
              type="button"
              class="tool"
              aria-label={`Forget ${name}`}
              title="Take it off this list. The room itself stays."
              onClick={() => {
                forgetVisit(room);
                visited.value = visits();
              }}
            >
              <Icon name="close" />
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
