//! Solves a component by taking out one state after another and joining its neighbours, with no
//! subtraction (Grassmann, Taksar and Heyman).
//!
//! Every result is a ratio of sums of products with one weight from each row. So a relative error
//! of ε in one row moves it by at most 2ε, however stiff the chain is, and the errors just add up.

use std::{cmp::Reverse, collections::BinaryHeap};

use twofloat::TwoFloat;

use super::{Ask, Part, Solution};
use crate::murphy::{
    Stop,
    budget::Meter,
    wide::{Mantissa, ROUNDING, Wide},
};

type Row<M> = Vec<(u32, Wide<M>)>;

/// A state as it was when it was taken out.
struct Pivot<M> {
    state: usize,
    leaving: Wide<M>,
    successors: Row<M>,
    predecessors: Row<M>,
}

struct Elimination<M> {
    /// Sorted, and without loops.
    rows: Vec<Row<M>>,
    /// The weight with which each state leaves the component.
    exits: Vec<Wide<M>>,
    /// It may still list states that have been taken out.
    predecessors: Vec<Vec<u32>>,
    in_degrees: Vec<usize>,
    is_out: Vec<bool>,
    pivots: Vec<Pivot<M>>,
    entries: usize,
    work: usize,
    roundings: usize,
}

/// Gives nothing if it would take more than `work` operations.
pub fn solve(
    part: &Part,
    ask: Ask,
    given: &[Wide],
    tolerance: f64,
    work: usize,
    meter: &Meter,
) -> Result<Option<Solution>, Stop> {
    let held = part.parts.chain.bytes();
    let Some((values, error)) = solve_in::<f64>(part, ask, given, work, held, meter)? else {
        return Ok(None);
    };
    let is_precise = error <= tolerance.max(1e-11);
    let finer =
        (!is_precise).then(|| solve_in::<TwoFloat>(part, ask, given, usize::MAX, held, meter));
    let (values, error) = finer.and_then(|finer| finer.ok()?).unwrap_or((values, error));
    let of_weights = 2.0 * part.len() as f64 * f64::from(part.parts.chain.roundings) * ROUNDING;
    Ok(Some(Solution { values, error: error + of_weights + ROUNDING, blur: 0.0 }))
}

fn solve_in<M: Mantissa>(
    part: &Part,
    ask: Ask,
    given: &[Wide],
    work: usize,
    held: usize,
    meter: &Meter,
) -> Result<Option<(Vec<Wide>, f64)>, Stop> {
    let bytes =
        |entries: usize| held + 200 * part.len() + entries * (8 + 2 * size_of::<(u32, Wide<M>)>());
    meter.check(bytes(part.edges()))?;
    let mut it = Elimination::<M>::new(part);
    // The state whose going adds the fewest edges goes first (Markowitz).
    let mut waiting: BinaryHeap<_> =
        (0..part.len()).map(|state| Reverse((it.cost(state), state))).collect();
    while let Some(Reverse((cost, state))) = waiting.pop() {
        if it.is_out[state] || cost != it.cost(state) {
            continue;
        } else if it.work > work {
            return Ok(None);
        }
        meter.check(bytes(it.entries + cost) + 16 * waiting.len())?;
        let pivot = it.take_out(state);
        let neighbours =
            pivot.successors.iter().chain(&pivot.predecessors).map(|&(state, _)| state as usize);
        waiting.extend(neighbours.map(|state| Reverse((it.cost(state), state))));
        it.pivots.push(pivot);
        if waiting.len() > 4 * part.len() {
            let left = (0..part.len()).filter(|&state| !it.is_out[state]);
            waiting = left.map(|state| Reverse((it.cost(state), state))).collect();
        }
    }
    let values = it.substitute(ask, given.iter().map(|value| value.convert()).collect());
    Ok(Some((
        values.into_iter().map(Wide::convert).collect(),
        2.0 * it.roundings as f64 * M::ROUNDING,
    )))
}

