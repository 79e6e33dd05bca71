//! What a proof found: the JSON of `runeloom prove`, and what a room is told.

use serde::{Deserialize, Serialize};

use super::{
    Stop,
    explore::Explored,
    failure::shortest_loss,
    graph::{Graph, Reach},
    limit::Within,
    solve::{Fates, Mean},
    wide::Wide,
    words,
};
use crate::{format::Diagnostic, model::Cell, sim::Fault};

/// Gold asks for a win within the limit with at least this probability.
const GOLD: f64 = 0.999;
/// After a budget has run out, only figures whose bounds are this close count as reached.
const REACHED: f64 = 1e-9;
const MAX_LOSS_CELLS: usize = 1_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Certain,
    Risky,
    Hopeless,
    #[default]
    Unknown,
}

/// A figure is null where it doesn't apply, or is not known.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Report {
    pub verdict: Verdict,
    pub gold: bool,
    /// The verdict's odds or steps in a sentence or two.
    pub summary: String,
    pub won: Option<f64>,
    pub lost: Option<f64>,
    pub endless: Option<f64>,
    /// Of not winning. It still tells the size of a risk that is too small for a double.
    pub log10_failure: Option<f64>,
    pub log10_won: Option<f64>,
    /// Null when it is too large for a double.
    pub mean_steps: Option<f64>,
    pub log10_mean_steps: Option<f64>,
    pub worst_steps: Option<u32>,
    pub limit: Option<u32>,
    pub within_limit: Option<f64>,
    pub shortest_loss: Option<u32>,
    pub bounds: Bounds,
    /// The probability of being lost on each cell, the worst first.
    pub losses: Vec<(Cell, f64)>,
    /// The run that shows what goes wrong.
    pub failure: Option<Failure>,
    pub states: u32,
    pub transitions: u32,
    /// Why the verdict is unknown, or why the bounds are wide.
    pub stopped: Option<Stop>,
    pub fault: Option<Diagnostic>,
    /// Plain runs, taken when the odds of winning are not known. They prove nothing.
    pub sampled: Option<Sampled>,
}

