import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { objects } from "../../app/content";
import { Tree } from "../../content/tree";
import type { LevelEntry, LevelId, LobbyWorld, WorldId } from "../../protocol/generated";
import { LevelLabel } from "../level-label";
import { LiveSandbox } from "./live-sandbox";
import { MapPreview } from "./map-preview";

interface Props {
  /** The first world's sandbox is at the top of the page. */
  isFirst: boolean;
  world: LobbyWorld;
  makeRoom: (world: WorldId, level: LevelId) => void;
  fail: (error: unknown) => void;
}

export function WorldShelf({ world, isFirst, makeRoom, fail }: Props): JSX.Element {
  const { sandbox: live } = world;
  const tree = useMemo(() => new Tree(objects, world.root), [world.root]);
  const levels = useSignal<LevelEntry[]>([]);
  useEffect(() => {
    tree.levels().then((listed) => {
      levels.value = listed;
    }, fail);
  }, [tree]);
  return (
    <section aria-label={world.name}>
      <h2>
        {world.name}
        <small>Pick a level to make a room for it.</small>
      </h2>
      {live && !isFirst && (
        <LiveSandbox sandbox={live} makeRoom={() => makeRoom(world.id, live.level)} />
      )}
      <ol class="level-cards">
        {levels.value.map((level, index) => (
          <li key={level.id}>
            <button
              type="button"
              data-level={level.id}
              onClick={() => makeRoom(world.id, level.id)}
            >
              <MapPreview tree={tree} level={level.id} />
              <LevelLabel level={level} index={index} />
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}
