//! Tells whether what a client was shown is still part of the room's past. A revision alone can't,
//! since a room that lost edits counts through the same numbers again.

use serde::{Deserialize, Serialize};

use crate::protocol::{Era, Seen};

/// The oldest is forgotten first.
const MAX_ERAS: usize = 256;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EraStart {
    pub era: Era,
    /// The room's revision before the era's first edit.
    pub since: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Eras(Vec<EraStart>);

/// Hashed, so that it gives away nothing else that comes of `seed`.
pub fn era_of(seed: u64) -> Era {
    Era(format!("{:.16}", blake3::hash(&seed.to_le_bytes()).to_hex()))
}

impl Eras {
    pub fn current(&self) -> Era {
        self.0.last().map_or_else(|| Era("new".into()), |start| start.era.clone())
    }

    pub fn begin(&mut self, start: EraStart) {
        if self.0.len() >= MAX_ERAS {
            self.0.remove(0);
        }
        self.0.push(start);
    }

    /// Whatever is older than all that is remembered gets the benefit of the doubt.
    pub fn include(&self, seen: &Seen, revision: u32) -> bool {
        let next = self.0.iter().rposition(|start| start.era == seen.era).map_or(0, |at| at + 1);
        seen.revision <= self.0.get(next).map_or(revision, |start| start.since)
    }
}
