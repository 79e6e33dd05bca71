//! What a proof may spend, and how it is watched and called off from outside.

use std::{
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

/// The shares of the time budget after which each stage gives way: exploring, solving, and narrowing
/// the bounds of what is still unsolved. Sampling has the rest.
pub const EXPLORING: f64 = 0.6;
pub const SOLVING: f64 = 0.8;
pub const NARROWING: f64 = 0.9;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub states: usize,
    /// In bytes.
    pub memory: usize,
    pub time: Duration,
    pub threads: usize,
}

#[derive(Debug, Default)]
pub struct Progress {
    /// States found so far, and how many of them have been stepped from.
    pub found: AtomicUsize,
    pub explored: AtomicUsize,
    /// Exploring is over.
    pub solving: AtomicBool,
    /// Set it, and the proof soon returns with what it has.
    pub cancelled: AtomicBool,
}

/// Why a proof is not complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    States,
    Memory,
    Time,
    /// A rule failed.
    Fault,
    /// The level has `murphy = false`.
    Crowded,
}

#[derive(Clone, Copy)]
pub struct Meter<'a> {
    pub budget: &'a Budget,
    pub progress: &'a Progress,
    started: Instant,
    allowed: Duration,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget, progress: &'a Progress) -> Self {
        Self { budget, progress, started: Instant::now(), allowed: budget.time }
    }

    /// A meter that runs out when this share of the whole time has passed.
    pub fn until(&self, share: f64) -> Self {
        Self { allowed: self.budget.time.mul_f64(share), ..*self }
    }

    /// A meter that runs out when half of what is left to this one has passed.
    pub fn halved(&self) -> Self {
        Self { allowed: (self.allowed + self.started.elapsed().min(self.allowed)) / 2, ..*self }
    }

    /// A meter that has at least sampling's share left, even if an earlier stage overran.
    pub fn with_reserve(&self) -> Self {
        let reserve = self.started.elapsed() + self.budget.time.mul_f64(1.0 - NARROWING);
        Self { allowed: self.allowed.max(reserve), ..*self }
    }

    /// `bytes` are what the caller holds.
    pub fn check(&self, bytes: usize) -> Result<(), Stop> {
        if bytes > self.budget.memory {
            Err(Stop::Memory)
        } else if self.progress.cancelled.load(Relaxed) || self.started.elapsed() > self.allowed {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }
}
