//! Solves a component by Gauss–Seidel sweeps, and bounds the error of whatever comes out.
//!
//! Guessed visits leave a residual: odds, positive or negative, that have entered a state and not
//! left it. Wherever they would go, no end's probability is out by more than their total size. For
//! steps, a residual of at most δ in each state costs at most δ for each step taken.

use std::ops::Range;

use super::{
    Ask, Part, Solution,
    krylov::{Norm, fixed_point},
};
use crate::murphy::{
    blocks::Blocks,
    budget::Meter,
    wide::{ROUNDING, Wide},
};

struct Sweeper<'a> {
    part: &'a Part<'a>,
    weights: &'a [f64],
    /// For each state, one over the probability of going anywhere else.
    stay: Vec<f64>,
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
    let weights = &part.parts.weights;
    let leaving = |index| {
        part.inner(index)
            .iter()
            .chain(part.outer(index))
            .map(|it| weights[it.weight as usize])
            .sum::<f64>()
    };
    let sweeper = Sweeper {
        part,
        weights,
        stay: (0..part.len()).map(|index| 1.0 / leaving(index)).collect(),
    };
    let mut may_go_on = || {
        sweeps = sweeps.saturating_sub(1);
        sweeps > 0 && meter.check(0).is_ok()
    };
    let scale = if ask == Ask::Steps { Wide::ONE } else { given.iter().copied().sum() };
    let given: Vec<f64> = given.iter().map(|value| (*value / scale).value()).collect();
    let total = |values: &[f64]| Norm::Total.of(values);
    let mut blocks = Blocks::new(part.len(), part.edges(), meter);

    let (mut values, converged, blur);
    match ask {
        Ask::Visits => {
            let sweep = |odds: &mut [f64]| (sweeper.push_all(odds, &mut blocks), may_go_on()).1;
            let entered;
            (entered, converged) = fixed_point(given.clone(), sweep, Norm::Total, tolerance * 0.9);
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
    let solution =
        (error < 1.0 && values.iter().all(|value| value.is_finite())).then(|| Solution {
            values: values.iter().map(|&value| Wide::from(value) * scale).collect(),
            error,
            blur: blur.unwrap_or(error),
        });
    (solution, !converged)
}

impl Sweeper<'_> {
    /// Passes each state's odds on to its successors, in order.
    fn push(&self, states: Range<usize>, odds: &mut [f64], mut visited: impl FnMut(usize, f64)) {
        for index in states {
            self.part.prefetch(index, 1, odds);
            let visits = std::mem::take(&mut odds[index]) * self.stay[index];
            visited(index, visits);
            for edge in self.part.inner(index) {
                odds[edge.to.0 as usize] += visits * self.weights[edge.weight as usize];
            }
        }
    }

    /// What one block passes to another waits for the next sweep.
    fn push_all(&self, odds: &mut [f64], blocks: &mut Option<Blocks>) {
        let Some(blocks) = blocks else { return self.push(0..odds.len(), odds, |_, _| {}) };
        blocks.each(odds.len(), |states, own| {
            own[states.clone()].copy_from_slice(&odds[states.clone()]);
            self.push(states, own, |_, _| {});
        });
        odds.fill(0.0);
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

    fn ahead(&self, index: usize, steps: &[f64]) -> f64 {
        let edges = self.part.inner(index).iter();
        edges.map(|edge| self.weights[edge.weight as usize] * steps[edge.to.0 as usize]).sum()
    }

    /// Works out each state's steps from its successors', last state first.
    fn pull(&self, states: Range<usize>, steps: &mut [f64], cost: impl Fn(usize) -> f64) {
        for index in states.rev() {
            self.part.prefetch(index, -1, steps);
            steps[index] = (cost(index) + self.ahead(index, steps)) * self.stay[index];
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

    fn check_visits(&self, mut entered: Vec<f64>, visits: &[f64]) -> f64 {
        // Each addition errs by at most a rounding of its result.
        let mut sums = 0.0;
        for (index, visits) in visits.iter().enumerate() {
            self.part.prefetch(index, 1, &entered);
            for edge in self.part.inner(index) {
                let to = &mut entered[edge.to.0 as usize];
                *to += visits * self.weights[edge.weight as usize];
                sums += *to;
            }
        }
        let left = || visits.iter().zip(&self.stay).map(|(visits, stay)| visits / stay);
        let residual: f64 =
            entered.iter().zip(left()).map(|(entered, left)| (entered - left).abs()).sum();
        residual * 1.001
            + (sums + 2.0) * ROUNDING
            + 2.0 * left().sum::<f64>() * self.part.rounding()
    }

    fn check_steps(&self, costs: &[f64], steps: &[f64]) -> f64 {
        let rounding = 2.0 * self.part.rounding();
        let residuals = self.stay.iter().enumerate().map(|(index, stay)| {
            let own = steps[index] / stay;
            (costs[index] + self.ahead(index, steps) - own).abs() + own.abs() * rounding
        });
        residuals
            .map(|residual| if residual.is_nan() { f64::INFINITY } else { residual })
            .fold(0.0, f64::max)
    }
}
