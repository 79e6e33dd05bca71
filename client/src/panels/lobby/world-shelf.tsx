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
  /** For levels of the campaign. */
  resume: (world: WorldId, level: LevelId) => void;
  fail: (error: unknown) => void;
}

export function WorldShelf({ world, isFirst, makeRoom, resume, fail }: Props): JSX.Element {
  const { sandbox: live } = world;
  const { tree, stops } = useLevels(world, fail);
  return (
    <section aria-label={world.name}>
      <header class="shelf-head">
        <h2>
          {world.name}
          <small>Pick a level, or paint one of your own and publish it.</small>
        </h2>
        <button type="button" class="button accent" onClick={() => makeRoom(world.id, "own-1")}>
          <Icon name="paint" />
          Make a level
        </button>
      </header>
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
            onClick={() => (stop.level.chapter ? resume : makeRoom)(world.id, stop.level.id)}
          >
            {!stop.lockedBy && <MapPreview tree={tree} level={stop.level.id} />}
            <LevelLabel stop={stop} />
          </button>
        )}
      </Chapters>
    </section>
  );
}
