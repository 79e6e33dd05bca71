import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { forgetVisit, visits } from "../../app/memory";
import { ago } from "../ago";
import { Icon } from "../icon";

export function RecentRooms(): JSX.Element | null {
  const rooms = useSignal(visits());
  if (rooms.value.length === 0) return null;
  return (
    <section aria-label="Your rooms">
      <h2>Your rooms</h2>
      <ul class="recent-rooms">
        {rooms.value.map(({ room, name, level, link, mayEdit, time }) => (
          <li key={room}>
            <a href={link}>
              <strong>
                <bdi>{name}</bdi>
              </strong>
              <small>{[level, ...(mayEdit ? [] : ["watching"]), ago(time)].join(" · ")}</small>
            </a>
            <button
              type="button"
              class="tool"
              aria-label={`Forget ${name}`}
              title="Take it off this list. The room itself stays."
              onClick={() => {
                forgetVisit(room);
                rooms.value = visits();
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
