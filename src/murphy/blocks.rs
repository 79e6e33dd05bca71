//! Shares one pass over a large chain among threads, a block of states to each.

use std::{ops::Range, sync::Mutex, thread};

use super::budget::Meter;

/// A pass over fewer edges takes milliseconds, and sharing it would only cost more in all.
const EDGES_PER_BLOCK: usize = if cfg!(test) { 20_000 } else { 2_500_000 };
/// Each block needs a number for every state, so more would take more memory than they save time.
const MAX_BLOCKS: usize = 8;

/// For each block, a number for every state.
pub struct Blocks(Vec<Vec<f64>>);

/// Does each job on a thread of its own. One that can't be started leaves its job to the others.
fn together<J>(jobs: impl ExactSizeIterator<Item = J> + Send, work: impl Fn(J) + Sync) {
    let (count, waiting) = (jobs.len(), Mutex::new(jobs));
    let serve = || {
        let take = || waiting.lock().expect("nothing panics under this lock").next();
        std::iter::from_fn(take).for_each(&work);
    };
    thread::scope(|scope| {
        (1..count).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, serve)));
        serve();
    });
}

impl Blocks {
    /// None if the pass is best left to one thread.
    pub fn new(states: usize, edges: usize, meter: &Meter) -> Option<Self> {
        let count = (edges / EDGES_PER_BLOCK).min(meter.budget.threads).min(MAX_BLOCKS);
        (count > 1).then(|| Self(vec![vec![0.0; states]; count]))
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Cuts `..states` into the blocks, and gives each with its numbers to `work`.
    pub fn each<T: Send>(
        &mut self,
        states: usize,
        work: impl Fn(Range<usize>, &mut [f64]) -> T + Sync,
    ) -> Vec<T> {
        let count = self.count();
        let mut results: Vec<_> = (0..count).map(|_| None).collect();
        let jobs = self.0.iter_mut().zip(&mut results).enumerate();
        together(jobs, |(block, (numbers, result))| {
            *result = Some(work(Self::span(block, count, states), numbers));
        });
        results.into_iter().flatten().collect()
    }

    /// Makes `sums` the sums of the blocks' numbers, and leaves those zero.
    pub fn drain_into(&mut self, sums: &mut [f64]) {
        let length = sums.len().div_ceil(self.count());
        let mut blocks: Vec<_> = self.0.iter_mut().map(|it| it.chunks_mut(length)).collect();
        let jobs = sums
            .chunks_mut(length)
            .map(|sums| (sums, blocks.iter_mut().filter_map(Iterator::next).collect::<Vec<_>>()));
        together(jobs, |(sums, mut parts)| {
            for (index, sum) in sums.iter_mut().enumerate() {
                *sum = parts.iter_mut().map(|part| std::mem::take(&mut part[index])).sum();
            }
        });
    }

    /// Copies each block's numbers for its own states.
    pub fn gather(&self, all: &mut [f64]) {
        for (block, numbers) in self.0.iter().enumerate() {
            let span = Self::span(block, self.count(), all.len());
            all[span.clone()].copy_from_slice(&numbers[span]);
        }
    }

    fn span(block: usize, count: usize, states: usize) -> Range<usize> {
        states * block / count..states * (block + 1) / count
    }
}
