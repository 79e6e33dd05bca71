//! What the bots count, and the figures that come of it.

use std::{
    collections::BTreeMap,
    rc::Rc,
    time::{Duration, SystemTime},
};

use hdrhistogram::Histogram;
use serde::Serialize;
use tokio::time::Instant;

use super::bot::Bot;
use crate::machine;

/// Different errors that are told apart, and the characters kept of each.
const MAX_ERRORS: usize = 20;
const MAX_ERROR: usize = 300;
const LONGEST_DELAY: Duration = Duration::from_secs(24 * 3_600);

#[derive(Serialize)]
pub struct Report {
    /// When measuring began, in seconds since 1970.
    pub started: f64,
    pub seconds: f64,
    /// The share of one core that the bots took.
    pub cpu: Option<f64>,
    pub rooms: usize,
    /// The steps a second that the run was set to, or 0 if it never played.
    pub speed: u32,
    /// A run started again, and so rested.
    pub restarted: bool,
    pub editors: Group,
    pub spectators: Group,
    pub edits: Edits,
    pub join_delay_ms: Option<Delays>,
    pub fetched_objects: u64,
    pub fetch_delay_ms: Option<Delays>,
    pub in_step: usize,
    /// Bots whose state could not be compared with the server's.
    pub unchecked: usize,
    pub errors: BTreeMap<String, u64>,
}

/// Rates are for one bot that was seated.
#[derive(Serialize)]
pub struct Group {
    pub bots: usize,
    pub seated: usize,
    pub messages: u64,
    pub bytes: u64,
    pub frames: u64,
    /// Besides the one on joining.
    pub snapshots: u64,
    pub frames_per_second: f64,
    pub steps_per_second: f64,
    pub slowest_steps_per_second: f64,
    pub step_delay_ms: Option<Delays>,
    pub edit_delay_ms: Option<Delays>,
}

#[derive(Serialize)]
pub struct Edits {
    pub sent: u64,
    pub acknowledged: u64,
    pub per_second: f64,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Delays {
    pub count: u64,
    pub p50: f64,
    pub p90: f64,
    pub p99: f64,
    pub max: f64,
}

/// In microseconds, to three digits.
pub struct Times(Histogram<u64>);

impl Default for Times {
    fn default() -> Self {
        let most = LONGEST_DELAY.as_micros() as u64;
        Self(Histogram::new_with_max(most, 3).expect("these bounds are sound"))
    }
}

impl Times {
    pub fn add(&mut self, time: Duration) {
        self.0.saturating_record(time.as_micros() as u64);
    }

    fn delays(&self) -> Option<Delays> {
        let at = |share| self.0.value_at_quantile(share) as f64 / 1e3;
        let count = self.0.len();
        (count > 0).then(|| Delays {
            count,
            p50: at(0.5),
            p90: at(0.9),
            p99: at(0.99),
            max: at(1.0),
        })
    }
}

#[derive(Default)]
pub struct Tally {
    pub messages: u64,
    pub bytes: u64,
    pub frames: u64,
    pub snapshots: u64,
    pub has_restarted: bool,
    pub step_delays: Times,
    pub edit_delays: Times,
}

impl Tally {
    fn group<'a>(&self, bots: impl Iterator<Item = &'a Rc<Bot>>, seconds: f64) -> Group {
        let bots: Vec<_> = bots.map(|bot| bot.was_seated.get().then(|| bot.steps.get())).collect();
        let steps: Vec<_> = bots.iter().flatten().copied().collect();
        let each = |total: u64| total as f64 / steps.len().max(1) as f64 / seconds;
        Group {
            bots: bots.len(),
            seated: steps.len(),
            messages: self.messages,
            bytes: self.bytes,
            frames: self.frames,
            snapshots: self.snapshots,
            frames_per_second: each(self.frames),
            steps_per_second: each(steps.iter().sum()),
            slowest_steps_per_second: steps.iter().min().map_or(0.0, |it| *it as f64 / seconds),
            step_delay_ms: self.step_delays.delays(),
            edit_delay_ms: self.edit_delays.delays(),
        }
    }
}

