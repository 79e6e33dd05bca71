//! Shows whoever runs the server each rule that fails in play, once however many rooms it stops.

use std::collections::VecDeque;

use parking_lot::Mutex;
use tracing::warn;

use super::worlds::Report;
use crate::{content::Hash, format::Diagnostic, rules::RULES, world::World};

/// How many faults are remembered. The oldest is forgotten first.
const REMEMBERED: usize = 256;

pub struct Faults {
    report: Report,
    /// Each with the hash of the rules, so that a fix that didn't help is heard of too.
    shown: Mutex<VecDeque<(Option<Hash>, String)>>,
}

impl Faults {
    pub fn new(report: Report) -> Self {
        Self { report, shown: Mutex::default() }
    }

    pub fn show(&self, world: &World, fault: &Diagnostic) {
        let sighting = (world.published().folder(RULES).map(|it| it.hash), fault.to_string());
        let mut shown = self.shown.lock();
        if shown.contains(&sighting) {
            return;
        }
        if shown.len() == REMEMBERED {
            shown.pop_front();
        }
        shown.push_back(sighting);
        drop(shown);
        warn!("{}: a rule failed, and the runs that meet it wait for a fix", world.id());
        (self.report)(std::slice::from_ref(fault));
    }
}
