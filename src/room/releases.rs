//! What follows from the disk's answers: changes take effect, and people are told.

use std::{mem, time::Instant};

use super::{Change, Effect, Inspectors, Room, ledger::Entry};
use crate::{
    model::{Edit, Op},
    protocol::ServerMessage,
    world::Stage,
};

impl Room {
    pub(super) fn save_succeeded(&mut self) {
        if self.ledger.failure().is_some() {
            self.send_to(self.roster.editors(), ServerMessage::Saving { trouble: None });
        }
        self.ledger.save_succeeded();
    }

    pub(super) fn save_failed(&mut self, cause: String, now: Instant) {
        if self.ledger.failure().is_none() {
            let trouble = Some(cause.clone());
            self.send_to(self.roster.editors(), ServerMessage::Saving { trouble });
        }
        for control in self.ledger.save_failed(cause, now) {
            self.playback.control(control, now);
        }
    }

    /// Lets all that no longer waits for the disk take effect.
    pub(super) fn release_entries(&mut self, now: Instant) {
        let (mut edits, mut has_new_history) = (Vec::new(), false);
        loop {
            let changes_access =
                matches!(self.ledger.peek(), Some(Entry::Amend(Change::Access(_))));
            let old_access = changes_access.then(|| self.document().access.clone());
            let Some(entry) = self.ledger.release() else { break };
            match entry {
                Entry::Edit(edit) => {
                    self.pass_to_the_run(&edit);
                    edits.push(edit);
                    if !matches!(self.ledger.peek(), Some(Entry::Edit(_))) {
                        let (era, revision) = (self.document().era(), self.document().revision());
                        let edits = mem::take(&mut edits);
                        self.broadcast(ServerMessage::Edits { era, revision, edits });
                    }
                }
                Entry::Rejected { peer, id, reason } => {
                    self.send(peer, ServerMessage::Rejected { id, reason });
                }
                Entry::Duplicate { peer, id } => self.send(peer, ServerMessage::Duplicate { id }),
                Entry::Visit { stage, .. } if stage.level() == self.playback.level() => {}
                // The world may have changed while the visit was being saved.
                Entry::Visit { stage, .. } => {
                    self.change_level(self.stage_in_edition().unwrap_or(stage), now)
                }
                Entry::Control(control) => self.playback.control(control, now),
                Entry::Keep(..) | Entry::Amend(Change::Forget(_)) => has_new_history = true,
                Entry::Amend(Change::Rename(_) | Change::List(_)) => self.details_changed(),
                Entry::Amend(Change::Tab(change)) => self.tabs_changed(&change, now),
                Entry::Amend(_) => old_access.iter().for_each(|old| self.access_changed(old)),
            }
        }
        if has_new_history {
            self.tell_of_history();
        }
    }

    pub(super) fn change_level(&mut self, stage: Stage, now: Instant) {
        self.playback.visit(stage, self.ledger.durable().work());
        self.status = self.playback.status();
        self.effects.extend(self.status.fault.clone().map(Effect::Fault));
        self.inspectors = Inspectors::default();
        self.renew_verdict(now);
        self.review_problems();
        self.send_snapshots();
        self.effects.extend(self.gazers.news_of(&mut self.playback));
    }

    fn pass_to_the_run(&mut self, edit: &Edit) {
        if edit.level != *self.document().level() {
            return;
        }
        // The map is the same under every design of the level.
        let of_the_map: Vec<Op>;
        let ops = if edit.design == self.document().work().open {
            &edit.ops
        } else {
            of_the_map = edit.ops.iter().filter(|op| op.affects_the_map()).cloned().collect();
            &of_the_map
        };
        self.playback.edited(ops);
        if ops.iter().any(Op::affects_the_run) {
            self.verdicts.design_changed();
        }
    }
}
