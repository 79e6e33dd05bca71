//! Jobs shared among a few threads.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
};

use parking_lot::Mutex;

use super::Error;

/// Gives the results in no order. After a failure it starts no more jobs.
pub fn in_parallel<T: Send, R: Send>(
    workers: usize,
    jobs: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator + Send>,
    work: impl Fn(T) -> Result<R, Error> + Sync,
) -> Result<Vec<R>, Error> {
    let jobs = jobs.into_iter();
    let workers = jobs.len().min(workers);
    let (queue, has_failed) = (Mutex::new(jobs), AtomicBool::new(false));
    let worker = || {
        let next = || queue.lock().next().filter(|_| !has_failed.load(Relaxed));
        let done: Result<Vec<R>, Error> = std::iter::from_fn(next).map(&work).collect();
        done.inspect_err(|_| has_failed.store(true, Relaxed))
    };
    thread::scope(|scope| {
        // The jobs of a thread that can't be started are left to the others.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, worker).ok();
        let others: Vec<_> = (1..workers).filter_map(spawn).collect();
        let mut results = worker()?;
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok(results)
    })
}
