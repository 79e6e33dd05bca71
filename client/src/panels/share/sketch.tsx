import type { JSX } from "preact";
import { STONE } from "../../loom/layout";
import { boxOf, type Fragment } from "../../model/fragment";
import type { Kinds } from "../../model/kinds";
import { grow } from "../../model/vec";

/** More would only blur. */
const MOST = 200;

/** A fragment's shape at a glance: a dot for each rune, in its family's colour. */
export function Sketch({ fragment, kinds }: { fragment: Fragment; kinds?: Kinds }): JSX.Element {
  const runes = new Map([...fragment.runes].slice(0, MOST));
  const notes = fragment.notes.slice(0, MOST);
  const { left, top, right, bottom } = grow(boxOf({ runes, notes, threads: [] }), STONE);
  const [width, height] = [right - left, bottom - top];
  const side = Math.max(STONE * 1.2, width / 16, height / 12);
  const lines = fragment.threads.flatMap(({ from, to }) => {
    const [start, end] = [runes.get(from), runes.get(to)];
    return start && end ? `M${start.at}L${end.at}` : [];
  });
  const marks = [
    ...notes.map(({ at }) => ({ at, look: "note" })),
    ...[...runes.values()].map(({ at, kind }) => ({ at, look: kinds?.runes.get(kind)?.family })),
  ];
  return (
    <svg class="sketch" viewBox={`${left} ${top} ${width} ${height}`} aria-hidden="true">
      <path d={lines.slice(0, 2 * MOST).join("")} />
      {marks.map(({ at: [x, y], look }, index) => (
        <rect
          key={index}
          data-look={look}
          x={x - side / 2}
          y={y - side / 2}
          width={side}
          height={side}
          rx={side / 4}
        />
      ))}
    </svg>
  );
}
