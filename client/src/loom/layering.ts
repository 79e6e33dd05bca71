// A layered drawing of one connected graph, after Sugiyama: break the cycles, put each node in a
// column, order each column to cross few edges, and then line nodes up with their neighbours.

export interface Node {
  /** The room that it takes over and under its point. */
  readonly above: number;
  readonly below: number;
  /** Its first value gives the order to start from. */
  y: number;
  column: number;
  readonly ins: Link[];
  readonly outs: Link[];
}

/** One end of an edge. The edge is level when this node lies `offset` under the other. */
export interface Link {
  readonly node: Node;
  readonly offset: number;
}

const SWEEPS = 4;
/** An edge over this many columns at most has a lane kept free in those between. */
const LONGEST_LANE = 5;
const LANE = { above: 16, below: 48 };

export function join(from: Node, to: Node, offset: number): void {
  from.outs.push({ node: to, offset: -offset });
  to.ins.push({ node: from, offset });
}

/** In an order in which only the edges that close a cycle run backwards. */
function inFlowOrder(nodes: readonly Node[]): Node[] {
  const [seen, done] = [new Set<Node>(), [] as Node[]];
  for (const root of [...nodes.filter(({ ins }) => ins.length === 0), ...nodes]) {
    const path = seen.has(root) ? [] : [{ node: root, next: 0 }];
    for (let top = path.at(-1); top; top = path.at(-1)) {
      seen.add(top.node);
      const link = top.node.outs[top.next++];
      if (!link) {
        done.push(top.node);
        path.pop();
      } else if (!seen.has(link.node)) path.push({ node: link.node, next: 0 });
    }
  }
  return done.reverse();
}

function assignColumns(order: readonly Node[]): void {
  const placed = new Set<Node>();
  for (const node of order) {
    const feeders = node.ins.filter((link) => placed.has(link.node));
    node.column = feeders.reduce((most, link) => Math.max(most, link.node.column + 1), 0);
    placed.add(node);
  }
  // What feeds more than it is fed moves up to those it feeds, which shortens the edges.
  for (const node of order.toReversed()) {
    const fed = node.outs.filter((link) => link.node.column > node.column);
    if (fed.length <= node.ins.length) continue;
    node.column = fed.reduce((least, link) => Math.min(least, link.node.column - 1), Infinity);
  }
}

function lanesOf(nodes: readonly Node[]): Node[] {
  const lanes: Node[] = [];
  for (const from of nodes) {
    for (const { node: to } of [...from.outs]) {
      const span = to.column - from.column;
      if (span < 2 || span > LONGEST_LANE) continue;
      let last = from;
      for (let column = from.column + 1; column < to.column; column++) {
        const lane: Node = { ...LANE, y: (from.y + to.y) / 2, column, ins: [], outs: [] };
        join(last, lane, 0);
        lanes.push(lane);
        last = lane;
      }
      join(last, to, 0);
    }
  }
  return lanes;
}

/** Puts each node as near its wish as the others allow, by pooling those that press together. */
function settle(column: Node[], wishOf: (node: Node) => number): void {
  const wishes = column.map((node) => ({ node, wish: wishOf(node), depth: 0 }));
  wishes.sort((a, b) => a.wish - b.wish);
  const pools: { sum: number; size: number }[] = [];
  let depth = 0;
  for (const entry of wishes) {
    entry.depth = depth + entry.node.above;
    depth = entry.depth + entry.node.below;
    const pool = { sum: entry.wish - entry.depth, size: 1 };
    for (let last = pools.at(-1); last; last = pools.at(-1)) {
      if (last.sum / last.size <= pool.sum / pool.size) break;
      [pool.sum, pool.size] = [pool.sum + last.sum, pool.size + last.size];
      pools.pop();
    }
    pools.push(pool);
  }
  const tops = pools.flatMap(({ sum, size }) => new Array<number>(size).fill(sum / size));
  for (const [index, { node, depth }] of wishes.entries()) {
    node.y = (tops[index] ?? 0) + depth;
    column[index] = node;
  }
}

/** Sets the `column` and `y` of each node. */
export function layer(nodes: readonly Node[]): void {
  assignColumns(inFlowOrder(nodes));
  const sparse: Node[][] = [];
  for (const node of [...nodes, ...lanesOf(nodes)].sort((a, b) => a.y - b.y)) {
    const column = sparse[node.column] ?? [];
    sparse[node.column] = column;
    column.push(node);
  }
  const columns = sparse.filter(Boolean);
  for (const [index, column] of columns.entries()) {
    for (const node of column) node.column = index;
    settle(column, () => 0);
  }
  const sweep = (order: Node[][], side: "ins" | "outs"): void => {
    for (const column of order) {
      settle(column, (node) => {
        const forward = node[side].filter(
          (link) => link.node.column < node.column === (side === "ins"),
        );
        const sum = forward.reduce((total, link) => total + link.node.y + link.offset, 0);
        return forward.length > 0 ? sum / forward.length : node.y;
      });
    }
  };
  for (let round = 0; round < SWEEPS; round++) {
    sweep(columns, "ins");
    sweep(columns.toReversed(), "outs");
  }
  sweep(columns, "ins");
}
