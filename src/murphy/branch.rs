//! Takes every branch of one step, and merges equal partial states as it goes.

use std::{hash::BuildHasher, sync::Arc};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::{Stop, budget::Meter, chain::Target, odometer::Odometer, wide::Wide};
use crate::{
    model::{Cell, Outcome},
    sim::{Fault, Operation, Presence, Program, Runner, State, Witness},
};

/// Up to this many branches are compared in pairs rather than hashed.
const FEW: usize = 6;
/// Creatures seldom bring two branches together, so below this many it isn't worth looking.
const MANY: usize = 64;

pub enum Halt {
    Spent(Stop),
    Fault(Fault),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Spent(stop)
    }
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

/// A part of a step.
#[derive(Clone, Copy)]
pub struct Span {
    /// Among the program's operations.
    pub first: usize,
    pub end: usize,
    /// How far the first has got.
    pub cursor: u32,
    /// An operation that repeats is performed only once.
    pub once: bool,
}

pub struct Branch {
    pub state: State,
    pub weight: Wide,
    /// How many roundings went into `weight`.
    pub roundings: u32,
    /// One way to get here, if the brancher `records`.
    pub draws: Vec<u32>,
    /// The operation that it is to perform next.
    operation: usize,
}

impl Branch {
    /// How the run has ended, if it has.
    #[inline]
    pub fn end(&self) -> Option<Target> {
        self.state.outcome.map(|outcome| match outcome {
            Outcome::Won => Target::WON,
            Outcome::Lost => {
                let wisp = self.state.actors.iter().find(|actor| actor.presence == Presence::Lost);
                Target::lost(wisp.map_or(Cell(0, 0), |wisp| wisp.at))
            }
        })
    }
}

pub struct Brancher {
    runner: Runner,
    program: Arc<Program>,
    pub records: bool,
    /// The first `count` are the branches. The rest are kept for their allocations.
    branches: Vec<Branch>,
    count: usize,
    /// For each operation, whether it has ever drawn. Others need no copy of the state.
    forks: Vec<bool>,
    dice: Odometer,
    before: State,
    table: HashTable<usize>,
}

impl Brancher {
    pub fn new(program: Arc<Program>) -> Self {
        Self {
            runner: Runner::new(program.clone()),
            forks: vec![false; program.operations.len()],
            program,
            records: false,
            branches: Vec::new(),
            count: 0,
            dice: Odometer::new(),
            before: State::default(),
            table: HashTable::new(),
        }
    }

    /// Makes room for one more branch, and gives its index.
    #[inline]
    fn sprout(&mut self, meter: &Meter) -> Result<usize, Stop> {
        if self.count == self.branches.len() {
            let (state, draws) = Default::default();
            self.branches.push(Branch {
                state,
                weight: Wide::ONE,
                roundings: 0,
                draws,
                operation: 0,
            });
        }
        self.count += 1;
        if self.count.is_multiple_of(1_024) {
            let State { actors, words, patches, .. } = &self.branches[0].state;
            let each =
                256 + size_of_val(&**actors) + size_of_val(&**words) + size_of_val(&**patches);
            meter.check(2 * self.count * each * meter.budget.threads)?;
            if self.count / 2 > meter.budget.states {
                return Err(Stop::States);
            }
        }
        Ok(self.count - 1)
    }

    fn reset(&mut self) {
        self.count = 0;
        self.dice.reset();
    }

    /// Every way in which a run can begin.
    pub fn deal(&mut self, meter: &Meter) -> Result<&[Branch], Halt> {
        self.reset();
        loop {
            self.dice.weight = Wide::ONE;
            let index = self.sprout(meter)?;
            self.branches[index].state = self.runner.begin(&mut self.dice, &mut ())?;
            self.note(index, 0, &[]);
            if !self.dice.advance() {
                return Ok(&self.branches[..self.count]);
            }
        }
    }

    /// Gives a branch the weight and the draws of the series just drawn.
    #[inline]
    fn note(&mut self, index: usize, roundings: u32, draws: &[u32]) {
        let branch = &mut self.branches[index];
        branch.weight = self.dice.weight;
        branch.roundings = roundings + self.dice.roundings();
        if self.records {
            branch.draws = draws.iter().copied().chain(self.dice.draws()).collect();
        }
    }

