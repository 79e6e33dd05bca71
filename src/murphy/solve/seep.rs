//! What can still be said of a component that the budget left unsolved.
//!
//! Odds are passed on for a few sweeps. What has left by then has surely left, and the rest is
//! unknown, so each sweep can only narrow the bounds.

use super::{Part, SWEEPS, Solution, TOLERANCE};
use crate::murphy::{
    budget::Meter,
    wide::{ROUNDING, Wide},
};

/// Taken even when time is up. They cost little beside exploring the same states.
const SURE_SWEEPS: usize = 4;
/// A state that is left more rarely than this keeps its odds, since its visits could overflow.
const STUCK: f64 = 1e-200;

/// Gives the visits so far, and the share of the odds that is still inside.
pub fn seep(part: &Part, given: &[Wide], meter: &Meter) -> (Solution, f64) {
    let scale: Wide = given.iter().copied().sum();
    let mut odds: Vec<f64> = given.iter().map(|odds| (*odds / scale).value()).collect();
    let leaving: Vec<f64> = (0..part.len()).map(|index| part.leaving(index).value()).collect();
    let (mut visits, mut inside) = (vec![0.0; part.len()], 1.0);
    // Each addition errs by at most a rounding of its result.
    let (mut passed, mut sums) = (0.0, (part.len() + SWEEPS) as f64);
    for sweep in 0..SWEEPS {
        if inside < TOLERANCE || sweep >= SURE_SWEEPS && meter.check(0).is_err() {
            break;
        }
        for (index, leaving) in leaving.iter().enumerate().filter(|(_, it)| **it > STUCK) {
            passed += odds[index];
            let more = std::mem::take(&mut odds[index]) / leaving;
            visits[index] += more;
            for edge in part.inner(index) {
                let to = &mut odds[edge.to.0 as usize];
                *to += more * part.parts.weights[edge.weight as usize];
                sums += *to;
            }
        }
        inside = odds.iter().sum();
    }
    let values = visits.into_iter().map(|visits| Wide::from(visits) * scale).collect();
    let error = 2.0 * (sums * ROUNDING + passed * part.rounding());
    (Solution { values, error, blur: 0.0 }, inside)
}
