//! A Markov chain as rows of weighted edges.

use foldhash::HashMap;

use super::wide::Wide;
use crate::model::Cell;

/// Its edges deal the run, and take no step.
pub const START: u32 = 0;
const SCATTER: u64 = 0x9E37_79B9_7F4A_7C15;
const STAMPS: usize = 4_096;

/// A state's number, or one of the ways in which a run ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target(pub u32);

impl Target {
    pub const WON: Self = Self(u32::MAX);
    const FIRST_LOSS: u32 = 0xFFFE_0000;

    pub fn lost(at: Cell) -> Self {
        Self(Self::FIRST_LOSS + u32::from(at.0 << 8 | at.1))
    }

    #[inline]
    pub fn state(self) -> Option<usize> {
        (self.0 < Self::FIRST_LOSS).then_some(self.0 as usize)
    }

    /// Where the wisp is lost, if it is.
    #[inline]
    pub fn loss(self) -> Option<Cell> {
        let code = u16::try_from(self.0.checked_sub(Self::FIRST_LOSS)?).ok()?;
        Some(Cell(code >> 8, code & 0xFF))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub to: Target,
    /// Among the chain's `weights`. Few differ, and an index takes half the room of a number.
    pub weight: u32,
}

/// States are numbered breadth first. Those past the last row were found and not explored.
pub struct Chain {
    pub states: usize,
    pub edges: Vec<Edge>,
    pub weights: Vec<Wide>,
    /// The most roundings that went into any one weight.
    pub roundings: u32,
    /// Where each row starts, and where the last ends.
    offsets: Vec<u32>,
    known_weights: HashMap<(i32, u64), u32>,
    /// In front of `known_weights`, since this is looked up for every edge.
    recent: Box<[((i32, u64), u32); 256]>,
    /// By a target's low bits, the last row that had it. Most rows need no sorting to rule out twins.
    stamps: Box<[u16; STAMPS]>,
}

impl Default for Chain {
    fn default() -> Self {
        let (edges, weights, known_weights) = Default::default();
        let (recent, stamps) = (Box::new([((0, 0), 0); 256]), Box::new([0; STAMPS]));
        Self {
            states: 1,
            edges,
            weights,
            roundings: 0,
            offsets: vec![0],
            known_weights,
            recent,
            stamps,
        }
    }
}

impl Chain {
    pub fn explored(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Adds the next state's row. `roundings` went into its weights.
    pub fn push_row(&mut self, row: &mut [(Target, Wide)], roundings: u32) {
        let stamp = self.offsets.len() as u16;
        let mut seen_before = |to: Target| {
            std::mem::replace(&mut self.stamps[to.0 as usize % STAMPS], stamp) == stamp
        };
        let mut sums = 0;
        if row.iter().any(|(to, _)| seen_before(*to)) {
            row.sort_unstable_by_key(|(to, _)| *to);
            let mut kept = 0;
            for index in 1..row.len() {
                if row[index].0 == row[kept].0 {
                    let twin = row[index].1;
                    row[kept].1 += twin;
                } else {
                    kept += 1;
                    row[kept] = row[index];
                }
            }
            sums = row.len() - kept - 1;
        }
        let row = &row[..row.len() - sums];
        self.roundings = self.roundings.max(roundings + sums as u32);
        let found = row.iter().map(|(to, _)| to.state().map_or(0, |state| state + 1));
        self.states = found.fold(self.states, usize::max);
        self.edges.extend(row.iter().map(|&(to, weight)| {
            let (exponent, mantissa) = weight.bits();
            let recent = &mut self.recent[(mantissa.wrapping_mul(SCATTER) >> 56) as usize];
            if recent.0 != (exponent, mantissa) {
                let index = *self.known_weights.entry(weight.bits()).or_insert_with(|| {
                    self.weights.push(weight);
                    self.weights.len() as u32 - 1
                });
                *recent = (weight.bits(), index);
            }
            Edge { to, weight: recent.1 }
        }));
        self.offsets.push(self.edges.len() as u32);
    }

    /// Empty for a state that was not explored.
    #[inline]
    pub fn span(&self, state: usize) -> std::ops::Range<usize> {
        match self.offsets.get(state..state + 2) {
            Some(&[start, end]) => start as usize..end as usize,
            _ => 0..0,
        }
    }

    #[inline]
    pub fn row(&self, state: usize) -> &[Edge] {
        &self.edges[self.span(state)]
    }

    pub fn successors(&self, state: usize) -> impl Iterator<Item = usize> {
        self.row(state).iter().filter_map(|edge| edge.to.state())
    }

    #[inline]
    pub fn weight(&self, edge: &Edge) -> Wide {
        self.weights[edge.weight as usize]
    }

    pub fn plain_weights(&self) -> Vec<f64> {
        self.weights.iter().map(|weight| weight.value()).collect()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.edges) + size_of_val(&*self.offsets) + 64 * self.weights.len()
    }
}
