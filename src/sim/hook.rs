//! The places where a rule joins the step, and how it is called there: it asks questions with
//! small answers, and then names effects.

use std::sync::Arc;

use super::{Answer, Instance, Leaf, Question, Rulebook};
use crate::format::Diagnostic;

/// A rule failed.
pub type Fault = Box<Diagnostic>;

/// The behaviour of a world's rules.
pub trait Scripts: Send + Sync {
    fn book(&self) -> &Arc<Rulebook>;

    /// Runs one hook from its start. `ask` gives `None` when the question differs from the one that
    /// the same answers led to before, and the hook must then fail.
    fn call(
        &self,
        instance: &Arc<Instance>,
        hook: Hook,
        ask: &mut dyn FnMut(Question) -> Option<Answer>,
    ) -> Result<Leaf, Fault>;

    /// The fault of a hook that went two ways on the same answers.
    fn impure(&self, instance: &Instance, hook: Hook) -> Fault;
}

/// The places where rules join the step. Which of them a rule may have depends on its class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    Show,
    Take,
    Act,
    Enter,
    Leave,
    Bump,
    Tread,
    Meet,
    Start,
    Steer,
    Settle,
    Tend,
    Status,
}

impl Hook {
    pub const NAMES: [&str; 13] = [
        "show", "take", "act", "enter", "leave", "bump", "tread", "meet", "start", "steer",
        "settle", "tend", "status",
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hooks(u16);

impl Hooks {
    pub fn with(self, hook: Hook) -> Self {
        Self(self.0 | 1 << hook as u16)
    }

    #[inline]
    pub fn has(self, hook: Hook) -> bool {
        self.0 & 1 << hook as u16 != 0
    }
}
