//! Finds a program's states breadth first. Threads step batches of them, and one thread numbers what
//! is new, in order, so the chain is the same however many there are.

use std::{
    ops::Range,
    sync::{Arc, atomic::Ordering::Relaxed},
    thread,
};

use super::{
    Stop,
    branch::{Branch, Brancher, Halt},
    budget::Meter,
    chain::{Chain, Target},
    pack::Packer,
    store::{Store, Strings},
    wide::Wide,
};
use crate::sim::{Fault, Program, State};

/// States that one thread steps between two numberings, alone and in company.
const BATCH: usize = 64;
const SHARED_BATCH: usize = 2_048;
/// Below this many states, another thread costs more than it saves.
const LARGE: usize = 20_000;
/// A batch ends early when its rows take this many bytes.
const BATCH_BYTES: usize = 4 << 20;
/// What solving will need for each state, in bytes.
const SOLVER_BYTES: usize = 130;
/// Offsets into edges and packed states have 32 bits.
const MAX_BYTES: usize = 3 << 30;

pub struct Explored {
    pub program: Arc<Program>,
    pub chain: Chain,
    pub store: Store,
    pub packer: Packer,
    /// Why it is not the whole chain.
    pub stop: Option<Stop>,
    pub fault: Option<Fault>,
}

/// Rows whose states may have no numbers yet.
#[derive(Default)]
struct Batch {
    edges: Vec<(Target, Wide)>,
    /// For each row, where its edges end and the most roundings in them.
    rows: Vec<(usize, u32)>,
    packed: Strings,
    /// The edges that lead to a string of `packed`, which their target numbers for now.
    unnumbered: Vec<u32>,
    halt: Option<Halt>,
}

impl Batch {
    fn push_row(&mut self, branches: &[Branch], packer: &Packer) {
        let mut roundings = 0;
        for branch in branches {
            let to = branch.end().unwrap_or_else(|| {
                packer.pack(&branch.state, &mut self.packed.bytes);
                self.unnumbered.push(self.edges.len() as u32);
                Target(self.packed.close())
            });
            self.edges.push((to, branch.weight));
            roundings = roundings.max(branch.roundings);
        }
        self.rows.push((self.edges.len(), roundings));
    }

    /// Numbers the states that `number` knows. One tight loop lets their cache misses overlap.
    fn number(&mut self, mut number: impl FnMut(&[u8]) -> Option<u32>) {
        self.unnumbered.retain(|&edge| {
            let (to, _) = &mut self.edges[edge as usize];
            number(self.packed.get(to.0)).map(|state| *to = Target(state)).is_none()
        });
    }
}

struct Worker {
    brancher: Brancher,
    batch: Batch,
}

impl Worker {
    fn step(&mut self, states: Range<usize>, explored: &Explored, meter: &Meter) {
        let Explored { program, store, packer, .. } = explored;
        for state in states {
            let fill = |it: &mut State| packer.unpack(program, store.states.get(state as u32), it);
            match self.brancher.step(fill, meter) {
                Ok(branches) => self.batch.push_row(branches, packer),
                Err(halt) => self.batch.halt = Some(halt),
            }
            let bytes = size_of_val(&*self.batch.edges) + self.batch.packed.bytes.len();
            if self.batch.halt.is_some()
                || bytes > BATCH_BYTES
                || state % BATCH == 0 && meter.check(0).is_err()
            {
                return;
            }
        }
    }
}

pub fn explore(program: Arc<Program>, meter: &Meter) -> Explored {
    let mut explored = Explored { stop: None, ..Explored::nothing(program, Stop::Time) };
    match explored.grow(meter) {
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

    fn grow(&mut self, meter: &Meter) -> Result<(), Halt> {
        let program = self.program.clone();
        let worker =
            || Worker { brancher: Brancher::new(program.clone()), batch: Batch::default() };
        let mut workers = vec![worker()];
        let Worker { brancher, batch } = &mut workers[0];
        let deals = brancher.deal(meter)?;
        self.packer = Packer::new(&program, &deals[0].state);
        batch.push_row(deals, &self.packer);
        self.take(batch)?;

        while self.chain.explored() < self.chain.states {
            let (first, found) = (self.chain.explored(), self.chain.states);
            meter.progress.found.store(found - 1, Relaxed);
            meter.progress.explored.store(first - 1, Relaxed);
            meter.check(self.chain.bytes() + self.store.bytes() + SOLVER_BYTES * found)?;
            if found - 1 > meter.budget.states {
                return Err(Stop::States.into());
            } else if self.store.states.bytes.len().max(self.chain.edges.len()) > MAX_BYTES {
                return Err(Stop::Memory.into());
            }
            let edges_each = 1 + self.chain.edges.len() / first;
            let share = ((found - first) / meter.budget.threads)
                .min(SHARED_BATCH)
                .min(BATCH_BYTES / 256 / edges_each);
            let shared =
                meter.budget.threads > 1 && found > LARGE && share * edges_each >= SHARED_BATCH;
            if shared {
                workers.resize_with(meter.budget.threads, worker);
                self.step_together(&mut workers, share, meter);
            } else {
                workers[0].step(first..found.min(first + BATCH), self, meter);
            }
            for (index, worker) in workers.iter_mut().enumerate() {
                // After a batch that ended early, the later ones are of the wrong states.
                if self.chain.explored() != first + index * share {
                    worker.batch = Batch::default();
                }
                self.take(&mut worker.batch)?;
            }
        }
        Ok(())
    }

    fn step_together(&self, workers: &mut [Worker], share: usize, meter: &Meter) {
        let work = |index: usize, worker: &mut Worker| {
            let first = self.chain.explored() + index * share;
            worker.step(first..first + share, self, meter);
            worker.batch.number(|bytes| self.store.find(bytes));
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

    /// Moves a batch's rows to the chain.
    fn take(&mut self, batch: &mut Batch) -> Result<(), Halt> {
        batch.number(|bytes| Some(self.store.intern(bytes)));
        let mut start = 0;
        for (end, roundings) in batch.rows.drain(..) {
            self.chain.push_row(&mut batch.edges[start..end], roundings);
            start = end;
        }
        batch.edges.clear();
        batch.packed.clear();
        batch.halt.take().map_or(Ok(()), Err)
    }
}
