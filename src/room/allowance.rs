//! Keeps one connection from filling a room's time with requests that are short to ask and long to
//! answer.

use std::time::{Duration, Instant};

use crate::pace::Pace;

const BYTES_A_SECOND: f64 = (4 << 20) as f64;
/// How far ahead of that rate a connection may get.
const BURST: Duration = Duration::from_secs(4);
/// No answer counts for less, which also bounds the reads that wait for the disk.
const LEAST_BYTES: usize = 64 << 10;

#[derive(Default)]
pub struct Allowance(Pace);

impl Allowance {
    /// An answer of any size is allowed to whoever is not in debt, so that none is too large.
    pub fn check(&self, now: Instant) -> Result<(), String> {
        let wait = self.0.debt(now).checked_sub(BURST);
        wait.map_or(Ok(()), |wait| {
            Err(format!("that is too much to ask at once; try again in {} s", wait.as_secs() + 1))
        })
    }

    pub fn spend(&mut self, bytes: usize, now: Instant) {
        let bytes = bytes.clamp(LEAST_BYTES, u32::MAX as usize);
        let cost = Duration::from_secs_f64(bytes as f64 / BYTES_A_SECOND);
        self.0.spend(cost, now);
    }

    pub fn take(&mut self, bytes: usize, now: Instant) -> Result<(), String> {
        self.check(now).map(|()| self.spend(bytes, now))
    }
}
