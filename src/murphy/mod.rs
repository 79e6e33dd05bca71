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
#[cfg(test)]
mod figure_tests;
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

pub use budget::{Budget, Progress, Stop};
use budget::{EXPLORING, Meter, SOLVING};
use explore::{Explored, Steps, explore};
pub use failure::FailingRun;
use graph::Graph;
pub use report::*;

use crate::{model::Level, sim::Program};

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
        let leaves_runes_out = effective.operations.len() < program.operations.len();
        let mut explored = if level.murphy {
            explore(effective, Steps::InPhases, &meter.until(EXPLORING))
        } else {
            Explored::nothing(effective, Stop::Crowded)
        };
        // A rune that is not in the chain can still fail, and then the chain is not of the real run.
        if leaves_runes_out
            && explored.stop.is_none()
            && let Some(fault) = sample::find_fault(program, &meter.until(SOLVING).with_reserve())
        {
            let nothing = Explored::nothing(explored.program, Stop::Fault);
            explored = Explored { fault: Some(fault), ..nothing };
        }
        Self { program: program.clone(), level, meter, explored }
    }

    pub fn is_whole(&self) -> bool {
        self.explored.stop.is_none()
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
        let mut failing_run = failure::find(&program, &explored, &graph, &meter.with_reserve());
        let (chain, likeness) = explored.into_chain();

        if let Some(limit) = level.limit {
            // Only for a certain win does the limit matter more than the odds.
            let turn = if report.verdict == Verdict::Certain { solving } else { solving.halved() };
            report.add_limit(limit::won_within(&chain, &graph, limit, &turn));
        }
        let parts = solve::Parts::new(chain, graph, likeness);
        match report.verdict {
            Verdict::Certain => report.add_mean(solve::mean_steps(&parts, &solving)),
            _ => report.add_fates(solve::fates(&parts, &solving)),
        }
        drop(parts);

        let meter = meter.with_reserve();
        if report.won.is_none() {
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
