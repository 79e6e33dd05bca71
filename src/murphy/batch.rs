//! Rows of the chain whose states may have no numbers yet.

use super::{
    bits::Bits,
    branch::Branch,
    chain::{Chain, START, Target},
    pack::Packer,
    store::Store,
    wide::Wide,
};

/// No edge leads to the start.
const UNNUMBERED: Target = Target(START);

#[derive(Default)]
pub struct Batch {
    /// For the bits of long states.
    pub shelf: Vec<u64>,
    edges: Vec<(Target, Wide)>,
    /// For each edge to a state, its bits.
    targets: Vec<Bits>,
    /// For each row, where its edges end and the most roundings in them.
    rows: Vec<(usize, u32)>,
    /// Of the row that is still open.
    pub roundings: u32,
}

impl Batch {
    #[inline]
    pub fn push_end(&mut self, end: Target, weight: Wide) {
        self.edges.push((end, weight));
        self.targets.push(Bits::NONE);
    }

    #[inline]
    pub fn push_state(&mut self, bits: Bits, weight: Wide) {
        self.edges.push((UNNUMBERED, weight));
        self.targets.push(bits);
    }

    pub fn push_branches(&mut self, branches: &[Branch], packer: &Packer) {
        for branch in branches {
            self.roundings = self.roundings.max(branch.roundings);
            match branch.end() {
                Some(end) => self.push_end(end, branch.weight),
                None => {
                    let bits = packer.pack(&branch.state, &mut self.shelf);
                    self.push_state(bits, branch.weight);
                }
            }
        }
    }

    #[inline]
    pub fn close_row(&mut self) {
        self.rows.push((self.edges.len(), std::mem::take(&mut self.roundings)));
    }

    /// Forgets the row that is still open.
    pub fn retract(&mut self) {
        let closed = self.rows.last().map_or(0, |(end, _)| *end);
        self.edges.truncate(closed);
        self.targets.truncate(closed);
        self.roundings = 0;
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.edges) + size_of_val(&*self.targets) + size_of_val(&*self.shelf)
    }

    /// Numbers most of the states that `store` has.
    pub fn number_known(&mut self, store: &Store) {
        store.find_most(&self.targets, &self.shelf, |edge, state| {
            self.edges[edge].0 = Target(state)
        });
    }

    pub fn move_to(&mut self, chain: &mut Chain, store: &mut Store) {
        for ((to, _), &bits) in self.edges.iter_mut().zip(&self.targets) {
            if *to == UNNUMBERED {
                *to = Target(store.intern(bits, &self.shelf));
            }
        }
        let mut start = 0;
        for (end, roundings) in self.rows.drain(..) {
            chain.push_row(&mut self.edges[start..end], roundings);
            start = end;
        }
        self.retract();
        self.shelf.clear();
    }
}
