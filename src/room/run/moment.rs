//! A run between two steps, with the program that it had then. Stepping on from it shows again
//! exactly what was shown.

use std::sync::Arc;

use super::{Run, script::RunDice, view::View};
use crate::sim::{Deal, Fault, Program, State};

/// What compiled rules are taken to hold.
const RULES_BYTES: usize = 256 << 10;

pub struct Moment {
    pub steps: u64,
    program: Arc<Program>,
    dice: RunDice,
    deal: Deal,
    state: State,
    changed: bool,
    fault: Option<Fault>,
    view: View,
}

impl Moment {
    /// About how much memory it holds that `next` doesn't share.
    pub fn bytes(&self, next: &Self) -> usize {
        let State { actors, words, patches, .. } = &self.state;
        let state = size_of_val(&actors[..]) + size_of_val(&words[..]) + size_of_val(&patches[..]);
        let (own, other) = (&self.program, &next.program);
        let shares = [
            (Arc::ptr_eq(own, other), own.bytes()),
            (Arc::ptr_eq(&own.board, &other.board), own.board.bytes()),
            (Arc::ptr_eq(&own.board.scripts, &other.board.scripts), RULES_BYTES),
        ];
        let unshared: usize = shares.iter().filter(|it| !it.0).map(|it| it.1).sum();
        size_of::<Self>() + state + size_of_val(&self.deal.poses[..]) + self.view.bytes() + unshared
    }
}

impl Run {
    pub fn moment(&self) -> Moment {
        Moment {
            steps: self.steps,
            program: self.runner.program().clone(),
            dice: self.dice.clone(),
            deal: self.deal.clone(),
            state: self.state.clone(),
            changed: self.changed,
            fault: self.fault.clone(),
            view: self.view.clone(),
        }
    }

    /// The moment must be of this run.
    pub fn return_to(&mut self, moment: &Moment) {
        let Moment { steps, program, dice, deal, state, changed, fault, view } = moment;
        self.use_program(program.clone());
        (self.steps, self.changed) = (*steps, *changed);
        (self.dice, self.deal, self.fault) = (dice.clone(), deal.clone(), fault.clone());
        self.state.clone_from(state);
        self.view = view.clone();
    }

    /// Whether it has gone back to before a change of its design, level or rules.
    pub fn is_behind(&self) -> bool {
        !Arc::ptr_eq(self.runner.program(), &self.present)
    }
}
