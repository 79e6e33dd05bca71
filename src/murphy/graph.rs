//! What follows from a chain's edges alone, whatever their weights.

use super::chain::{Chain, START, Target};
use crate::sim::strong_components;

/// The ends that can be reached from a state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reach(u8);

impl Reach {
    pub const WIN: Self = Self(1);
    pub const LOSS: Self = Self(2);
    /// A state that was not explored.
    pub const UNKNOWN: Self = Self(4);
    /// A state from which the run can't end.
    pub const TRAP: Self = Self(8);

    pub fn has(self, end: Self) -> bool {
        self.0 & end.0 != 0
    }
}

pub struct Graph {
    /// The states, a component after another, each ascending and after all that it leads to.
    pub members: Vec<u32>,
    /// Where each component starts in `members`, and where the last ends.
    pub bounds: Vec<u32>,
    pub reach: Vec<Reach>,
    /// The lowest state of any component that is never left.
    pub trap: Option<usize>,
    /// The most steps that a run can take, if there is a most.
    pub longest: Option<u32>,
}

impl Graph {
    pub fn of(chain: &Chain) -> Self {
        let mut graph = Self {
            members: Vec::with_capacity(chain.states),
            bounds: vec![0],
            reach: vec![Reach::default(); chain.states],
            trap: None,
            longest: None,
        };
        // Edges to the end, for as long as no cycle has been seen.
        let mut lengths = Some(vec![0_u32; chain.states]);
        let successors = |state: u32| chain.successors(state as usize).map(|next| next as u32);
        strong_components(chain.states, [START], successors, |members| {
            let first = graph.members.len();
            graph.members.extend(members);
            graph.members[first..].sort_unstable();
            graph.bounds.push(graph.members.len() as u32);
            let lowest = graph.members[first] as usize;
            let edges = graph.members[first..].iter().flat_map(|&state| chain.row(state as usize));
            let mut reach = Reach(edges.fold(0, |reach, edge| match edge.to.state() {
                Some(next) => reach | graph.reach[next].0,
                None if edge.to == Target::WON => reach | Reach::WIN.0,
                None => reach | Reach::LOSS.0,
            }));
            if lowest >= chain.explored() {
                reach = Reach::UNKNOWN;
            } else if reach == Reach::default() {
                reach = Reach::TRAP;
                graph.trap = Some(graph.trap.map_or(lowest, |trap| trap.min(lowest)));
            }
            members.iter().for_each(|&state| graph.reach[state as usize] = reach);
            lengths
                .take_if(|_| members.len() > 1 || chain.successors(lowest).any(|it| it == lowest));
            if let Some(lengths) = &mut lengths {
                lengths[lowest] =
                    1 + chain.successors(lowest).map(|it| lengths[it]).max().unwrap_or(0);
            }
        });
        Self { longest: lengths.map(|lengths| lengths[START as usize] - 1), ..graph }
    }

    pub fn possible(&self) -> Reach {
        self.reach[START as usize]
    }
}
