//! The probability of winning within a level's limit, by moving the odds forward a step at a time.

use super::{
    Stop,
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

pub fn won_within(chain: &Chain, graph: &Graph, limit: u32, meter: &Meter) -> Within {
    let weights = chain.plain_weights();
    let (mut now, mut next) = (vec![0.0; chain.states], vec![0.0; chain.states]);
    now[0] = 1.0;
    // States are numbered breadth first, so only those below `reached` can have been got to.
    let (mut reached, mut won, mut unknown, mut open) = (1, 0.0, 0.0, 0.0);
    // Each addition errs by at most a rounding of its result, so the results are totted up.
    let mut rounded = 0.0;
    let mut stop = None;
    // The first move is the deal.
    for moves_left in (0..=limit).rev() {
        let mut won_now = 0.0;
        open = 0.0;
        for state in 0..reached {
            let odds = std::mem::take(&mut now[state]);
            if odds < f64::MIN_POSITIVE {
                continue;
            } else if state >= chain.explored() {
                unknown += odds;
            }
            for edge in chain.row(state) {
                let share = odds * weights[edge.weight as usize];
                match edge.to.state() {
                    Some(to)
                        if graph.reach[to].has(Reach::WIN)
                            || graph.reach[to].has(Reach::UNKNOWN) =>
                    {
                        next[to] += share;
                        rounded += next[to];
                        open += share;
                        reached = reached.max(to + 1);
                    }
                    None if edge.to == Target::WON => {
                        won_now += share;
                        rounded += won_now;
                    }
                    _ => {}
                }
            }
        }
        won += won_now;
        rounded += won + (open + won_now) * f64::from(chain.roundings + 1);
        std::mem::swap(&mut now, &mut next);
        if moves_left == 0 {
            open = 0.0;
        }
        stop = meter.check(0).err().filter(|_| open >= NEGLIGIBLE);
        if open < NEGLIGIBLE || stop.is_some() {
            break;
        }
    }
    let error = 2.0 * rounded * ROUNDING;
    Within { least: (won - error).max(0.0), most: (won + open + unknown + error).min(1.0), stop }
}
