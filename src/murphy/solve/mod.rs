//! A chain's numbers, one strongly connected component at a time.
//!
//! Iteration is quick, and its answer is only taken with a bound that is checked afterwards from
//! the residual. Where it crawls, states are eliminated without any subtraction, which is accurate
//! however stiff the chain is.

mod eliminate;
mod iterate;
mod krylov;
mod matrix;
mod parts;
mod seep;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use parts::Part;
pub use parts::Parts;
use twofloat::TwoFloat;

use super::{
    Stop,
    budget::{Meter, NARROWING},
    chain::START,
    graph::Reach,
    wide::{ROUNDING, Wide},
};
use crate::model::Cell;

/// The error allowed in all, so that bounds end up less than 1e-9 apart.
const TOLERANCE: f64 = 4.8e-10;
/// Components up to this size go straight to elimination.
const SMALL: usize = 32;
/// The first turn of each method. Later turns are four times as long as the one before.
const SWEEPS: usize = 400;
const ELIMINATIONS_PER_EDGE: usize = 20;
/// An error that is lived with, after a few turns, rather than spend all the budget on it.
const BEARABLE: f64 = 1e-6;
/// An end's size is known once its odds are this many times what could have swamped them.
const SHARP: f64 = 1e3;

#[derive(Clone, Copy, PartialEq)]
enum Ask {
    /// Given the odds of entering at each state, how often is each visited?
    Visits,
    /// The same, with no subtraction anywhere, so that even the rarest visits come out right.
    RareVisits,
    /// Given the steps that each state costs by itself and beyond the component, how many in all?
    Steps,
}

struct Solution {
    values: Vec<Wide>,
    /// For visits, the share of the odds that may be misplaced. For steps, the relative error.
    error: f64,
    /// The part of `error` that could swamp a very rare end.
    blur: f64,
}

impl Part<'_> {
    /// Gives iteration and elimination ever longer turns. `stop` is set if the budget ran out.
    fn solve(
        &self,
        ask: Ask,
        given: &[Wide],
        tolerance: f64,
        meter: &Meter,
        stop: &mut Option<Stop>,
    ) -> Option<Solution> {
        if let [only] = given {
            let error = self.rounding() * 2.0;
            return Some(Solution { values: vec![*only / self.leaving(0)], error, blur: 0.0 });
        }
        let (mut best, mut iterates, mut eliminates) = (None::<Solution>, self.len() > SMALL, true);
        for turn in 0.. {
            let effort = 1_usize << (2 * turn).min(24);
            if iterates {
                let (solution, can_improve) =
                    iterate::solve(self, ask, given, tolerance, SWEEPS * effort, meter);
                iterates = can_improve;
                best = best.into_iter().chain(solution).min_by(|a, b| a.error.total_cmp(&b.error));
            }
            let miss = best
                .as_ref()
                .map_or(1.0, |it| if ask == Ask::RareVisits { it.blur } else { it.error });
            if miss <= tolerance || miss <= BEARABLE && turn > 1 {
                return best;
            }
            if eliminates {
                let work = ELIMINATIONS_PER_EDGE * effort * self.edges().max(SMALL * SMALL);
                match eliminate::solve(self, ask, given, tolerance, work, meter) {
                    Ok(Some(solution)) => return Some(solution),
                    Ok(None) => {}
                    Err(_) => eliminates = false,
                }
            }
            if !iterates && !eliminates || meter.check(0).is_err() {
                *stop = Some(meter.check(0).err().unwrap_or(Stop::Memory));
                break;
            }
        }
        best.filter(|solution| solution.error < 0.5)
    }
}

impl Parts {
    /// What one component may err by. A run can pass through every one that is iterated.
    fn tolerance(&self) -> f64 {
        (TOLERANCE / self.all().filter(|part| part.len() > SMALL).count().max(1) as f64).max(1e-13)
    }
}

pub struct Mean {
    pub steps: Option<Wide>,
    pub stop: Option<Stop>,
}

/// For a chain in which every run ends.
pub fn mean_steps(parts: &Parts, meter: &Meter) -> Mean {
    let (mut steps, mut stop) = (vec![Wide::zero(); parts.chain.states], None);
    let tolerance = parts.tolerance();
    for part in parts.all() {
        let cost = |(index, &state): (usize, &u32)| {
            let beyond = part
                .outer(index)
                .iter()
                .filter_map(|it| Some(parts.chain.weight(it) * steps[it.to.state()?]));
            beyond.sum::<Wide>() + if state == START { Wide::zero() } else { Wide::ONE }
        };
        let costs: Vec<Wide> = part.members.iter().enumerate().map(cost).collect();
        let solution = part.solve(Ask::Steps, &costs, tolerance, meter, &mut stop);
        let Some(solution) = solution.filter(|it| it.error <= BEARABLE && stop.is_none()) else {
            return Mean { steps: None, stop };
        };
        part.members
            .iter()
            .zip(solution.values)
            .for_each(|(&state, value)| steps[state as usize] = value);
    }
    Mean { steps: Some(steps[START as usize]), stop }
}

