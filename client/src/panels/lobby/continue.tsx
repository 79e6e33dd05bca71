import type { JSX } from "preact";
import { stopToContinue } from "../../model/campaign";
import type { LevelId, LobbyWorld, WorldId } from "../../protocol/generated";
import { Icon } from "../icon";
import { useLevels } from "./use-levels";

interface Props {
  world: LobbyWorld;
  resume: (world: WorldId, level: LevelId) => void;
  fail: (error: unknown) => void;
}

export function Continue({ world, resume, fail }: Props): JSX.Element | null {
  const level = stopToContinue(useLevels(world, fail).stops)?.level;
  if (!level) return null;
  return (
    <button
      type="button"
      class="button primary large continue"
      onClick={() => resume(world.id, level.id)}
    >
      <span>Continue: {level.name}</span>
      <Icon name="onward" />
    </button>
  );
}
