//! Packed states, numbered in the order that they were first seen.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

#[inline]
pub fn hash(bytes: &[u8]) -> u64 {
    FixedState::default().hash_one(bytes)
}

/// Byte strings end to end.
pub struct Strings {
    pub bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl Default for Strings {
    fn default() -> Self {
        Self { bytes: Vec::new(), ends: vec![0] }
    }
}

impl Strings {
    /// Makes a string of what has been added to `bytes` since the last, and gives its index.
    #[inline]
    pub fn close(&mut self) -> u32 {
        self.ends.push(self.bytes.len() as u32);
        self.ends.len() as u32 - 2
    }

    #[inline]
    pub fn get(&self, index: u32) -> &[u8] {
        &self.bytes[self.ends[index as usize] as usize..self.ends[index as usize + 1] as usize]
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.truncate(1);
    }
}

pub struct Store {
    pub states: Strings,
    table: HashTable<u32>,
}

impl Default for Store {
    /// The chain's start has a number and no bytes.
    fn default() -> Self {
        let mut states = Strings::default();
        states.close();
        Self { states, table: HashTable::new() }
    }
}

impl Store {
    #[inline]
    pub fn find(&self, bytes: &[u8]) -> Option<u32> {
        self.table.find(hash(bytes), |&state| self.states.get(state) == bytes).copied()
    }

    #[inline]
    pub fn intern(&mut self, bytes: &[u8]) -> u32 {
        self.find(bytes).unwrap_or_else(|| {
            self.states.bytes.extend_from_slice(bytes);
            let state = self.states.close();
            self.table.insert_unique(hash(bytes), state, |&state| hash(self.states.get(state)));
            state
        })
    }

    pub fn bytes(&self) -> usize {
        self.states.bytes.len() + size_of_val(&*self.states.ends) + self.table.allocation_size()
    }
}
