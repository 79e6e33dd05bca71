//! A chain cut into its components, with no copy of its edges.

use prefetch_index::prefetch_index;

use crate::murphy::{
    chain::{Chain, Edge, Target},
    graph::Graph,
    wide::{ROUNDING, Wide},
};

/// Each row is rearranged: first the edges to other states of its component, which now give their
/// index in it; then those that leave; then the state's loop to itself, if it has one.
pub struct Parts {
    pub chain: Chain,
    pub graph: Graph,
    pub weights: Vec<f64>,
    /// For each state, a number that is close to those of states like it. It may be empty.
    pub likeness: Vec<u32>,
    /// In the order of the graph's `members`: where the row starts, and where its inner and its
    /// outer edges end.
    rows: Vec<[u32; 3]>,
}

#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub parts: &'a Parts,
    pub members: &'a [u32],
    rows: &'a [[u32; 3]],
}

impl Parts {
    pub fn new(mut chain: Chain, graph: Graph, likeness: Vec<u32>) -> Self {
        let mut places = vec![0; chain.states];
        graph.members.iter().zip(0..).for_each(|(&state, place)| places[state as usize] = place);
        let mut rows = Vec::with_capacity(chain.states);
        for &[first, end] in graph.bounds.array_windows() {
            for &state in &graph.members[first as usize..end as usize] {
                let span = chain.span(state as usize);
                let (start, mut row) = (span.start as u32, &mut chain.edges[span]);
                if let Some(own) = row.iter().position(|edge| edge.to.0 == state) {
                    row[own..].rotate_left(1);
                    row.split_off_last_mut();
                }
                let mut inner = 0;
                for index in 0..row.len() {
                    let place = row[index].to.state().map(|to| places[to]);
                    if let Some(place) = place.filter(|place| (first..end).contains(place)) {
                        row[index].to = Target(place - first);
                        row.swap(inner, index);
                        inner += 1;
                    }
                }
                rows.push([start, start + inner as u32, start + row.len() as u32]);
            }
        }
        Self { weights: chain.plain_weights(), chain, graph, likeness, rows }
    }

    /// Each after all that it leads to.
    pub(super) fn all(&self) -> impl DoubleEndedIterator<Item = Part<'_>> {
        self.graph.bounds.array_windows().map(|&[first, end]| {
            let span = first as usize..end as usize;
            Part { parts: self, members: &self.graph.members[span.clone()], rows: &self.rows[span] }
        })
    }
}

impl Part<'_> {
    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn edges(&self) -> usize {
        self.rows.iter().map(|[start, _, end]| (end - start) as usize).sum()
    }

    #[inline]
    pub fn inner(&self, index: usize) -> &[Edge] {
        let [start, end, _] = self.rows[index];
        &self.parts.chain.edges[start as usize..end as usize]
    }

    /// Asks for the memory of a row that will be read soon, and of where a `later` one is.
    #[inline]
    pub fn prefetch(&self, later: usize, soon: usize) {
        let [start, _, end] = self.rows[soon];
        prefetch_index(self.rows, later);
        prefetch_index(&self.parts.chain.edges, start as usize);
        prefetch_index(&self.parts.chain.edges, end as usize);
    }

    pub fn outer(&self, index: usize) -> &[Edge] {
        let [_, start, end] = self.rows[index];
        &self.parts.chain.edges[start as usize..end as usize]
    }

    /// The probability of going anywhere else, summed rather than taken from one.
    pub fn leaving(&self, index: usize) -> Wide {
        self.inner(index)
            .iter()
            .chain(self.outer(index))
            .map(|edge| self.parts.chain.weight(edge))
            .sum()
    }

    /// The most relative error in a weight, a row's sum, or either of them times a number.
    pub fn rounding(&self) -> f64 {
        let widest = self.rows.iter().map(|[start, _, end]| end - start).max().unwrap_or(0);
        f64::from(self.parts.chain.roundings + widest + 3) * ROUNDING
    }
}
