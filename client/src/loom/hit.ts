import { type Box, clamp, contains, distance, grow, type Vec } from "../model/vec";
import {
  type Curve,
  type Layout,
  type Port,
  pointAlong,
  type Side,
  STONE,
  type Stone,
  type Strand,
} from "./layout";

export type Hit =
  | { readonly type: "port"; readonly port: Port }
  | { readonly type: "stone"; readonly stone: Stone }
  | { readonly type: "strand"; readonly strand: Strand };

/** In CSS pixels. */
const PORT_GRIP = 12;
const STRAND_GRIP = 7;
const SNAP_REACH = 30;
const CURVE_PIECES = 24;

export function boundsOf({ x, y, height }: Stone): Box {
  return { left: x - STONE / 2, right: x + STONE / 2, top: y - height / 2, bottom: y + height / 2 };
}

function nearest(ports: Iterable<Port>, at: Vec, reach: number): Port | undefined {
  let best: Port | undefined;
  for (const port of ports) {
    if (distance(port, at) <= (best ? distance(best, at) : reach)) best = port;
  }
  return best;
}

function distanceToCurve(curve: Curve, at: Vec): number {
  let least = Infinity;
  let a = curve[0];
  for (let piece = 1; piece <= CURVE_PIECES; piece++) {
    const b = pointAlong(curve, piece / CURVE_PIECES);
    const [dx, dy] = [b.x - a.x, b.y - a.y];
    const t = clamp(((at.x - a.x) * dx + (at.y - a.y) * dy) / (dx * dx + dy * dy || 1), 0, 1);
    least = Math.min(least, distance(at, { x: a.x + dx * t, y: a.y + dy * t }));
    a = b;
  }
  return least;
}

function stonesNear({ stones }: Layout, at: Vec, reach: number): Stone[] {
  return [...stones.values()].filter((stone) => contains(grow(boundsOf(stone), reach), at));
}

export function hitAt(layout: Layout, at: Vec, zoom: number): Hit | undefined {
  // From afar, ports must not crowd out their stone.
  const grip = clamp(PORT_GRIP / zoom, 9, 18);
  for (const stone of stonesNear(layout, at, STONE / 2).reverse()) {
    const port = nearest([...stone.input, ...stone.output], at, grip);
    if (port) return { type: "port", port };
    if (contains(boundsOf(stone), at)) return { type: "stone", stone };
  }
  const reach = STRAND_GRIP / zoom;
  const strand = layout.strands.findLast(
    ({ bounds, curve }) => contains(grow(bounds, reach), at) && distanceToCurve(curve, at) <= reach,
  );
  return strand && { type: "strand", strand };
}

/** Where a thread from `start` would be tied: a port nearby, or the nearest of the stone below. */
export function snapPort(layout: Layout, start: Port, at: Vec, zoom: number): Port | undefined {
  const side: Side = start.side === "input" ? "output" : "input";
  const reach = SNAP_REACH / Math.min(zoom, 1);
  const near = stonesNear(layout, at, reach + STONE);
  const below = near.findLast((stone) => stone.id !== start.rune && contains(boundsOf(stone), at));
  const ports = near.flatMap((stone) => stone[side]);
  return below ? nearest(below[side], at, Infinity) : nearest(ports, at, reach);
}
