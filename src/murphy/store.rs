//! Packed states, numbered in the order that they were first seen.

use std::{hash::BuildHasher, hint::select_unpredictable};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::bits::Bits;

/// A short state is its own key, so finding it touches nothing else.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Slot {
    key: u64,
    state: u32,
}

/// A long state's key has a bit that no short one has.
#[inline]
fn key(bits: Bits, shelf: &[u64]) -> u64 {
    bits.short().unwrap_or_else(|| FixedState::default().hash_one(bits.words(shelf)) | 1 << 63)
}

#[inline]
fn hash(key: u64) -> u64 {
    FixedState::default().hash_one(key)
}

pub struct Store {
    states: Vec<Bits>,
    shelf: Vec<u64>,
    table: HashTable<Slot>,
}

impl Default for Store {
    /// The chain's start has a number and no bits.
    fn default() -> Self {
        Self { states: vec![Bits::NONE], shelf: Vec::new(), table: HashTable::new() }
    }
}

impl Store {
    #[inline]
    pub fn get(&self, state: u32) -> &[u64] {
        self.states[state as usize].words(&self.shelf)
    }

    #[inline]
    pub fn find(&self, bits: Bits, shelf: &[u64]) -> Option<u32> {
        let wanted = key(bits, shelf);
        let is_it = |&Slot { key, state }: &Slot| {
            key == wanted && (bits.short().is_some() || self.get(state) == bits.words(shelf))
        };
        self.table.find(hash(wanted), is_it).map(|slot| slot.state)
    }

    /// The state's number, or zero, which it may also give for one that is here. For a short state
    /// nothing waits on what the table holds.
    #[inline]
    pub fn guess(&self, bits: Bits, shelf: &[u64]) -> u32 {
        let Some(wanted) = bits.short() else { return self.find(bits, shelf).unwrap_or(0) };
        let slot = self.table.find(hash(wanted), |_| true);
        slot.map_or(0, |&Slot { key, state }| select_unpredictable(key == wanted, state, 0))
    }

    #[inline]
    pub fn intern(&mut self, bits: Bits, shelf: &[u64]) -> u32 {
        self.find(bits, shelf).unwrap_or_else(|| {
            let slot = Slot { key: key(bits, shelf), state: self.states.len() as u32 };
            self.states.push(bits.moved(shelf, &mut self.shelf));
            self.table.insert_unique(hash(slot.key), slot, |slot| hash(slot.key));
            slot.state
        })
    }

    /// The words that its long states take.
    pub fn words(&self) -> usize {
        self.shelf.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.states) + size_of_val(&*self.shelf) + self.table.allocation_size()
    }
}
