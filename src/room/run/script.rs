//! The dice of a run, which may be told what to draw.

use std::sync::Arc;

use crate::{
    murphy::{FailingRun, Failure},
    sim::{Dice, Seeded},
};

/// Every draw of a failing run, in order.
#[derive(Clone, Debug)]
pub struct Script {
    pub failure: Failure,
    draws: Arc<[u32]>,
}

impl From<FailingRun> for Script {
    fn from(run: FailingRun) -> Self {
        Self { failure: run.failure, draws: run.draws.concat().into() }
    }
}

impl Script {
    pub fn size(&self) -> usize {
        size_of_val(&*self.draws)
    }
}

/// They follow the script for as long as it lasts, and then the seed.
#[derive(Clone)]
pub struct RunDice {
    pub script: Option<Script>,
    drawn: usize,
    pub seeded: Seeded,
}

impl RunDice {
    pub fn new(seed: u32, script: Option<Script>) -> Self {
        Self { script, drawn: 0, seeded: Seeded::new(seed.into()) }
    }

    pub fn unscripted(seeded: Seeded) -> Self {
        Self { script: None, drawn: 0, seeded }
    }

    #[inline]
    fn scripted(&mut self) -> Option<u32> {
        let draw = *self.script.as_ref()?.draws.get(self.drawn)?;
        self.drawn += 1;
        Some(draw)
    }
}

impl Dice for RunDice {
    #[inline]
    fn roll(&mut self, sides: u32) -> u32 {
        self.scripted().map_or_else(|| self.seeded.roll(sides), |draw| draw.min(sides - 1))
    }

    #[inline]
    fn chance(&mut self, wins: u32, of: u32) -> bool {
        self.scripted().map_or_else(|| self.seeded.chance(wins, of), |draw| draw == 1)
    }
}
