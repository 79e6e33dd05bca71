//! Takes every branch of one step, and merges equal partial states as it goes.

use std::{hash::BuildHasher, sync::Arc};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::{Stop, budget::Meter, chain::Target, wide::Wide};
use crate::{
    model::{Cell, Outcome},
    sim::{Dice, Fault, Operation, Presence, Program, Runner, State},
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

/// Dice that give each possible series of draws in turn, like an odometer.
struct Odometer {
    /// For each draw, what it gives this time and how many things it can give.
    wheels: Vec<(u32, u32)>,
    position: usize,
    weight: Wide,
}

impl Odometer {
    #[inline]
    fn draw(&mut self, sides: u32) -> u32 {
        if self.position == self.wheels.len() {
            self.wheels.push((0, sides));
        }
        self.position += 1;
        self.wheels[self.position - 1].0
    }

    /// Moves on to the next series, if there is one.
    #[inline]
    fn advance(&mut self) -> bool {
        self.position = 0;
        while self.wheels.pop_if(|(given, sides)| *given + 1 == *sides).is_some() {}
        self.wheels.last_mut().map(|(given, _)| *given += 1).is_some()
    }
}

impl Dice for Odometer {
    #[inline]
    fn roll(&mut self, sides: u32) -> u32 {
        self.weight = self.weight / f64::from(sides).into();
        self.draw(sides)
    }

    #[inline]
    fn chance(&mut self, wins: u32, of: u32) -> bool {
        let won = self.draw(2) == 1;
        self.weight =
            self.weight * (f64::from(if won { wins } else { of - wins }) / f64::from(of)).into();
        won
    }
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
            dice: Odometer { wheels: Vec::new(), position: 0, weight: Wide::ONE },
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
        (self.count, self.dice.position) = (0, 0);
        self.dice.wheels.clear();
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
        branch.roundings = roundings + 2 * self.dice.wheels.len() as u32;
        if self.records {
            branch.draws =
                draws.iter().copied().chain(self.dice.wheels.iter().map(|it| it.0)).collect();
        }
    }

    /// Every way in which a step can go from the state that `fill` writes.
    pub fn step(&mut self, fill: impl Fn(&mut State), meter: &Meter) -> Result<&[Branch], Halt> {
        loop {
            self.reset();
            self.sprout(meter)?;
            fill(&mut self.branches[0].state);
            (self.branches[0].operation, self.dice.weight) = (0, Wide::ONE);
            self.note(0, 0, &[]);
            if self.perform_all(meter)? {
                return Ok(&self.branches[..self.count]);
            }
        }
    }

    /// Gives false if an operation drew for the first time, and the step must be taken again.
    fn perform_all(&mut self, meter: &Meter) -> Result<bool, Halt> {
        let (mut next, mut merged_at) = (0, MANY / 2);
        while let Some(&operation) = self.program.operations.get(next) {
            let mut repeats = false;
            for index in 0..self.count {
                let branch = &mut self.branches[index];
                if branch.operation != next || branch.state.outcome.is_some() {
                    continue;
                }
                if self.forks[next] {
                    repeats |= self.fork(index, operation, meter)?;
                    continue;
                }
                let done = self.runner.perform(operation, &mut branch.state, &mut self.dice)?;
                branch.operation += usize::from(done);
                repeats |= !done;
                if self.dice.position > 0 {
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
            next += usize::from(!repeats);
        }
        Ok(true)
    }

    /// Replaces a branch with one for each series of draws. Gives whether any is to repeat.
    #[inline]
    fn fork(
        &mut self,
        mut index: usize,
        operation: Operation,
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
            let done = self.runner.perform(operation, &mut branch.state, &mut self.dice)?;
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
