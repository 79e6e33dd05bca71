//! Packed states, numbered in the order that they were first seen.

use std::{hash::BuildHasher, slice};

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use prefetch_index::prefetch_index;

use super::bits::Bits;

/// A long state's key has this bit, which no short one has.
const DIGEST: u64 = 1 << 63;
const AT_ONCE: usize = 64;

/// A short state is its own key, so finding it touches nothing else.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Slot {
    key: u64,
    state: u32,
}

#[inline]
fn key(bits: Bits, shelf: &[u64]) -> u64 {
    bits.short().unwrap_or_else(|| FixedState::default().hash_one(bits.words(shelf)) | DIGEST)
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
    fn holds(&self, &Slot { key, state }: &Slot, bits: Bits, shelf: &[u64]) -> bool {
        match bits.short() {
            Some(short) => key == short,
            None => key >= DIGEST && self.get(state) == bits.words(shelf),
        }
    }

    #[inline]
    pub fn find(&self, bits: Bits, shelf: &[u64]) -> Option<u32> {
        let slot = self.table.find(hash(key(bits, shelf)), |slot| self.holds(slot, bits, shelf));
        slot.map(|slot| slot.state)
    }

    /// Gives `found` the index and the number of most of those states that are here. Many are looked
    /// for at once, so that their misses of the cache overlap.
    #[inline]
    pub fn find_most(&self, all: &[Bits], shelf: &[u64], mut found: impl FnMut(usize, u32)) {
        for (some, first) in all.chunks(AT_ONCE).zip((0..).step_by(AT_ONCE)) {
            let mut slots = [None; AT_ONCE];
            for (slot, &bits) in slots.iter_mut().zip(some) {
                *slot = self.table.find(hash(key(bits, shelf)), |_| true);
                slot.inspect(|slot| prefetch_index(slice::from_ref(*slot), 0));
            }
            for ((slot, &bits), index) in slots.iter().zip(some).zip(first..) {
                if let Some(slot) = slot.filter(|slot| self.holds(slot, bits, shelf)) {
                    found(index, slot.state);
                }
            }
        }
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
