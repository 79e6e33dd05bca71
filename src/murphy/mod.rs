//! Murphy's Law: whether a design always wins, and the run in which it doesn't.
//!
//! Every draw is a weighted branch, so a program is a finite Markov chain. It is explored through
//! the same operations that rooms perform. Verdicts come from its graph, and numbers from `solve`.

mod batch;
mod bits;
mod blocks;
mod branch;
mod budget;
mod chain;
mod drn;
mod explore;
mod failure;
mod footprint;
mod graph;
mod habit;
mod limit;
mod odometer;
mod pack;
mod report;
mod sample;
mod solve;
mod store;
#[cfg(test)]
mod tests;
mod wide;
mod words;

use std::{
    io,
    sync::{Arc, atomic::Ordering},
};

use budget::Meter;
pub use budget::{Budget, Progress, Stop};
use explore::{Explored, Steps, explore};
pub use failure::FailingRun;
use graph::Graph;
pub use report::*;

use crate::{model::Level, sim::Program};

/// The share of the time budget after which exploring, and then solving, give way.
const EXPLORING: f64 = 0.7;
const SOLVING: f64 = 0.95;

pub struct Proof {
    pub report: Report,
    /// The run that `report.failure` describes.
    pub failing_run: Option<FailingRun>,
}

/// A program's chain, as far as the budget reached.
pub struct Exploration<'a> {
    program: Arc<Program>,
    level: &'a Level,
    meter: Meter<'a>,
    explored: Explored,
}

/// `program` is of `level`.
pub fn prove(program: &Arc<Program>, level: &Level, budget: &Budget, progress: &Progress) -> Proof {
    Exploration::new(program, level, budget, progress).conclude()
}

impl<'a> Exploration<'a> {
    pub fn new(
        program: &Arc<Program>,
        level: &'a Level,
        budget: &'a Budget,
        progress: &'a Progress,
    ) -> Self {
        let meter = Meter::new(budget, progress);
        let effective = Arc::new(program.effective());
        let explored = if level.murphy {
            explore(effective, Steps::InPhases, &meter.until(EXPLORING))
        } else {
            Explored::nothing(effective, Stop::Crowded)
        };
        Self { program: program.clone(), level, meter, explored }
    }

    /// In the DRN format of the Storm model checker.
    pub fn write_drn(&self, to: impl io::Write) -> io::Result<()> {
        drn::write(&self.explored.chain, to)
    }

    pub fn conclude(self) -> Proof {
        let Self { program, level, meter, explored } = self;
        meter.progress.solving.store(true, Ordering::Relaxed);
        let solving = meter.until(SOLVING);
        let graph = Graph::of(&explored.chain);
        let mut report = Report::of(&explored, &graph, level.limit);
        let mut failing_run = failure::find(&program, &explored, &graph, &solving);
        let Explored { chain, .. } = explored;

        if let Some(limit) = level.limit {
            report.add_limit(limit::won_within(&chain, &graph, limit, &solving));
        }
        let parts = solve::Parts::new(chain, graph);
        match report.verdict {
            Verdict::Certain => report.add_mean(solve::mean_steps(&parts, &solving)),
            _ => report.add_fates(solve::fates(&parts, &solving)),
        }
        drop(parts);

        if report.verdict == Verdict::Unknown {
            let samples = sample::sample(&program, level.limit, &meter);
            failing_run = failing_run.or(samples.failing_run);
            report.add_samples(samples.tally, samples.fault);
        } else if let (Verdict::Certain, false, Some(limit)) =
            (report.verdict, report.is_gold(), level.limit)
        {
            failing_run = sample::overrun(&program, limit, &meter);
        }
        report.finish(failing_run.as_ref().map(|run| run.failure.clone()));
        Proof { report, failing_run }
    }
}
