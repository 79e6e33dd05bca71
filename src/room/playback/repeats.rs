//! Runs one after another with fresh seeds, and the tally of how they end.

use std::{mem, time::Duration};

use crate::{model::Outcome, protocol::Tally, room::run::Run};

/// A run is given up at twice its level's limit, or without one, after this many steps.
const PATIENCE: u64 = 2_000;
/// An ending is on show for as long as this many steps take, but no longer than the longest rest.
const REST_STEPS: u32 = 8;
const LONGEST_REST: Duration = Duration::from_secs(2);

pub struct Repeats {
    pub is_on: bool,
    pub tally: Tally,
    /// The run's seed was drawn, not chosen, and the run has not been counted.
    pub is_fresh: bool,
}

impl Default for Repeats {
    fn default() -> Self {
        Self { is_on: false, tally: Tally::default(), is_fresh: true }
    }
}

impl Repeats {
    /// Whether another run is to follow this one. A failing run that is on show stays.
    pub fn follows(&self, run: &Run) -> bool {
        self.is_on && run.enacts().is_none()
    }

    /// Whether the next run is due in place of a step.
    #[inline]
    pub fn is_done_with(&self, run: &Run) -> bool {
        self.follows(run) && (run.is_over() || patience(run).is_some_and(|it| run.steps() >= it))
    }

    /// Counts a run that it is done with, unless that would bias the tally.
    pub fn count(&mut self, run: &Run) {
        if !mem::take(&mut self.is_fresh) || run.changed() {
            return;
        }
        let Tally { won, lost, unfinished, winning_steps, failed_seed } = &mut self.tally;
        match run.outcome() {
            Some(Outcome::Won) => (*won, *winning_steps) = (*won + 1, *winning_steps + run.steps()),
            Some(Outcome::Lost) => (*lost, *failed_seed) = (*lost + 1, Some(run.seed())),
            None => (*unfinished, *failed_seed) = (*unfinished + 1, Some(run.seed())),
        }
    }
}

/// A sandbox is meant to go on for ever.
fn patience(run: &Run) -> Option<u64> {
    let level = run.stage().definition();
    (!level.sandbox).then(|| level.limit.map_or(PATIENCE, |limit| 2 * u64::from(limit)))
}

/// How long an ending stays on show, if a step takes `period`.
pub fn rest(period: Duration) -> Duration {
    (period * REST_STEPS).min(LONGEST_REST)
}
