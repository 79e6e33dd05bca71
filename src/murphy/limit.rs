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

/// When no more than this can still win, further steps don't matter.
const NEGLIGIBLE: f64 = 1e-13;

pub struct Within {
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

pub fn won_within(chain: &Chain, graph: &Graph, limit: u32, meter: &Meter) -> Within {
    let mover = Mover { chain, graph, weights: chain.plain_weights() };
    let mut blocks = Blocks::new(chain.states, chain.edges.len(), meter);
    let sums = 1 + 2 * blocks.as_ref().map_or(0, Blocks::count) as u32;
    let (mut now, mut next) = (vec![0.0; chain.states], vec![0.0; chain.states]);
    now[0] = 1.0;
    // States are numbered breadth first, so only those below `reached` can have been got to.
    let (mut all, mut stop) = (Moved { reached: 1, ..Moved::default() }, None);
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
        stop = meter.check(0).err().filter(|_| all.open >= NEGLIGIBLE);
        if all.open < NEGLIGIBLE || stop.is_some() {
            break;
        }
    }
    let (Moved { won, unknown, open, .. }, error) = (&all, 2.0 * all.rounded * ROUNDING);
    Within { least: (won - error).max(0.0), most: (won + open + unknown + error).min(1.0), stop }
}