/// Where the odds end up.
pub struct Fates {
    pub possible: Reach,
    pub won: Wide,
    pub lost: Wide,
    pub endless: Wide,
    /// What reached states that were not explored or not solved.
    pub unknown: Wide,
    pub losses: BTreeMap<Cell, Wide>,
    /// No probability is out by more than this.
    pub error: f64,
    pub stop: Option<Stop>,
    blur: f64,
}

impl Fates {
    /// Whether the size of these odds is more than noise.
    pub fn is_sharp(&self, odds: Wide) -> bool {
        odds.value() >= SHARP * self.blur
    }

    fn rarest(&self) -> Wide {
        let ends = [(Reach::WIN, self.won), (Reach::LOSS, self.lost), (Reach::TRAP, self.endless)];
        let possible = ends.into_iter().filter(|(end, _)| self.possible.has(*end));
        possible.fold(Wide::ONE, |rarest, (_, odds)| if odds < rarest { odds } else { rarest })
    }
}

pub fn fates(parts: &Parts, meter: &Meter) -> Fates {
    let mut best = pour(parts, Ask::Visits, parts.tolerance(), meter);
    // The first try is aimed by a figure that may be noise. The second is aimed by a lower bound.
    for _ in 0..2 {
        if best.is_sharp(best.rarest()) || !best.unknown.is_zero() || best.stop.is_some() {
            break;
        }
        let tolerance = (best.rarest().value() * 0.1 / SHARP).clamp(1e-290, parts.tolerance());
        let fine = pour(parts, Ask::RareVisits, tolerance, meter);
        if fine.stop.is_some() || fine.blur >= best.blur || fine.error > best.error.max(TOLERANCE) {
            return Fates { stop: fine.stop, ..best };
        }
        best = fine;
    }
    best
}

/// Lets the odds flow from the start down through the components.
fn pour(parts: &Parts, ask: Ask, tolerance: f64, meter: &Meter) -> Fates {
    let chain = &parts.chain;
    let mut inflow = vec![Wide::zero(); chain.states];
    inflow[START as usize] = Wide::ONE;
    // Millions of terms go into each of these.
    let [mut won, mut lost, mut endless, mut unknown] = [Wide::<TwoFloat>::zero(); 4];
    let (mut losses, mut error, mut blur, mut stop) = (BTreeMap::new(), 4.0 * ROUNDING, 0.0, None);
    for part in parts.all().rev() {
        let given: Vec<Wide> = part.members.iter().map(|&state| inflow[state as usize]).collect();
        let total: Wide<TwoFloat> = given.iter().map(|odds| odds.convert()).sum();
        let reach = parts.graph.reach[part.members[0] as usize];
        let is_open = reach != Reach::TRAP && reach != Reach::UNKNOWN && !total.is_zero();
        if !is_open {
            *(if reach == Reach::TRAP { &mut endless } else { &mut unknown }) += total;
            continue;
        }
        let solution = match part.solve(ask, &given, tolerance, meter, &mut stop) {
            Some(solution) if stop.is_none() || solution.error <= BEARABLE => solution,
            unfinished => {
                let (seeped, inside) = seep::seep(&part, &given, &meter.until(NARROWING));
                unfinished.filter(|it| 2.0 * it.error < inside).unwrap_or_else(|| {
                    unknown += total * Wide::from(inside).convert();
                    seeped
                })
            }
        };
        let total = total.convert::<f64>().value();
        error += total * (solution.error + part.rounding());
        blur += total * solution.blur;
        for (index, visits) in solution.values.into_iter().enumerate() {
            for edge in part.outer(index) {
                let odds = visits * chain.weight(edge);
                if let Some(state) = edge.to.state() {
                    inflow[state] += odds;
                    error += inflow[state].value() * ROUNDING;
                } else if let Some(at) = edge.to.loss() {
                    *losses.entry(at).or_insert(Wide::zero()) += odds;
                    lost += odds.convert();
                } else {
                    won += odds.convert();
                }
            }
        }
    }
    let [won, lost, endless, unknown] = [won, lost, endless, unknown].map(Wide::convert);
    Fates {
        possible: parts.graph.possible(),
        won,
        lost,
        endless,
        unknown,
        losses,
        error,
        stop,
        blur,
    }
}
