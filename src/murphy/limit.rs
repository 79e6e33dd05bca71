//! The probability of winning within a level's limit, by moving the odds forward a step at a time.

use std::ops::Range;

use super::{
    Stop,
    blocks::Blocks,
    budget::Meter,
    chain::{Chain, Target},
    graph::{Graph, Reach},
    wide::ROUNDING,
};

/// When what can still win is no more than this share of what has, further steps don't matter.
const NEGLIGIBLE: f64 = 1e-12;

pub struct Within {
    /// What was won in the steps that were taken.
    pub odds: f64,
    pub least: f64,
    pub most: f64,
    pub stop: Option<Stop>,
}

/// Where the odds of some states went in one step.
#[derive(Default)]
struct Moved {
    won: f64,
    unknown: f64,
    /// What went on to other states.
    open: f64,
    /// One past the last state that got any.
    reached: usize,
    /// Each addition errs by at most a rounding of its result, so the results are totted up.
    rounded: f64,
}

struct Mover<'a> {
    chain: &'a Chain,
    graph: &'a Graph,
    weights: Vec<f64>,
}

impl Mover<'_> {
    fn step(&self, states: Range<usize>, now: &[f64], next: &mut [f64]) -> Moved {
        let mut moved = Moved::default();
        for state in states {
            let (odds, reach) = (now[state], self.graph.reach[state]);
            if odds < f64::MIN_POSITIVE || !(reach.has(Reach::WIN) || reach.has(Reach::UNKNOWN)) {
                continue;
            } else if state >= self.chain.explored() {
                moved.unknown += odds;
            }
            for edge in self.chain.row(state) {
                let share = odds * self.weights[edge.weight as usize];
                if let Some(to) = edge.to.state() {
                    next[to] += share;
                    moved.rounded += next[to];
                    moved.open += share;
                    moved.reached = moved.reached.max(to + 1);
                } else if edge.to == Target::WON {
                    moved.won += share;
                    moved.rounded += moved.won;
                }
            }
        }
        moved
    }
}

/// Whether a win, or a state that was not explored, is within `limit` steps of the deal.
fn may_win(chain: &Chain, limit: u32) -> bool {
    // States are numbered breadth first, so those that are equally far away are a range.
    let mut layer = 0..1;
    for _ in 0..=limit {
        let mut end = layer.end;
        for edge in layer.clone().flat_map(|state| chain.row(state)) {
            if edge.to == Target::WON {
                return true;
            }
            end = end.max(edge.to.state().map_or(0, |to| to + 1));
        }
        if layer.end > chain.explored() {
            return true;
        }
        layer = layer.end..end;
    }
    false
}

pub fn won_within(chain: &Chain, graph: &Graph, limit: u32, meter: &Meter) -> Within {
    if !may_win(chain, limit) {
        return Within { odds: 0.0, least: 0.0, most: 0.0, stop: None };
    }
    let mover = Mover { chain, graph, weights: chain.plain_weights() };
    let mut blocks = Blocks::new(chain.states, chain.edges.len(), meter);
    let sums = 1 + 2 * blocks.as_ref().map_or(0, Blocks::count) as u32;
    let (mut now, mut next) = (vec![0.0; chain.states], vec![0.0; chain.states]);
    now[0] = 1.0;
    // States are numbered breadth first, so only those below `reached` can have been got to.
    let (mut all, mut stop) = (Moved { reached: 1, ..Moved::default() }, None);
    let mut moves = 0.0;
    // The first move is the deal.
    for moves_left in (0..=limit).rev() {
        let reached = all.reached;
        let parts = match &mut blocks {
            Some(blocks) if reached > chain.states / 4 => {
                let parts = blocks.each(reached, |states, next| mover.step(states, &now, next));
                blocks.drain_into(&mut next);
                parts
            }
            _ => vec![mover.step(0..reached, &now, &mut next)],
        };
        now[..reached].fill(0.0);
        std::mem::swap(&mut now, &mut next);
        all.open = 0.0;
        for Moved { won, unknown, open, reached, rounded } in parts {
            (all.won, all.unknown) = (all.won + won, all.unknown + unknown);
            all.open += if moves_left == 0 { 0.0 } else { open };
            all.reached = all.reached.max(reached);
            all.rounded += rounded + all.won + (open + won) * f64::from(chain.roundings + sums);
        }
        moves += 1.0;
        if all.open <= NEGLIGIBLE * (all.won + all.unknown) {
            break;
        } else if let Err(spent) = meter.check(0) {
            stop = Some(spent);
            break;
        }
    }
    // Nothing is subtracted, so the error is also relative: a move rounds a figure at most once for
    // each edge. That is the closer bound for tiny odds, but for what underflows.
    let roundings = moves * (chain.edges.len() as f64 + f64::from(chain.roundings + 2 * sums));
    let error = |odds: f64| {
        2.0 * ROUNDING * all.rounded.min(odds * roundings) + 2.0 * roundings * f64::MIN_POSITIVE
    };
    let (odds, most) = (all.won, all.won + all.open + all.unknown);
    Within { odds, least: (odds - error(odds)).max(0.0), most: (most + error(most)).min(1.0), stop }
}
