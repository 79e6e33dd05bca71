//! What a debugger shows besides the steps themselves.

use serde::{Deserialize, Serialize};

use crate::model::{Cell, RuneId};

/// The steps of the run that can still be gone back to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Span {
    pub first: u64,
    /// The last, while the run stands before it. Otherwise the last is the run's own.
    pub ahead: Option<u64>,
}

/// How the runs with fresh seeds have ended, since the design, level or rules last changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tally {
    pub won: u64,
    pub lost: u64,
    /// Those that were given up for taking too long.
    pub unfinished: u64,
    /// The steps of all the wins together.
    pub winning_steps: u64,
    /// The seed of the latest run that didn't win.
    pub failed_seed: Option<u32>,
}

/// `[column, row, range]`: the cells within `range` moves of a place, which may be off the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Area(pub i32, pub i32, pub u8);

/// Where a rune will look in the next step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Gaze {
    pub rune: RuneId,
    pub asked: Vec<Area>,
    /// Where it would look if nothing were in its way.
    pub reach: Vec<Area>,
    /// It asks about the map as a whole.
    pub everywhere: bool,
    /// The cell that will light it.
    pub found: Option<Cell>,
}
