import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { objects } from "../../app/content";
import { Tree } from "../../content/tree";
import { drawThumbnail } from "../../map/thumbnail";
import type { GalleryCard, Lobby } from "../../protocol/generated";

interface Props {
  card: GalleryCard;
  lobby: Lobby | undefined;
}

export function LevelPicture({ card, lobby }: Props): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const drawing = useRef(Promise.resolve());
  const root = lobby?.worlds.find(({ id }) => id === card.world)?.root;
  useEffect(() => {
    const element = canvas.current;
    if (!element || !root) return;
    // In turn, so that the latest is drawn last. The card does its job without a picture.
    const draw = (): Promise<void> =>
      drawThumbnail(element, new Tree(objects, root), card.thumbnail);
    drawing.current = drawing.current.then(draw).catch(() => {});
  }, [root, card.id, card.revision]);
  return <canvas ref={canvas} class="level-picture" width={560} height={300} />;
}