    /// Every way in which a step can go from the state that `fill` writes.
    pub fn step(&mut self, fill: impl Fn(&mut State), meter: &Meter) -> Result<&[Branch], Halt> {
        let whole = Span { first: 0, end: self.forks.len(), cursor: 0, once: false };
        self.perform(whole, fill, &mut (), meter)
    }

    /// The same for a part of a step.
    pub fn perform(
        &mut self,
        span: Span,
        fill: impl Fn(&mut State),
        witness: &mut impl Witness,
        meter: &Meter,
    ) -> Result<&[Branch], Halt> {
        loop {
            self.reset();
            self.sprout(meter)?;
            let branch = &mut self.branches[0];
            fill(&mut branch.state);
            (branch.operation, branch.state.cursor) = (span.first, span.cursor);
            self.note(0, 0, &[]);
            if self.perform_all(span, witness, meter)? {
                return Ok(&self.branches[..self.count]);
            }
        }
    }

    /// Gives false if an operation drew for the first time, and all must be performed again.
    fn perform_all(
        &mut self,
        span: Span,
        witness: &mut impl Witness,
        meter: &Meter,
    ) -> Result<bool, Halt> {
        let (mut next, mut merged_at) = (span.first, MANY / 2);
        while let Some(&operation) = self.program.operations[..span.end].get(next) {
            let mut repeats = false;
            for index in 0..self.count {
                let branch = &mut self.branches[index];
                if branch.operation != next || branch.state.outcome.is_some() {
                    continue;
                }
                if self.forks[next] {
                    repeats |= self.fork(index, operation, witness, meter)?;
                    continue;
                }
                let done =
                    self.runner.perform(operation, &mut branch.state, &mut self.dice, witness)?;
                branch.operation += usize::from(done);
                repeats |= !done;
                if self.dice.draws().len() > 0 {
                    self.forks[next] = true;
                    return Ok(false);
                }
            }
            // Branches meet where a rune has read its inputs and forgets them, or sets a bit twice.
            let is_thinking = matches!(operation, Operation::Rune { .. });
            if is_thinking && self.count > 1 || self.count >= 2 * merged_at {
                self.merge(meter)?;
                merged_at = self.count.max(MANY / 2);
            }
            next += usize::from(!repeats || span.once);
        }
        Ok(true)
    }

    /// Replaces a branch with one for each series of draws. Gives whether any is to repeat.
    #[inline]
    fn fork(
        &mut self,
        mut index: usize,
        operation: Operation,
        witness: &mut impl Witness,
        meter: &Meter,
    ) -> Result<bool, Halt> {
        let parent = &mut self.branches[index];
        let (weight, roundings, at) = (parent.weight, parent.roundings, parent.operation);
        let draws = std::mem::take(&mut parent.draws);
        self.before.clone_from(&parent.state);
        let mut repeats = false;
        loop {
            self.dice.weight = weight;
            let branch = &mut self.branches[index];
            let done =
                self.runner.perform(operation, &mut branch.state, &mut self.dice, witness)?;
            branch.operation = at + usize::from(done);
            repeats |= !done;
            self.note(index, roundings, &draws);
            if !self.dice.advance() {
                return Ok(repeats);
            }
            index = self.sprout(meter)?;
            self.branches[index].state.clone_from(&self.before);
        }
    }

    fn merge(&mut self, meter: &Meter) -> Result<(), Stop> {
        let hashed = self.count > FEW;
        if hashed {
            meter.check(0)?;
            self.table = HashTable::with_capacity(self.count);
        }
        let hash = |branch: &Branch| FixedState::default().hash_one(&branch.state);
        let mut kept = 0;
        for index in 0..self.count {
            let (branches, branch) = (&self.branches, &self.branches[index]);
            let same = |&it: &usize| {
                branches[it].operation == branch.operation && branches[it].state == branch.state
            };
            let twin = if hashed {
                self.table.find(hash(branch), same).copied()
            } else {
                (0..kept).find(same)
            };
            let (weight, roundings) = (branch.weight, branch.roundings);
            if let Some(twin) = twin.map(|twin| &mut self.branches[twin]) {
                twin.weight += weight;
                twin.roundings = twin.roundings.max(roundings) + 1;
                continue;
            }
            if kept != index {
                self.branches.swap(kept, index);
            }
            if hashed {
                self.table.insert_unique(hash(&self.branches[kept]), kept, |&it| {
                    hash(&self.branches[it])
                });
            }
            kept += 1;
        }
        self.count = kept;
        Ok(())
    }
}
