//! Finds a program's states breadth first. Threads step batches of them, and one thread numbers what
//! is new, in order, so the chain is the same however many there are.

use std::{
    ops::Range,
    sync::{Arc, atomic::Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use foldhash::HashMap;

use super::{
    Stop,
    batch::Batch,
    branch::{Brancher, Halt},
    budget::Meter,
    chain::Chain,
    habit::Habits,
    pack::Packer,
    store::Store,
};
use crate::sim::{Fault, Program, State};

/// States that one thread steps between two numberings, alone and in company.
const BATCH: usize = 64;
const SHARED_BATCH: usize = 2_048;
/// Exploring that is over by then gains nothing from more threads, which must each learn the rules.
const ALONE: Duration = if cfg!(test) { Duration::ZERO } else { Duration::from_millis(400) };
/// A batch ends early when its rows take this many bytes.
const BATCH_BYTES: usize = 4 << 20;
/// What solving will need for each state, in bytes. It also takes half the chain's size again.
const SOLVER_BYTES: usize = 150;
/// Offsets into edges and packed states have 32 bits.
const MAX_OFFSET: usize = 3 << 30;

pub struct Explored {
    pub program: Arc<Program>,
    pub chain: Chain,
    pub store: Store,
    pub packer: Packer,
    /// Why it is not the whole chain.
    pub stop: Option<Stop>,
    pub fault: Option<Fault>,
}

/// Whether steps may be put together from habits.
#[derive(Clone, Copy, PartialEq)]
pub enum Steps {
    InPhases,
    #[cfg(test)]
    Whole,
}

struct Worker<'a> {
    program: &'a Program,
    packer: &'a Packer,
    brancher: Brancher,
    habits: Option<Habits<'a>>,
    batch: Batch,
    /// Why its batch ends where it does.
    halt: Option<Halt>,
}

impl Worker<'_> {
    fn fill_batch(&mut self, states: Range<usize>, store: &Store, meter: &Meter) {
        for state in states {
            if let Err(halt) = self.step(store.get(state as u32), meter) {
                self.batch.retract();
                self.halt = Some(halt);
                break;
            }
            self.batch.close_row();
            if self.batch.bytes() > BATCH_BYTES || state % BATCH == 0 && meter.check(0).is_err() {
                break;
            }
        }
        self.batch.number_known(store);
    }

    #[inline]
    fn step(&mut self, words: &[u64], meter: &Meter) -> Result<(), Halt> {
        let Self { program, packer, brancher, habits, batch, .. } = self;
        if let Some(habits) = habits {
            if habits.step(words, brancher, batch, meter)? {
                return Ok(());
            }
            batch.retract();
        }
        let branches = brancher.step(|state| packer.unpack(program, words, state), meter)?;
        batch.push_branches(branches, packer);
        Ok(())
    }
}

pub fn explore(program: Arc<Program>, steps: Steps, meter: &Meter) -> Explored {
    let mut explored = Explored { stop: None, ..Explored::nothing(program, Stop::Time) };
    match explored.grow(steps, meter) {
        Ok(()) => {}
        Err(Halt::Spent(stop)) => explored.stop = Some(stop),
        Err(Halt::Fault(fault)) => {
            (explored.stop, explored.fault) = (Some(Stop::Fault), Some(fault))
        }
    }
    explored
}

impl Explored {
    pub fn nothing(program: Arc<Program>, stop: Stop) -> Self {
        let (chain, store, packer) =
            (Chain::default(), Store::default(), Packer::new(&program, &State::default()));
        Self { program, chain, store, packer, stop: Some(stop), fault: None }
    }

    /// Frees the states. Gives each a number by which those sort together that differ only in where
    /// the creatures are, and otherwise as they were found.
    pub fn into_chain(self) -> (Chain, Vec<u32>) {
        let wisps = self.program.board.wisps.len();
        let Some(poses) = self.packer.poses().filter(|poses| poses.count > wisps) else {
            return (self.chain, Vec::new());
        };
        let creatures: u64 = (wisps..poses.count).map(|actor| poses.mask(actor)).sum();
        let mut groups = HashMap::default();
        let place = |state: usize| {
            let (words, next) = (self.store.get(state as u32), groups.len() as u32);
            let group = *groups.entry((words[0] & !creatures, &words[1..])).or_insert(next);
            (group, ((words[0] & creatures) << creatures.leading_zeros() >> 32) as u32)
        };
        let places: Vec<_> = (0..self.chain.states).map(place).collect();
        let width = groups.len().ilog2() + 1;
        let join = |(group, poses): (u32, u32)| group << (32 - width) | poses >> width;
        (self.chain, places.into_iter().map(join).collect())
    }

    fn deal(&mut self, meter: &Meter) -> Result<(), Halt> {
        let (mut brancher, mut batch) = (Brancher::new(self.program.clone()), Batch::default());
        let deals = brancher.deal(meter)?;
        self.packer = Packer::new(&self.program, &deals[0].state);
        batch.push_branches(deals, &self.packer);
        batch.close_row();
        batch.move_to(&mut self.chain, &mut self.store);
        Ok(())
    }

    fn grow(&mut self, steps: Steps, meter: &Meter) -> Result<(), Halt> {
        let began = Instant::now();
        self.deal(meter)?;
        let Self { program, chain, store, packer, .. } = self;
        let worker = || Worker {
            program,
            packer,
            brancher: Brancher::new(program.clone()),
            habits: Habits::new(program, packer).filter(|_| steps == Steps::InPhases),
            batch: Batch::default(),
            halt: None,
        };
        let (mut workers, threads) = (vec![worker()], meter.budget.threads);

        while chain.explored() < chain.states {
            let (first, found) = (chain.explored(), chain.states);
            meter.progress.found.store(found - 1, Relaxed);
            meter.progress.explored.store(first - 1, Relaxed);
            meter.check(chain.bytes() * 3 / 2 + store.bytes() + SOLVER_BYTES * found)?;
            if found - 1 > meter.budget.states {
                return Err(Stop::States.into());
            } else if store.words().max(chain.edges.len()) > MAX_OFFSET {
                return Err(Stop::Memory.into());
            }
            let edges_each = 1 + chain.edges.len() / first;
            let share =
                ((found - first) / threads).min(SHARED_BATCH).min(BATCH_BYTES / 128 / edges_each);
            if threads > 1 && share * edges_each >= SHARED_BATCH && began.elapsed() >= ALONE {
                workers.resize_with(threads, worker);
                fill_together(&mut workers, first, share, store, meter);
            } else {
                workers[0].fill_batch(first..found.min(first + BATCH), store, meter);
            }
            for (index, worker) in workers.iter_mut().enumerate() {
                // After a batch that ended early, the later ones are of the wrong states.
                if chain.explored() != first + index * share {
                    (worker.batch, worker.halt) = Default::default();
                }
                worker.batch.move_to(chain, store);
                worker.halt.take().map_or(Ok(()), Err)?;
            }
        }
        Ok(())
    }
}

fn fill_together(workers: &mut [Worker], first: usize, share: usize, store: &Store, meter: &Meter) {
    let work = |index: usize, worker: &mut Worker| {
        let first = first + index * share;
        worker.fill_batch(first..first + share, store, meter);
    };
    thread::scope(|scope| {
        let (own, others) = workers.split_at_mut(1);
        for (worker, index) in others.iter_mut().zip(1..) {
            // A thread that can't be started leaves its batch empty, and its states for later.
            let _ = thread::Builder::new().spawn_scoped(scope, move || work(index, worker));
        }
        work(0, &mut own[0]);
    });
}
