import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { roomLink } from "../../app/address";
import { objects } from "../../app/content";
import { Tree } from "../../content/tree";
import type { Hash, ListedRoom, Lobby } from "../../protocol/generated";
import { MapPreview } from "./map-preview";

function headCount({ editors, spectators }: ListedRoom): string {
  const counts = [editors > 0 && `${editors} weaving`, spectators > 0 && `${spectators} watching`];
  return counts.filter(Boolean).join(" · ") || "Nobody is there now";
}

function Card({ listed, root }: { listed: ListedRoom; root: Hash }): JSX.Element {
  const tree = useMemo(() => new Tree(objects, root), [root]);
  const names = useSignal(new Map<string, string>());
  useEffect(() => {
    const named = tree.levels().then((levels) => {
      names.value = new Map(levels.map(({ id, name }) => [id, name]));
    });
    // The world's own shelf tells of the failure.
    named.catch(() => {});
  }, [tree]);
  const isLive = listed.editors + listed.spectators > 0;
  return (
    <a href={roomLink("watch", listed.room, listed.token)}>
      <MapPreview tree={tree} level={listed.level} paint={listed.paint} />
      <strong>
        <bdi>{listed.name}</bdi>
      </strong>
      <small>{names.value.get(listed.level) ?? listed.level}</small>
      <small class={`head-count ${isLive ? "live" : ""}`}>{headCount(listed)}</small>
    </a>
  );
}

export function ListedRooms({ lobby: { rooms, worlds } }: { lobby: Lobby }): JSX.Element | null {
  if (rooms.length === 0) return null;
  return (
    <section aria-label="Rooms to watch">
      <h2>Rooms to watch</h2>
      <ul class="level-cards listed-rooms">
        {rooms.map((listed) => {
          const root = worlds.find(({ id }) => id === listed.world)?.root;
          return <li key={listed.room}>{root && <Card listed={listed} root={root} />}</li>;
        })}
      </ul>
    </section>
  );
}
