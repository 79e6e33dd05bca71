//! The runes that pause a playing run when they light.

use std::collections::BTreeSet;

use crate::{
    model::{Design, RuneId},
    protocol::Step,
    room::run::Run,
};

pub const MAX_BREAKPOINTS: usize = 64;

#[derive(Default)]
pub struct Breakpoints {
    /// One on a rune that has been removed is kept until the next is set, for the sake of undo.
    pub runes: BTreeSet<RuneId>,
    /// Those that the run stands paused by.
    pub hit: BTreeSet<RuneId>,
}

impl Breakpoints {
    pub fn set(&mut self, runes: Vec<RuneId>, on: bool, design: &Design) -> Result<(), String> {
        if !on {
            runes.iter().for_each(|rune| _ = self.runes.remove(rune));
            return Ok(());
        }
        if let Some(rune) = runes.iter().find(|rune| !design.runes.contains_key(*rune)) {
            return Err(format!("there is no rune `{rune}` to break on"));
        }
        let kept = self.runes.iter().filter(|rune| design.runes.contains_key(*rune));
        let wanted: BTreeSet<_> = kept.cloned().chain(runes).collect();
        if wanted.len() > MAX_BREAKPOINTS {
            return Err(format!("a room has at most {MAX_BREAKPOINTS} breakpoints"));
        }
        self.runes = wanted;
        Ok(())
    }

    /// Whether the step that the run has just taken is to be its last for now.
    #[inline]
    pub fn stop(&mut self, run: &Run, step: &Step) -> bool {
        if !self.runes.is_empty() {
            self.hit.extend(run.kindled(step).filter(|it| self.runes.contains(*it)).cloned());
        }
        !self.hit.is_empty()
    }
}