#[derive(Default)]
pub struct Tallies {
    pub editors: Tally,
    pub spectators: Tally,
    pub speed: u32,
    pub sent: u64,
    pub acknowledged: u64,
    pub join_delays: Times,
    pub objects: u64,
    pub fetch_delays: Times,
    errors: BTreeMap<String, u64>,
}

impl Tallies {
    pub fn complain(&mut self, mut error: String) {
        error.truncate(error.floor_char_boundary(MAX_ERROR));
        let has_room = self.errors.len() < MAX_ERRORS || self.errors.contains_key(&error);
        *self.errors.entry(if has_room { error } else { "others".into() }).or_default() += 1;
    }

    pub fn report(mut self, window: &Window, bots: &[Rc<Bot>]) -> Report {
        let (&Window { started, seconds, cpu }, Self { sent, acknowledged, .. }) = (window, &self);
        let (sent, acknowledged) = (*sent, *acknowledged);
        if acknowledged < sent {
            self.errors.insert("an edit was never acknowledged".into(), sent - acknowledged);
        }
        let sound = || bots.iter().filter(|bot| bot.was_seated.get() && !bot.has_slipped.get());
        Report {
            started,
            seconds,
            cpu,
            rooms: bots.chunk_by(|a, b| Rc::ptr_eq(&a.venue, &b.venue)).count(),
            speed: self.speed,
            restarted: self.editors.has_restarted || self.spectators.has_restarted,
            editors: self.editors.group(bots.iter().filter(|bot| bot.is_editor()), seconds),
            spectators: self.spectators.group(bots.iter().filter(|bot| !bot.is_editor()), seconds),
            edits: Edits { sent, acknowledged, per_second: acknowledged as f64 / seconds },
            join_delay_ms: self.join_delays.delays(),
            fetched_objects: self.objects,
            fetch_delay_ms: self.fetch_delays.delays(),
            in_step: sound().filter(|bot| bot.verdict.get() == Some(true)).count(),
            unchecked: sound().filter(|bot| bot.verdict.get().is_none()).count(),
            errors: self.errors,
        }
    }
}

/// The time that was measured.
pub struct Window {
    started: f64,
    seconds: f64,
    cpu: Option<f64>,
}

pub struct OpenWindow(f64, Instant, Option<Duration>);

impl Window {
    pub fn open() -> OpenWindow {
        let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        OpenWindow(started.as_secs_f64(), Instant::now(), machine::cpu_time())
    }
}

impl OpenWindow {
    pub fn close(self) -> Window {
        let Self(started, opened, cpu_before) = self;
        let seconds = opened.elapsed().as_secs_f64().max(1e-6);
        let cpu = machine::cpu_time().zip(cpu_before).map(|(now, before)| now - before);
        Window { started, seconds, cpu: cpu.map(|cpu| cpu.as_secs_f64() / seconds) }
    }
}

#[cfg(test)]
#[test]
fn percentiles_are_in_milliseconds_and_errors_are_bounded() {
    let mut tallies = Tallies::default();
    assert_eq!(tallies.join_delays.delays(), None);
    for number in 1..=100 {
        tallies.join_delays.add(Duration::from_micros(10 * number));
        tallies.complain(format!("{number} {}", "é".repeat(MAX_ERROR)));
    }
    let delays = Delays { count: 100, p50: 0.5, p90: 0.9, p99: 0.99, max: 1.0 };
    assert_eq!(tallies.join_delays.delays(), Some(delays));
    assert_eq!((tallies.errors.len(), tallies.errors["others"]), (MAX_ERRORS + 1, 80));
    assert!(tallies.errors.keys().all(|error| error.len() <= MAX_ERROR));
}