impl<M: Mantissa> Elimination<M> {
    fn new(part: &Part) -> Self {
        let weight = |edge| part.parts.chain.weight(edge).convert();
        let mut predecessors = vec![Vec::new(); part.len()];
        let row = |index: usize| {
            let mut row: Row<M> =
                part.inner(index).iter().map(|edge| (edge.to.0, weight(edge))).collect();
            row.sort_unstable_by_key(|(to, _)| *to);
            row.iter().for_each(|(to, _)| predecessors[*to as usize].push(index as u32));
            row
        };
        Self {
            rows: (0..part.len()).map(row).collect(),
            exits: (0..part.len())
                .map(|index| part.outer(index).iter().map(weight).sum())
                .collect(),
            in_degrees: predecessors.iter().map(Vec::len).collect(),
            predecessors,
            is_out: vec![false; part.len()],
            pivots: Vec::new(),
            entries: part.edges(),
            work: 0,
            roundings: part.edges(),
        }
    }

    fn cost(&self, state: usize) -> usize {
        self.in_degrees[state] * self.rows[state].len()
    }

    fn take_out(&mut self, state: usize) -> Pivot<M> {
        self.is_out[state] = true;
        let successors = std::mem::take(&mut self.rows[state]);
        let leaving = self.exits[state] + successors.iter().map(|(_, weight)| *weight).sum();
        successors.iter().for_each(|(to, _)| self.in_degrees[*to as usize] -= 1);
        let mut predecessors = Vec::new();
        for from in std::mem::take(&mut self.predecessors[state]) {
            let row = &mut self.rows[from as usize];
            if let Ok(index) = row.binary_search_by_key(&(state as u32), |(to, _)| *to) {
                let (_, weight) = row.remove(index);
                predecessors.push((from, weight));
                self.bypass(from, weight / leaving, state, &successors);
            }
        }
        // Each predecessor's row is rounded anew, and so are the two passes of substitution.
        self.roundings += (predecessors.len() + 2) * (successors.len() + 4);
        Pivot { state, leaving, successors, predecessors }
    }

    /// Adds `share` of the row of `state` to the row of `from`.
    fn bypass(&mut self, from: u32, share: Wide<M>, state: usize, successors: &Row<M>) {
        self.exits[from as usize] = self.exits[from as usize] + share * self.exits[state];
        let old = std::mem::take(&mut self.rows[from as usize]);
        self.work += old.len() + successors.len();
        let mut row = Vec::with_capacity(old.len().max(successors.len()));
        let mut old = old.into_iter().peekable();
        for &(to, weight) in successors.iter().filter(|(to, _)| *to != from) {
            row.extend(std::iter::from_fn(|| old.next_if(|(own, _)| *own < to)));
            let own = old.next_if(|(own, _)| *own == to).map(|(_, own)| own);
            if own.is_none() {
                self.predecessors[to as usize].push(from);
                self.in_degrees[to as usize] += 1;
                self.entries += 1;
            }
            row.push((to, own.map_or(share * weight, |own| own + share * weight)));
        }
        row.extend(old);
        self.rows[from as usize] = row;
    }

    /// Visits flow along the edges, and steps against them.
    fn substitute(&self, ask: Ask, mut values: Vec<Wide<M>>) -> Vec<Wide<M>> {
        let sides = self.pivots.iter().map(|pivot| match ask {
            Ask::Steps => (pivot, &pivot.predecessors, &pivot.successors),
            Ask::Visits | Ask::RareVisits => (pivot, &pivot.successors, &pivot.predecessors),
        });
        for (pivot, onward, _) in sides.clone() {
            let share = values[pivot.state] / pivot.leaving;
            onward.iter().for_each(|&(other, weight)| values[other as usize] += share * weight);
        }
        for (pivot, _, back) in sides.rev() {
            let returning: Wide<M> =
                back.iter().map(|&(other, weight)| values[other as usize] * weight).sum();
            values[pivot.state] = (values[pivot.state] + returning) / pivot.leaving;
        }
        values
    }
}