/// The least and the most that each probability can be, rounding errors included.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Bounds {
    pub won: (f64, f64),
    pub lost: (f64, f64),
    pub endless: (f64, f64),
    pub within_limit: Option<(f64, f64)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Failure {
    pub kind: FailureKind,
    pub steps: u32,
    /// For an endless run, the step after which it was as it is after its last.
    pub loop_from: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum FailureKind {
    Lost,
    Endless,
    /// It has not ended when the level's limit is up.
    Slow,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sampled {
    pub runs: u32,
    pub won: u32,
    pub lost: u32,
    /// Still going after `max_steps`.
    pub unfinished: u32,
    pub max_steps: u32,
}

/// What can happen, and needn't, is never rounded to never or to always.
fn neither_never_nor_always(odds: f64) -> f64 {
    odds.clamp(f64::MIN_POSITIVE, 1_f64.next_down())
}

impl Report {
    pub(super) fn of(explored: &Explored, graph: &Graph, limit: Option<u32>) -> Self {
        let verdict = match graph.possible() {
            _ if explored.stop.is_some() => Verdict::Unknown,
            Reach::WIN => Verdict::Certain,
            possible if possible.has(Reach::WIN) => Verdict::Risky,
            _ => Verdict::Hopeless,
        };
        Self {
            verdict,
            limit,
            worst_steps: graph.longest.filter(|_| verdict == Verdict::Certain),
            shortest_loss: shortest_loss(&explored.chain),
            states: explored.chain.states as u32 - 1,
            transitions: explored.chain.edges.len() as u32,
            stopped: explored.stop,
            fault: explored.fault.as_deref().cloned(),
            ..Self::default()
        }
    }

    pub(super) fn add_limit(&mut self, Within { odds, least, most, stop }: Within) {
        let (odds, bounds, stop) = match self.worst_steps {
            Some(worst) if Some(worst) <= self.limit => (1.0, (1.0, 1.0), None),
            _ if most == 0.0 => (0.0, (0.0, 0.0), stop),
            _ => (neither_never_nor_always(odds), (least, most), stop),
        };
        self.bounds.within_limit = Some(bounds);
        self.within_limit = (self.verdict != Verdict::Unknown && stop.is_none()).then_some(odds);
        self.stopped = self.stopped.or(stop);
    }

    pub(super) fn add_mean(&mut self, Mean { steps, stop }: Mean) {
        (self.won, self.lost, self.endless) = (Some(1.0), Some(0.0), Some(0.0));
        (self.bounds.won, self.log10_won) = ((1.0, 1.0), Some(0.0));
        self.mean_steps = steps.map(Wide::value).filter(|steps| steps.is_finite());
        self.log10_mean_steps = steps.map(Wide::log10).filter(|log| log.is_finite());
        self.stopped = self.stopped.or(stop);
    }

    pub(super) fn add_fates(&mut self, fates: Fates) {
        let ends =
            [(Reach::WIN, fates.won), (Reach::LOSS, fates.lost), (Reach::TRAP, fates.endless)];
        let is_proved = self.verdict != Verdict::Unknown;
        let is_close = fates.stop.is_none() || 2.0 * fates.error <= REACHED;
        let is_solved = is_proved && is_close && fates.unknown.is_zero();
        let is_reached = |odds: Wide| is_solved && fates.is_sharp(odds);
        let [won, lost, endless] = ends.map(|(end, odds)| match odds.value() {
            _ if fates.possible == end => (is_proved.then_some(1.0), (1.0, 1.0)),
            _ if !fates.possible.has(end) && !fates.possible.has(Reach::UNKNOWN) => {
                (is_proved.then_some(0.0), (0.0, 0.0))
            }
            value => (
                is_reached(odds).then(|| neither_never_nor_always(value)),
                (
                    (value - fates.error).max(0.0),
                    (value + fates.unknown.value() + fates.error).min(1.0),
                ),
            ),
        });
        (self.won, self.lost, self.endless) = (won.0, lost.0, endless.0);
        (self.bounds.won, self.bounds.lost, self.bounds.endless) = (won.1, lost.1, endless.1);
        let log10 =
            |odds: Wide| (is_reached(odds) && !odds.is_zero()).then(|| odds.log10().min(0.0));
        self.log10_won = log10(fates.won);
        self.log10_failure = match self.verdict {
            Verdict::Hopeless => Some(0.0),
            _ => log10(fates.lost + fates.endless),
        };
        // A win within the limit is a win, so either figure's bounds may narrow the other's.
        if let (None, Some((least, most))) = (self.won, &mut self.bounds.within_limit) {
            self.bounds.won.0 = self.bounds.won.0.max(*least);
            *most = most.min(self.bounds.won.1);
        }
        self.losses = fates
            .losses
            .iter()
            .map(|(at, odds)| (*at, odds.value().max(f64::MIN_POSITIVE)))
            .collect();
        self.losses.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.losses.truncate(if is_proved && !is_solved { 0 } else { MAX_LOSS_CELLS });
        self.stopped = self.stopped.or(fates.stop);
    }

    pub(super) fn add_samples(&mut self, sampled: Sampled, fault: Option<Fault>) {
        self.sampled = Some(sampled);
        self.fault = self.fault.take().or(fault.map(|fault| *fault));
    }

    /// Exactly 0.999 is enough, so rounding errors count in the design's favour.
    pub(super) fn is_gold(&self) -> bool {
        let is_quick = |(least, most)| least >= GOLD || self.within_limit.is_some() && most >= GOLD;
        self.verdict == Verdict::Certain && self.bounds.within_limit.is_none_or(is_quick)
    }

    /// Whether a world's author may call the design a solution: it earns gold, or on a level too
    /// crowded to prove, it wins as many of the sampled runs as gold would ask.
    pub fn solves(&self) -> bool {
        let wins = |it: &Sampled| it.runs > 0 && f64::from(it.won) >= GOLD * f64::from(it.runs);
        let is_crowded = self.stopped == Some(Stop::Crowded) && self.fault.is_none();
        self.gold || is_crowded && self.sampled.as_ref().is_some_and(wins)
    }

    /// Whether even the upper bound misses what gold asks for.
    pub(super) fn is_too_slow(&self) -> bool {
        self.bounds.within_limit.is_some_and(|(_, most)| most < GOLD)
    }

    /// The budget that ran out, if more of it might yet show that the design is a solution.
    pub fn wants_more(&self) -> Option<Stop> {
        let can_fail = matches!(self.verdict, Verdict::Risky | Verdict::Hopeless)
            || self.shortest_loss.is_some()
            || self.failure.as_ref().is_some_and(|it| it.kind != FailureKind::Slow);
        match self.stopped? {
            _ if self.solves() || can_fail || self.is_too_slow() || self.fault.is_some() => None,
            Stop::Crowded => self.sampled.as_ref().filter(|it| it.runs == 0).map(|_| Stop::Time),
            stop => Some(stop),
        }
    }

    pub(super) fn finish(&mut self, failure: Option<Failure>) {
        (self.failure, self.gold) = (failure, self.is_gold());
        self.summary = words::summary(self);
    }
}
