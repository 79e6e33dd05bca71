//! A rate with a burst, in one instant of state. It is told the time.

use std::time::{Duration, Instant};

/// Each use costs the time that the rate would take to allow it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pace {
    paid_off: Option<Instant>,
}

impl Pace {
    pub fn spend(&mut self, cost: Duration, now: impl Into<Instant>) {
        let now = now.into();
        self.paid_off = Some(now + self.debt(now) + cost);
    }

    /// Takes back a `spend`.
    pub fn refund(&mut self, cost: Duration) {
        self.paid_off = self.paid_off.and_then(|paid_off| paid_off.checked_sub(cost));
    }

    /// How far ahead of the rate it is. The caller decides how much is too much.
    pub fn debt(self, now: impl Into<Instant>) -> Duration {
        self.paid_off.map_or(Duration::ZERO, |it| it.saturating_duration_since(now.into()))
    }
}
