import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Tree } from "../../content/tree";
import { drawPreview } from "../../map/preview";
import type { Draft } from "../../model/draft";
import { cellKey } from "../../model/hex";
import type { LevelId, Paint } from "../../protocol/generated";

interface Props {
  tree: Tree;
  level: LevelId;
  paint?: Paint;
}

function byCell(paint: Paint): Draft["paint"] {
  const painted = Object.entries(paint).flatMap(([kind, cells = []]) =>
    cells.map((at) => [cellKey(at), [at, { kind, settings: {} }]] as const),
  );
  return new Map(painted);
}

/** Drawn when it is first scrolled to, since a lobby may have hundreds. */
export function MapPreview({ tree, level, paint = {} }: Props): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const drawing = useRef(Promise.resolve());
  useEffect(() => {
    const element = canvas.current;
    if (!element) return undefined;
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      // In turn, so that the latest is drawn last. The card does its job without a picture.
      const draw = (): Promise<void> => drawPreview(element, tree, level, byCell(paint));
      drawing.current = drawing.current.then(draw).catch(() => {});
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [tree, level, JSON.stringify(paint)]);
  return <canvas ref={canvas} width={560} height={300} />;
}
