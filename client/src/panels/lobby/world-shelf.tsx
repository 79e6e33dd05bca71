import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { objects } from "../../app/content";
import { Tree } from "../../content/tree";
import { drawPreview } from "../../map/preview";
import type { LevelEntry, LevelId, LobbyWorld, WorldId } from "../../protocol/generated";
import { LevelLabel } from "../level-label";
import { LiveSandbox } from "./live-sandbox";

interface Props {
  /** The first world's sandbox is at the top of the page. */
  isFirst: boolean;
  world: LobbyWorld;
  makeRoom: (world: WorldId, level: LevelId) => void;
  fail: (error: unknown) => void;
}

/** Drawn when it is first scrolled to, since a world may have hundreds of levels. */
function Preview({ tree, level }: { tree: Tree; level: LevelId }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const element = canvas.current;
    if (!element) return undefined;
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      // The card does its job without a picture.
      drawPreview(element, tree, level).catch(() => {});
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [tree, level]);
  return <canvas ref={canvas} width={560} height={300} />;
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
              <Preview tree={tree} level={level.id} />
              <LevelLabel level={level} index={index} />
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}
