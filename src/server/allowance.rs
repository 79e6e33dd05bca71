//! A rate with a burst, in one instant of state.

use std::time::Duration;

use tokio::time::Instant;

/// Each use costs the time that the rate would take to allow it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Allowance {
    paid_off: Instant,
}

impl Allowance {
    pub fn new(now: Instant) -> Self {
        Self { paid_off: now }
    }

    pub fn spend(&mut self, cost: Duration, now: Instant) {
        self.paid_off = self.paid_off.max(now) + cost;
    }

    /// Takes back a `spend`.
    pub fn refund(&mut self, cost: Duration) {
        self.paid_off = self.paid_off.checked_sub(cost).unwrap_or(self.paid_off);
    }

    /// How far ahead of the rate it is. The caller decides how much is too much.
    pub fn debt(self, now: Instant) -> Duration {
        self.paid_off.saturating_duration_since(now)
    }
}
