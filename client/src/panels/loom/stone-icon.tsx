import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Content, pictureOf } from "../../canvas/media";
import { STONE } from "../../loom/layout";
import { MARGIN, stonePicture } from "../../loom/stone-art";
import type { RuneKind } from "../../protocol/generated";

const SIZE = 52;

/** The very stone that the loom draws, small. */
export function StoneIcon({ content, kind }: { content: Content; kind?: RuneKind }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const arrivals = content.assets.arrivals.value;
  const [family, icon] = [kind?.family, pictureOf(content, kind?.icon)];
  useLayoutEffect(() => {
    const pen = canvas.current?.getContext("2d");
    if (!pen) return;
    const scale = (SIZE * devicePixelRatio) / (STONE + 2 * MARGIN);
    const picture = stonePicture(family, icon, STONE, scale);
    Object.assign(pen.canvas, { width: picture.width, height: picture.height });
    pen.drawImage(picture, 0, 0);
  }, [family, icon, arrivals]);
  return <canvas class="stone-icon" ref={canvas} />;
}
