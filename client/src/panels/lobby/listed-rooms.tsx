import type { JSX } from "preact";
import { roomLink } from "../../app/address";
import type { ListedRoom } from "../../protocol/generated";

function headCount({ editors, spectators }: ListedRoom): string {
  const counts = [editors > 0 && `${editors} weaving`, spectators > 0 && `${spectators} watching`];
  return counts.filter(Boolean).join(" · ") || "Nobody is there now";
}

export function ListedRooms({ rooms }: { rooms: readonly ListedRoom[] }): JSX.Element | null {
  if (rooms.length === 0) return null;
  return (
    <section aria-label="Rooms to watch">
      <h2>Rooms to watch</h2>
      <ul class="recent-rooms">
        {rooms.map((listed) => (
          <li key={listed.room}>
            <a href={roomLink("watch", listed.room, listed.token)}>
              <strong>
                <bdi>{listed.name}</bdi>
              </strong>
              <small>{headCount(listed)}</small>
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}
