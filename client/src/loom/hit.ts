import {
  type Box,
  boxAround,
  clamp,
  contains,
  distance,
  grow,
  overlaps,
  type Vec,
} from "../model/vec";
import { captionBox, captionOf, magnification, TITLE } from "./caption";
import { distanceToSegment, eachPiece, segmentsCross } from "./curves";
import {
  type Layout,
  type Port,
  type Side,
  type Slip,
  STONE,
  type Stone,
  type Strand,
} from "./layout";
import { widthOf } from "./lettering";
import { DETAIL_ZOOM } from "./weave";

export type Hit =
  | { readonly type: "port"; readonly port: Port }
  | { readonly type: "stone"; readonly stone: Stone; readonly part?: "title" | "settings" }
  | { readonly type: "note"; readonly note: Slip }
  | { readonly type: "strand"; readonly strand: Strand };

/** In CSS pixels. */
const GRIPS = {
  mouse: { port: 12, strand: 7, words: 0, snap: 30 },
  touch: { port: 24, strand: 16, words: 8, snap: 40 },
};
/** So near a stone's upright middle line no port is hit, or a small stone could not be picked up. */
const CORE = 22;
/** How far from a stone's edge its words may reach. */
const WORDS_REACH = 120;

export function boundsOf({ x, y, height }: Stone): Box {
  return { left: x - STONE / 2, right: x + STONE / 2, top: y - height / 2, bottom: y + height / 2 };
}

/** Around a stone and all that is written below it. */
export function extentOf(stone: Stone): Box {
  const { left, right, bottom } = captionBox(stone);
  const half = Math.max(STONE, right - left) / 2;
  return { left: stone.x - half, right: stone.x + half, top: stone.y - stone.height / 2, bottom };
}

export function titleBox(stone: Stone): Box {
  const half = widthOf(captionOf(stone).title, TITLE.size) / 2 + 2;
  const top = stone.y + stone.height / 2;
  return { left: stone.x - half, right: stone.x + half, top, bottom: top + TITLE.height };
}

export function opposite(side: Side): Side {
  return side === "input" ? "output" : "input";
}

function nearest(ports: Iterable<Port>, at: Vec, reach: number): Port | undefined {
  let best: Port | undefined;
  for (const port of ports) {
    if (distance(port, at) <= (best ? distance(best, at) : reach)) best = port;
  }
  return best;
}

// A scan of a few numbers for each stone costs less than an index that every edit would outdate.
export function stonesIn({ resting }: Layout, { left, top, right, bottom }: Box): Stone[] {
  return resting.stones.filter(
    ({ x, y, height }) =>
      x + STONE / 2 >= left &&
      x - STONE / 2 <= right &&
      y + height / 2 >= top &&
      y - height / 2 <= bottom,
  );
}

export function stonesNear(layout: Layout, at: Vec, reach: number): Stone[] {
  return stonesIn(layout, grow(boxAround([at]), reach));
}

export function strandAt({ resting }: Layout, at: Vec, reach: number): Strand | undefined {
  const box = grow(boxAround([at]), reach);
  let [best, least] = [undefined as Strand | undefined, reach];
  for (const strand of resting.strands) {
    if (!overlaps(strand.bounds, box)) continue;
    eachPiece(strand.curve, box, (from, to) => {
      const far = distanceToSegment(at, from, to);
      if (far <= least) [best, least] = [strand, far];
    });
  }
  return best;
}

/** The threads that a straight stroke goes through. */
export function strandsAcross({ resting }: Layout, a: Vec, b: Vec): Strand[] {
  const box = boxAround([a, b]);
  return resting.strands.filter(({ bounds, curve }) => {
    if (!overlaps(bounds, box)) return false;
    let isCut = false;
    eachPiece(curve, box, (from, to) => {
      isCut ||= segmentsCross(from, to, a, b);
    });
    return isCut;
  });
}

export function hitAt(layout: Layout, at: Vec, zoom: number, touch = false): Hit | undefined {
  const grips = touch ? GRIPS.touch : GRIPS.mouse;
  const near = stonesNear(layout, at, WORDS_REACH).reverse();
  const below = near.find((stone) => contains(boundsOf(stone), at));
  if (!below || Math.abs(at.x - below.x) >= CORE) {
    const ports = (below ? [below] : near).flatMap((stone) => [...stone.input, ...stone.output]);
    const port = nearest(ports, at, clamp(grips.port / zoom, 9, 1.5 * grips.port));
    if (port) return { type: "port", port };
  }
  if (below) return { type: "stone", stone: below };

  for (const stone of zoom >= DETAIL_ZOOM ? near : []) {
    const [settings, foot] = [captionBox(stone), stone.y + stone.height / 2];
    const times = magnification(stone, zoom);
    const within = { x: stone.x + (at.x - stone.x) / times, y: foot + (at.y - foot) / times };
    if (settings.right > settings.left && contains(grow(settings, grips.words / zoom), within)) {
      return { type: "stone", stone, part: "settings" };
    }
    if (contains(titleBox(stone), within)) return { type: "stone", stone, part: "title" };
  }
  const note = layout.resting.notes.findLast(({ box }) => contains(box, at));
  if (note) return { type: "note", note };
  const strand = strandAt(layout, at, grips.strand / zoom);
  return strand && { type: "strand", strand };
}

/** Where a thread from `start` would be tied: a port nearby, or the nearest of the stone below. */
export function snapPort(
  layout: Layout,
  start: Port,
  at: Vec,
  zoom: number,
  touch = false,
): Port | undefined {
  const side = opposite(start.side);
  const reach = (touch ? GRIPS.touch : GRIPS.mouse).snap / Math.min(zoom, 1);
  const near = stonesNear(layout, at, reach + STONE);
  const below = near.findLast((stone) => stone.id !== start.rune && contains(boundsOf(stone), at));
  if (below) return nearest(below[side], at, Infinity);
  // A rune's own ports are always close by, so tying it to itself takes a good aim.
  const ports = near
    .flatMap((stone) => stone[side])
    .filter((port) => port.rune !== start.rune || distance(port, at) < CORE);
  return nearest(ports, at, reach);
}

/** A port as it lies now, if it is still there. */
export function portIn(
  layout: Layout,
  { rune, side, name }: Omit<Port, keyof Vec>,
): Port | undefined {
  return layout.stones.get(rune)?.[side].find((port) => port.name === name);
}

export function endOf(layout: Layout, { thread }: Strand, side: Side): Port | undefined {
  const [rune, name] = side === "input" ? [thread.to, thread.input] : [thread.from, thread.output];
  return portIn(layout, { rune, side, name });
}
