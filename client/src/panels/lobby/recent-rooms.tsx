import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { forgetVisit, visits } from "../../app/memory";
import { Icon } from "../icon";

function ago(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  const words = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
  if (minutes < 1) return "just now";
  if (minutes < 60) return words.format(-minutes, "minute");
  if (minutes < 24 * 60) return words.format(-Math.floor(minutes / 60), "hour");
  return words.format(-Math.floor(minutes / (24 * 60)), "day");
}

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
              <strong>{name}</strong>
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
