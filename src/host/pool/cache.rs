//! Recent findings, by the hash of all that they depend on.

use std::{collections::VecDeque, sync::Arc};

use crate::room::{Finding, ProofKey};

pub const MAX_ENTRIES: usize = 1_024;
pub const MAX_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct Cache {
    /// The one used longest ago comes first.
    entries: VecDeque<(ProofKey, Arc<Finding>)>,
    bytes: usize,
}

impl Cache {
    pub fn get(&mut self, key: ProofKey) -> Option<Arc<Finding>> {
        let index = self.entries.iter().rposition(|(other, _)| *other == key)?;
        let entry = self.entries.remove(index)?;
        self.entries.push_back(entry.clone());
        Some(entry.1)
    }

    pub fn put(&mut self, key: ProofKey, finding: Arc<Finding>) {
        if finding.size > MAX_BYTES || self.get(key).is_some() {
            return;
        }
        self.bytes += finding.size;
        self.entries.push_back((key, finding));
        while self.entries.len() > MAX_ENTRIES || self.bytes > MAX_BYTES {
            self.bytes -= self.entries.pop_front().map_or(0, |(_, oldest)| oldest.size);
        }
    }
}
