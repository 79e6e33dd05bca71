import { type Box, boxAround, clamp, contains, grow, type Vec } from "../../model/vec";

/** In CSS pixels: the length of the arrow from a card, and what a card leaves at the screen's edge. */
const [GAP, MARGIN] = [56, 8];

export function middleOf({ left, top, right, bottom }: Box): Vec {
  return { x: (left + right) / 2, y: (top + bottom) / 2 };
}

export function nearestIn(box: Box, { x, y }: Vec): Vec {
  return { x: clamp(x, box.left, box.right), y: clamp(y, box.top, box.bottom) };
}

function shared(a: Box, b: Box): number {
  const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return Math.max(0, across) * Math.max(0, down);
}

function enclosing(boxes: readonly Box[]): Box {
  return boxAround(
    boxes.flatMap((it) => [
      { x: it.left, y: it.top },
      { x: it.right, y: it.bottom },
    ]),
  );
}

/** On the screen and beside what it speaks of, where it hides the least of that, then of `stones`, then of `spared`. */
export function placeCard(
  marks: readonly Box[],
  size: Vec,
  screen: Vec,
  spared: readonly Box[] = [],
  stones: readonly Box[] = [],
): Box {
  const around = ({ x, y }: Vec): Box => {
    const left = Math.max(MARGIN, Math.min(x - size.x / 2, screen.x - size.x - MARGIN));
    const top = Math.max(MARGIN, Math.min(y - size.y / 2, screen.y - size.y - MARGIN));
    return { left, top, right: left + size.x, bottom: top + size.y };
  };
  const last = marks.at(-1);
  if (!last) return around({ x: screen.x / 2, y: screen.y * 0.7 });
  const [all, { x, y }] = [enclosing(marks), middleOf(last)];
  const beside = ({ left, top, right, bottom }: Box): Vec[] => [
    { x, y: bottom + GAP + size.y / 2 },
    { x, y: top - GAP - size.y / 2 },
    { x: left - GAP - size.x / 2, y },
    { x: right + GAP + size.x / 2, y },
  ];
  // Beside a button may be on top of its panel, so beside the panel is tried as well.
  const panels = spared.filter((box) => contains(box, { x, y }));
  const places = [[], panels, stones]
    .map((more) => enclosing([all, ...more]))
    .flatMap(beside)
    .map(around);
  const hidden = (card: Box, boxes: readonly Box[]): number =>
    boxes.reduce((sum, box) => sum + shared(card, box), 0);
  const cost = (card: Box): number =>
    100 * shared(card, grow(all, GAP / 2)) + 10 * hidden(card, stones) + hidden(card, spared);
  return places.reduce((best, place) => (cost(place) < cost(best) ? place : best));
}
