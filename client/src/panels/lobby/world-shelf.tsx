import type { JSX } from "preact";
import type { LevelId, LobbyWorld, WorldId } from "../../protocol/generated";
import { CampaignPreferences, Chapters } from "../campaign/chapters";
import { Icon } from "../icon";
import { LevelLabel } from "../level-label";
import { LiveSandbox } from "./live-sandbox";
import { MapPreview } from "./map-preview";
import { useLevels } from "./use-levels";

interface Props {
  /** The first world's sandbox is at the top of the page. */
  isFirst: boolean;
  world: LobbyWorld;
  makeRoom: (world: WorldId, level: LevelId) => void;
  fail: (error: unknown) => void;
}

export function WorldShelf({ world, isFirst, makeRoom, fail }: Props): JSX.Element {
  const { sandbox: live } = world;
  const { tree, stops } = useLevels(world, fail);
  return (
    <section aria-label={world.name}>
      <h2>
        {world.name}
        <small>Pick a level to make a room for it.</small>
      </h2>
      {live && !isFirst && (
        <LiveSandbox sandbox={live} makeRoom={() => makeRoom(world.id, live.level)} />
      )}
      <CampaignPreferences stops={stops} />
      <Chapters stops={stops} class="level-cards">
        {(stop) => (
          <button
            type="button"
            data-level={stop.level.id}
            disabled={!!stop.lockedBy}
            onClick={() => makeRoom(world.id, stop.level.id)}
          >
            {!stop.lockedBy && <MapPreview tree={tree} level={stop.level.id} />}
            <LevelLabel stop={stop} />
          </button>
        )}
      </Chapters>
      <p class="row make-a-level">
        <button type="button" class="button" onClick={() => makeRoom(world.id, "own-1")}>
          <Icon name="paint" />
          Make a level
        </button>
        <span class="note">Paint a map of your own with friends, and publish it.</span>
      </p>
    </section>
  );
}
