//! A component's inner edges, laid out for sweeps, whose time goes on waiting for memory.
//!
//! States that are alike lie together, so their targets do too. Rows with the same weights share them.

use prefetch_index::prefetch_index;

use super::Part;
use crate::murphy::chain::Edge;

/// A smaller component fits in the processor's cache, and sweeps best in the order it was found.
const LARGE: usize = if cfg!(test) { 1_000 } else { 50_000 };
/// How many lists of weights are looked through for one to share.
const RECENT: usize = 4_096;
const ROWS_AHEAD: usize = 12;
const TARGETS_AHEAD: isize = 512;

pub struct Matrix {
    /// For each row, its index in the component.
    pub order: Vec<u32>,
    /// Where each row starts in `targets` and in `weights`, and where the last ends.
    starts: Vec<[u32; 2]>,
    targets: Vec<u32>,
    /// A row's start with its `stay`.
    weights: Vec<f64>,
}

pub struct Row<'a> {
    /// One over the probability of going anywhere else.
    pub stay: f64,
    targets: &'a [u32],
    weights: &'a [f64],
}

impl Row<'_> {
    #[inline]
    pub fn edges(&self) -> impl Iterator<Item = (usize, f64)> {
        self.targets.iter().zip(self.weights).map(|(&to, &weight)| (to as usize, weight))
    }

    /// The sum of its targets' `values`, each times its weight.
    #[inline]
    pub fn mean(&self, values: &[f64]) -> f64 {
        self.edges().map(|(to, weight)| weight * values[to]).sum()
    }
}

fn order(part: &Part) -> Vec<u32> {
    let likeness = &part.parts.likeness;
    if part.len() < LARGE || likeness.is_empty() {
        return (0..part.len() as u32).collect();
    }
    let key = |(&state, index): (&u32, u64)| u64::from(likeness[state as usize]) << 32 | index;
    let mut keys: Vec<u64> = part.members.iter().zip(0..).map(key).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| key as u32).collect()
}

impl Matrix {
    pub fn of(part: &Part) -> Self {
        let (order, plain) = (order(part), &part.parts.weights);
        let mut rows = vec![0; part.len()];
        order.iter().zip(0..).for_each(|(&index, row)| rows[index as usize] = row);
        let (mut starts, mut weights) = (Vec::with_capacity(part.len() + 1), Vec::<f64>::new());
        let mut targets = Vec::with_capacity(part.edges());
        let mut recent = vec![0; RECENT.min(part.len().next_power_of_two())];
        for (row, &index) in order.iter().enumerate() {
            let ahead = |rows| order.get(row + rows).map_or(0, |&index| index as usize);
            part.prefetch(ahead(2 * ROWS_AHEAD), ahead(ROWS_AHEAD));
            let (inner, outer) = (part.inner(index as usize), part.outer(index as usize));
            let (first, own) = (targets.len(), weights.len());
            targets.extend(inner.iter().map(|edge| rows[edge.to.0 as usize]));
            weights.push(0.0);
            weights.extend(inner.iter().map(|edge| plain[edge.weight as usize]));
            let leaving = outer.iter().map(|edge| plain[edge.weight as usize]).sum::<f64>();
            weights[own] = 1.0 / (weights[own..].iter().sum::<f64>() + leaving);

            let mix =
                |hash: usize, edge: &Edge| hash.wrapping_mul(31).wrapping_add(edge.weight as usize);
            let slot = inner.iter().fold(inner.len(), mix) & (recent.len() - 1);
            let (earlier, list) = weights.split_at(own);
            if earlier[recent[slot]..].starts_with(list) {
                weights.truncate(own);
            } else {
                recent[slot] = own;
            }
            starts.push([first as u32, recent[slot] as u32]);
        }
        starts.push([targets.len() as u32, 0]);
        Self { order, starts, targets, weights }
    }

    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// `direction` is 1 or -1, as the rows after or before it come next.
    #[inline]
    pub fn row(&self, row: usize, direction: isize) -> Row<'_> {
        let ([first, weights], [end, _]) = (self.starts[row], self.starts[row + 1]);
        prefetch_index(
            &self.targets,
            (first as usize).wrapping_add_signed(direction * TARGETS_AHEAD),
        );
        let (stay, weights) =
            (self.weights[weights as usize], &self.weights[weights as usize + 1..]);
        Row { stay, targets: &self.targets[first as usize..end as usize], weights }
    }
}
