//! A room's past: its checkpoints, and the eras that tell one line of edits from another.

use serde::{Deserialize, Serialize};

use super::Tab;
use crate::model::{Design, LevelId, Overlay};

/// Counts up within a room, and is never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CheckpointId(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Checkpoint {
    pub id: CheckpointId,
    /// Null for an automatic one.
    pub name: Option<String>,
    /// Who named it, or whose change it was taken before.
    pub author: Option<String>,
    /// In seconds since 1970.
    pub time: u64,
    pub level: LevelId,
    /// The design that it is of, under the name that it had then.
    pub tab: Tab,
    pub runes: u32,
}

/// What a checkpoint holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Preview {
    pub checkpoint: CheckpointId,
    pub level: LevelId,
    pub design: Design,
    pub overlay: Overlay,
}

/// Names the edits of one opening of a room. After a backup is restored, a revision's number is
/// used again, but never in the same era.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Era(pub String);

/// The `era` and `revision` of the last snapshot or `edits` that a client had.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Seen {
    pub era: Era,
    pub revision: u32,
}
