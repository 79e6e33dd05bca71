//! Where every random draw comes from.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

pub trait Dice {
    /// From 0 to `sides - 1`, all equally likely. `sides` is at least 2.
    fn roll(&mut self, sides: u32) -> u32;

    /// True `wins` times in `of`, where `0 < wins < of`.
    fn chance(&mut self, wins: u32, of: u32) -> bool;

    /// One of `count` things, with no draw if there is no choice.
    fn pick(&mut self, count: usize) -> usize {
        if count > 1 { self.roll(count as u32) as usize } else { 0 }
    }
}

/// A seed gives the same run in every release, so both the generator and the way from its bits to
/// a draw are fixed here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[u8; 32]", into = "[u8; 32]")]
pub struct Seeded(Xoshiro256PlusPlus);

impl Seeded {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }
}

impl From<[u8; 32]> for Seeded {
    fn from(state: [u8; 32]) -> Self {
        Self(Xoshiro256PlusPlus::from_seed(state))
    }
}

impl From<Seeded> for [u8; 32] {
    fn from(dice: Seeded) -> Self {
        dice.0.state()
    }
}

impl Dice for Seeded {
    #[inline]
    fn roll(&mut self, sides: u32) -> u32 {
        ((u128::from(self.0.next_u64()) * u128::from(sides)) >> 64) as u32
    }

    #[inline]
    fn chance(&mut self, wins: u32, of: u32) -> bool {
        self.roll(of) < wins
    }
}

/// Gives draws that were made before: a roll as its number, and a chance as 1 or 0.
pub struct Scripted<'a> {
    left: &'a [u32],
    misfit: bool,
}

impl<'a> Scripted<'a> {
    pub fn new(draws: &'a [u32]) -> Self {
        Self { left: draws, misfit: false }
    }

    /// Whether the draws asked for were just those that it had.
    pub fn fits(&self) -> bool {
        self.left.is_empty() && !self.misfit
    }
}

impl Dice for Scripted<'_> {
    fn roll(&mut self, sides: u32) -> u32 {
        let draw = self.left.split_off_first().copied().filter(|&draw| draw < sides);
        self.misfit |= draw.is_none();
        draw.unwrap_or(0)
    }

    fn chance(&mut self, _: u32, _: u32) -> bool {
        self.roll(2) == 1
    }
}

/// Writes down what other dice give, as [`Scripted`] reads it.
pub struct Noting<'a> {
    pub dice: &'a mut dyn Dice,
    pub draws: &'a mut Vec<u32>,
}

impl Dice for Noting<'_> {
    fn roll(&mut self, sides: u32) -> u32 {
        *self.draws.push_mut(self.dice.roll(sides))
    }

    fn chance(&mut self, wins: u32, of: u32) -> bool {
        *self.draws.push_mut(self.dice.chance(wins, of).into()) == 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The figures are from a separate implementation of SplitMix64 and xoshiro256++.
    #[test]
    fn a_seed_always_gives_the_same_draws() {
        let mut dice = Seeded::new(1);
        assert_eq!([(); 6].map(|()| dice.roll(1000)), [811, 747, 100, 746, 184, 590]);
    }
}
