//! Solves a component by Gauss–Seidel sweeps, and bounds the error of whatever comes out.
//!
//! Guessed visits leave a residual: odds, positive or negative, that have entered a state and not
//! left it. Wherever they would go, no end's probability is out by more than the total of either
//! sign. For steps, a residual of at most δ in each state costs at most δ for each step taken.

use std::ops::Range;

use super::{
    Ask, Part, Solution,
    krylov::{Norm, fixed_point},
    matrix::Matrix,
};
use crate::murphy::{
    blocks::Blocks,
    budget::Meter,
    wide::{ROUNDING, Wide},
};

struct Sweeper {
    matrix: Matrix,
    rounding: f64,
}

/// Also gives whether more sweeps could do better.
pub fn solve(
    part: &Part,
    ask: Ask,
    given: &[Wide],
    tolerance: f64,
    mut sweeps: usize,
    meter: &Meter,
) -> (Option<Solution>, bool) {
    let sweeper = Sweeper { matrix: Matrix::of(part), rounding: part.rounding() };
    let order = || sweeper.matrix.order.iter().map(|&index| index as usize);
    let mut may_go_on = || {
        sweeps = sweeps.saturating_sub(1);
        sweeps > 0 && meter.check(0).is_ok()
    };
    let scale = if ask == Ask::Steps { Wide::ONE } else { given.iter().copied().sum() };
    let given: Vec<f64> = order().map(|index| (given[index] / scale).value()).collect();
    let total = |values: &[f64]| Norm::Lopsided.of(values);
    let mut blocks = Blocks::new(part.len(), part.edges(), meter);

    let (mut values, converged, blur);
    match ask {
        Ask::Visits => {
            let sweep = |odds: &mut [f64]| (sweeper.push_all(odds, &mut blocks), may_go_on()).1;
            let entered;
            (entered, converged) =
                fixed_point(given.clone(), sweep, Norm::Lopsided, tolerance * 0.95);
            (values, blur) = (sweeper.visits(entered, &mut blocks), None);
        }
        Ask::RareVisits => {
            let mut odds = given.clone();
            values = vec![0.0; part.len()];
            while total(&odds) > tolerance && may_go_on() {
                sweeper.push(0..part.len(), &mut odds, |index, visits| values[index] += visits);
            }
            (converged, blur) = (total(&odds) <= tolerance, Some(total(&odds)));
        }
        Ask::Steps => {
            let mut constant = vec![0.0; part.len()];
            sweeper.pull_all(&mut constant, |index| given[index], &mut blocks);
            let sweep =
                |steps: &mut [f64]| (sweeper.pull_all(steps, |_| 0.0, &mut blocks), may_go_on()).1;
            (values, converged) = fixed_point(constant, sweep, Norm::Largest, tolerance * 0.5);
            sweeper.pull_all(&mut values, |index| given[index], &mut blocks);
            blur = None;
        }
    }
    let error = if ask == Ask::Steps {
        sweeper.check_steps(&given, &values)
    } else {
        sweeper.check_visits(given, &values)
    };
    let solution = (error < 1.0 && values.iter().all(|value| value.is_finite())).then(|| {
        let mut all = vec![Wide::zero(); part.len()];
        order().zip(values).for_each(|(index, value)| all[index] = Wide::from(value) * scale);
        Solution { values: all, error, blur: blur.unwrap_or(error) }
    });
    (solution, !converged)
}

impl Sweeper {
    /// Passes each state's odds on to its successors, in order.
    fn push(&self, states: Range<usize>, odds: &mut [f64], mut visited: impl FnMut(usize, f64)) {
        for index in states {
            let row = self.matrix.row(index, 1);
            let visits = std::mem::take(&mut odds[index]) * row.stay;
            visited(index, visits);
            row.edges().for_each(|(to, weight)| odds[to] += visits * weight);
        }
    }

    /// What one block passes to another waits for the next sweep.
    fn push_all(&self, odds: &mut [f64], blocks: &mut Option<Blocks>) {
        let Some(blocks) = blocks else { return self.push(0..odds.len(), odds, |_, _| {}) };
        blocks.each(odds.len(), |states, own| {
            own[states.clone()].copy_from_slice(&odds[states.clone()]);
            self.push(states, own, |_, _| {});
        });
        blocks.drain_into(odds);
    }

    /// How often each state is visited in a sweep of `push_all`.
    fn visits(&self, mut odds: Vec<f64>, blocks: &mut Option<Blocks>) -> Vec<f64> {
        let visit = |states: Range<usize>, odds: &mut [f64]| {
            let mut all = Vec::with_capacity(states.len());
            self.push(states, odds, |_, visits| all.push(visits.max(0.0)));
            all
        };
        let Some(blocks) = blocks else { return visit(0..odds.len(), &mut odds) };
        let parts = blocks.each(odds.len(), |states, own| {
            own[states.clone()].copy_from_slice(&odds[states.clone()]);
            visit(states, own)
        });
        parts.concat()
    }

    /// Works out each state's steps from its successors', last state first.
    fn pull(&self, states: Range<usize>, steps: &mut [f64], cost: impl Fn(usize) -> f64) {
        for index in states.rev() {
            let row = self.matrix.row(index, -1);
            steps[index] = (cost(index) + row.mean(steps)) * row.stay;
        }
    }

    fn pull_all(
        &self,
        steps: &mut [f64],
        cost: impl Fn(usize) -> f64 + Sync,
        blocks: &mut Option<Blocks>,
    ) {
        let Some(blocks) = blocks else { return self.pull(0..steps.len(), steps, cost) };
        blocks.each(steps.len(), |states, own| {
            own.copy_from_slice(steps);
            self.pull(states, own, &cost);
        });
        blocks.gather(steps);
    }

    fn check_visits(&self, mut residual: Vec<f64>, visits: &[f64]) -> f64 {
        // Each addition errs by at most a rounding of its result.
        let (mut sums, mut all_left) = (0.0, 0.0);
        for (index, visits) in visits.iter().enumerate() {
            let row = self.matrix.row(index, 1);
            let left = visits / row.stay;
            residual[index] -= left;
            let add = |(to, weight): (usize, f64)| {
                residual[to] += visits * weight;
                residual[to].abs()
            };
            sums += row.edges().map(add).sum::<f64>() + residual[index].abs();
            all_left += left;
        }
        Norm::Lopsided.of(&residual) * 1.001
            + (sums + 2.0) * ROUNDING
            + 2.0 * all_left * self.rounding
    }

    fn check_steps(&self, costs: &[f64], steps: &[f64]) -> f64 {
        let residuals = (0..self.matrix.len()).map(|index| {
            let row = self.matrix.row(index, 1);
            let own = steps[index] / row.stay;
            (costs[index] + row.mean(steps) - own).abs() + own.abs() * 2.0 * self.rounding
        });
        residuals
            .map(|residual| if residual.is_nan() { f64::INFINITY } else { residual })
            .fold(0.0, f64::max)
    }
}
