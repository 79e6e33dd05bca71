//! Where a run has got to, in a form that can be saved.

use serde::{Deserialize, Serialize};

use super::{Run, script::RunDice, view::Traces};
use crate::{
    protocol::{Event, Step},
    sim::{Portrait, Seeded, Touched},
};

/// The most steps, times the runes and actors in each, that are replayed to vouch for a run.
const MAX_REPLAY: u64 = 1_000_000;
/// The most that a browser can count.
const MAX_STEPS: u64 = 1 << 53;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    seed: u32,
    steps: u64,
    changed: bool,
    dice: Seeded,
    portrait: Portrait,
    traces: Traces,
}

impl Run {
    pub fn place(&self) -> Place {
        Place {
            seed: self.seed,
            steps: self.steps,
            changed: self.changed || self.is_behind(),
            dice: self.dice.seeded.clone(),
            portrait: Portrait::of(self.runner.program(), &self.deal, &self.state),
            traces: self.view.traces(),
        }
    }

    /// Goes to a place on the same level, which `is_same` if design, level and rules are as they
    /// were. Each step that is taken again on the way is `shown`. Gives what players should be told.
    pub fn go_to(
        &mut self,
        place: Place,
        is_same: bool,
        mut shown: impl FnMut(&Self, &Step),
    ) -> Vec<Event> {
        let start = self.restart(place.seed);
        shown(self, &start);
        if place.steps == 0 || place.steps >= MAX_STEPS {
            return Vec::new();
        }
        if !is_same && place.portrait.outcome.is_some() {
            let text =
                "The run starts again: its design, level or rules have changed since it ended.";
            return vec![Event::Notice { text: text.into() }];
        }
        // An unchanged run can win a puzzle, so that is not taken on a file's word.
        let (is_unchanged, program) = (is_same && !place.changed, self.runner.program().clone());
        let size = 1 + program.runes.len() + place.portrait.actors();
        if is_unchanged && !program.board.sandbox && place.steps <= MAX_REPLAY / size as u64 {
            while self.steps < place.steps
                && let Some(step) = self.step()
            {
                shown(self, &step);
            }
            return Vec::new();
        }
        let never_ends = program.board.sandbox && place.portrait.outcome.is_none();
        (self.steps, self.changed) = (place.steps, !(is_unchanged && never_ends));
        self.dice = RunDice::unscripted(place.dice);
        let mut events = self.carry_on(&place.portrait, &Touched::default()).events;
        if self.steps > 0 {
            self.view.retrace(place.traces, self.steps, self.is_over());
        }
        events.retain(|event| matches!(event, Event::Notice { .. }));
        events
    }
}
