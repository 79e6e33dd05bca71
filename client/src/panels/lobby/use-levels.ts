import { useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { ownStops } from "../../app/campaign";
import { objects } from "../../app/content";
import { Tree } from "../../content/tree";
import type { Stop } from "../../model/campaign";
import type { LevelEntry, LobbyWorld } from "../../protocol/generated";

/** A world's levels as this player finds them, and the tree that they come from. */
export function useLevels(
  world: LobbyWorld,
  fail: (error: unknown) => void,
): { tree: Tree; stops: Stop[] } {
  const tree = useMemo(() => new Tree(objects, world.root), [world.root]);
  const levels = useSignal<LevelEntry[]>([]);
  useEffect(() => {
    // An older root's answer may come after a newer one's.
    let isWanted = true;
    tree.levels().then((listed) => {
      if (isWanted) levels.value = listed;
    }, fail);
    return () => {
      isWanted = false;
    };
  }, [tree]);
  return { tree, stops: ownStops(world.id, levels.value) };
}
