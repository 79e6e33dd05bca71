//! What the bots of one room share.

use std::{
    cell::{Cell, RefCell},
    collections::{HashMap, VecDeque},
    rc::Rc,
    time::Duration,
};

use tokio::time::Instant;

use crate::{
    model::{EditId, Name},
    protocol::{RunStatus, ServerMessage},
    remote::{Error, link::Pass, understand},
};

/// Messages that are kept decoded, and the largest of them.
const RECENT: usize = 32;
const MAX_SHARED: usize = 256 << 10;
/// Edits whose times are kept, in each of two generations.
const TIMED: usize = 100_000;

type Decoded = Option<Rc<ServerMessage>>;

pub struct Venue {
    pub pass: Pass,
    /// Tells these bots' runes from anyone else's.
    pub tag: u32,
    /// The kind of rune that editors play with.
    pub rune: Name,
    /// A room sends everyone the same bytes, so only the first bot to get them decodes them.
    recent: RefCell<VecDeque<(Box<[u8]>, Decoded)>>,
    sent: RefCell<[HashMap<EditId, Instant>; 2]>,
    beat: Cell<Option<Beat>>,
}

/// A run that plays.
#[derive(Clone, Copy, PartialEq)]
pub struct Pace {
    seed: u32,
    speed: u32,
}

impl Pace {
    pub fn of(run: &RunStatus) -> Option<Self> {
        let is_playing = run.playing && run.fault.is_none() && run.speed > 0;
        is_playing.then_some(Self { seed: run.seed, speed: run.speed })
    }
}

/// The step that came earliest for its number. The rest are due at the run's pace from there.
#[derive(Clone, Copy)]
struct Beat {
    pace: Pace,
    step: u64,
    came: Instant,
}

impl Venue {
    pub fn new(pass: Pass, rune: Name) -> Self {
        let (recent, sent, beat) = Default::default();
        Self { pass, tag: rand::random(), rune, recent, sent, beat }
    }

    pub fn decode(&self, bytes: &[u8]) -> Result<Decoded, Error> {
        let mut recent = self.recent.borrow_mut();
        if let Some((_, message)) = recent.iter().find(|(known, _)| **known == *bytes) {
            return Ok(message.clone());
        }
        let message = understand(bytes)?.map(Rc::new);
        if bytes.len() <= MAX_SHARED {
            recent.truncate(RECENT - 1);
            recent.push_front((bytes.into(), message.clone()));
        }
        Ok(message)
    }

    pub fn note_sent(&self, edit: EditId, now: Instant) {
        let [young, old] = &mut *self.sent.borrow_mut();
        if young.len() >= TIMED {
            *old = std::mem::take(young);
        }
        young.insert(edit, now);
    }

    pub fn sent_at(&self, edit: &EditId) -> Option<Instant> {
        self.sent.borrow().iter().find_map(|times| times.get(edit).copied())
    }

    /// How long after it was due `step` came. The first of a run only sets the beat.
    pub fn delay(&self, pace: Pace, step: u64, now: Instant) -> Option<Duration> {
        let beat = self.beat.get().filter(|beat| beat.pace == pace);
        let late = beat.map(|beat| {
            let due = (step as f64 - beat.step as f64) / f64::from(pace.speed);
            // Editors' messages are timed on another thread, so they may come here out of order.
            (now - beat.came).as_secs_f64() - (beat.came - now).as_secs_f64() - due
        });
        if late.is_none_or(|late| late < 0.0) {
            self.beat.set(Some(Beat { pace, step, came: now }));
        }
        late.map(|late| Duration::try_from_secs_f64(late).unwrap_or_default())
    }

    /// The run has paused or jumped.
    pub fn lose_the_beat(&self) {
        self.beat.set(None);
    }
}

#[cfg(test)]
#[test]
fn a_step_is_as_late_as_it_is_behind_the_earliest_beat_that_any_bot_saw() {
    let pass = Pass { room: "r".parse().unwrap(), token: "t".into() };
    let (venue, start) = (Venue::new(pass, "and".parse().unwrap()), Instant::now());
    let delay = |seed, step, millis| {
        let delay =
            venue.delay(Pace { seed, speed: 20 }, step, start + Duration::from_millis(millis));
        delay.map(|it| (it.as_secs_f64() * 1e3).round() as u64)
    };
    assert_eq!([delay(1, 10, 7), delay(1, 11, 50), delay(1, 12, 130)], [None, Some(0), Some(30)]);
    assert_eq!([delay(1, 10, 200), delay(2, 1, 900), delay(2, 2, 955)], [Some(200), None, Some(5)]);
}
