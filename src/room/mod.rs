//! One room: its edits, its people and its run. Events go in and effects come out. It has no
//! sockets, no storage and no clock, and is told the time.

mod document;
mod events;
mod inspectors;
mod ledger;
mod playback;
mod problems;
mod proof;
mod requests;
mod roster;
mod run;
mod showcase;
mod snapshots;
#[cfg(test)]
mod tests;
mod verdicts;

use std::{mem, sync::Arc, time::Instant};

pub use document::{Change, Document};
pub use events::{Effect, Event};
use inspectors::Inspectors;
use ledger::{Entry, Ledger};
use playback::Playback;
pub use proof::{Finding, ProofJob, ProofKey};
use roster::Roster;
#[cfg(feature = "bench")]
pub use run::Run;
pub use showcase::{showcase_id, showcase_link};
use verdicts::Verdicts;

use crate::{
    format::Diagnostic,
    model::{Edit, Op, RoomId},
    protocol::{Frame, PeerId, RunStatus, ServerMessage},
    world::{Stage, World},
};

/// The last good world, and what is wrong with its files now.
#[derive(Clone)]
pub struct Edition {
    pub world: Arc<World>,
    pub problems: Arc<[Diagnostic]>,
}

pub struct Room {
    id: RoomId,
    /// The server's address for other machines.
    base: Option<String>,
    edition: Edition,
    ledger: Ledger,
    playback: Playback,
    roster: Roster,
    inspectors: Inspectors,
    verdicts: Verdicts,
    broken_solutions: Arc<[Diagnostic]>,
    is_showcase: bool,
    /// What everyone was last told.
    status: RunStatus,
    problems: Vec<Diagnostic>,
    effects: Vec<Effect>,
}

impl Room {
    /// If the world no longer has the room's level, the room plays in `older`. Without that it
    /// moves to the first level, and keeps what it built for the other.
    pub fn open(
        id: RoomId,
        document: Document,
        edition: Edition,
        older: Option<Arc<World>>,
        base: Option<String>,
        seed: u64,
        now: Instant,
    ) -> Self {
        let world = &edition.world;
        let mut ledger = Ledger::new(document, now);
        let level = ledger.durable().level();
        let stage = Stage::new(world.clone(), level).or_else(|| Stage::new(older?, level));
        let stage = stage.unwrap_or_else(|| {
            let first = Stage::new(world.clone(), world.first_level()).expect("it is listed");
            ledger.flee_to(first.clone());
            first
        });
        let playback = Playback::new(stage, ledger.durable().work(), seed, now);
        Self {
            effects: playback.status().fault.map(Effect::Fault).into_iter().collect(),
            id,
            base,
            status: playback.status(),
            problems: edition.problems.to_vec(),
            edition,
            ledger,
            playback,
            roster: Roster::new(),
            inspectors: Inspectors::default(),
            verdicts: Verdicts::default(),
            broken_solutions: Arc::default(),
            is_showcase: false,
        }
    }

    /// What has been saved, and nothing more.
    pub fn document(&self) -> &Document {
        self.ledger.durable()
    }

    pub fn world(&self) -> &World {
        self.playback.world()
    }

    /// The world that it plays in, if the latest no longer has its level.
    pub fn older_world(&self) -> Option<&World> {
        self.edition.world.level(self.playback.level()).is_none().then(|| self.playback.world())
    }

    pub fn is_empty(&self) -> bool {
        self.roster.is_empty()
    }

    /// Whether every change that it has taken is durable.
    pub fn is_settled(&self) -> bool {
        self.ledger.is_settled()
    }

    /// When to send [`Event::Time`]. An empty room with nothing to save has no deadline.
    pub fn deadline(&self) -> Option<Instant> {
        let watched = [self.playback.deadline(), self.roster.deadline(), self.verdicts.deadline()];
        let watched = watched.into_iter().flatten().filter(|_| !self.is_empty());
        watched.chain(self.ledger.deadline()).min()
    }

    /// What has to be done, in order.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        mem::take(&mut self.effects)
    }

    pub fn handle(&mut self, event: Event, now: Instant) {
        match event {
            Event::Message(peer, message) => self.receive(peer, message, now),
            Event::CaughtUp(peer) => self.start_afresh(peer),
            Event::Left(peer) => self.forget(peer),
            Event::Edition(edition) => {
                self.edition = edition;
                if self.is_showcase {
                    self.renew_showcase(now);
                }
                if let Some(stage) = self.stage_in_edition() {
                    self.playback.follow(stage);
                }
                self.review_problems();
            }
            Event::Saved => self.ledger.save_succeeded(),
            Event::SaveFailed(cause) => self.save_failed(cause, now),
            Event::Proving(key, progress) => self.proof_advanced(key, progress),
            Event::Proved(key, finding) => self.proved(key, finding),
            Event::BrokenSolutions(warnings) => {
                self.broken_solutions = warnings;
                self.review_problems();
            }
            Event::Time => {}
        }
        self.release_entries(now);
        self.effects.extend(self.ledger.start_save(now).map(Effect::Save));
        if self.is_empty() {
            self.rest_verdict();
        } else {
            self.show(now);
            self.review_verdict(now);
        }
    }

    fn forget(&mut self, peer: PeerId) {
        self.roster.remove(peer);
        self.inspectors.stop(peer);
        self.verdicts.forget(peer);
    }

    fn stage_in_edition(&self) -> Option<Stage> {
        Stage::new(self.edition.world.clone(), self.document().level())
    }

    fn save_failed(&mut self, cause: String, now: Instant) {
        let is_news = self.ledger.failure().is_none();
        for control in self.ledger.save_failed(cause, now) {
            self.playback.control(control, now);
        }
        if is_news {
            self.tell_of_failure(self.roster.editors());
        }
    }

    fn tell_of_failure(&mut self, editors: Vec<PeerId>) {
        if let Some(cause) = self.ledger.failure() {
            let reason = format!("nothing is being saved ({cause}); edits wait until that mends");
            self.effects.push(Effect::Send(editors, ServerMessage::Refused { reason }));
        }
    }

    /// Lets all that no longer waits for the disk take effect.
    fn release_entries(&mut self, now: Instant) {
        let mut edits = Vec::new();
        while let Some(entry) = self.ledger.release() {
            match entry {
                Entry::Edit(edit) => {
                    self.pass_to_the_run(&edit);
                    edits.push(edit);
                    if !matches!(self.ledger.peek(), Some(Entry::Edit(_))) {
                        let (revision, edits) = (self.document().revision(), mem::take(&mut edits));
                        self.broadcast(ServerMessage::Edits { era: crate::protocol::Era(String::new()), revision, edits });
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
            }
        }
    }

    fn change_level(&mut self, stage: Stage, now: Instant) {
        self.playback.visit(stage, self.ledger.durable().work());
        self.status = self.playback.status();
        self.effects.extend(self.status.fault.clone().map(Effect::Fault));
        self.inspectors = Inspectors::default();
        self.renew_verdict(now);
        self.review_problems();
        self.send_snapshots();
    }

    fn pass_to_the_run(&mut self, edit: &Edit) {
        if edit.level == *self.document().level() {
            self.playback.edited(&edit.ops);
            if edit.ops.iter().any(Op::affects_the_run) {
                self.verdicts.design_changed();
            }
        }
    }

    /// Sends the frame that is due, and any news of the run and the people.
    fn show(&mut self, now: Instant) {
        let root = self.playback.root();
        let steps = self.playback.advance(self.ledger.durable().work(), now);
        if !steps.is_empty() {
            let (root, revision) = (self.playback.root(), self.document().revision());
            let inspections = self.inspectors.news(self.playback.run(), &steps);
            self.broadcast(ServerMessage::Frame(Frame { root, revision, steps }));
            self.effects.extend(inspections);
        }
        let has_new_root = root != self.playback.root();
        if has_new_root {
            self.verdicts.stage_changed();
        }
        self.keep_showcase_playing(now);
        let status = self.playback.status();
        if status.fault != self.status.fault || has_new_root {
            self.effects.extend(status.fault.clone().map(Effect::Fault));
        }
        if status != self.status {
            self.status = status.clone();
            self.broadcast(ServerMessage::Run(status));
        }
        if let Some(people) = self.roster.news(now) {
            self.broadcast(ServerMessage::People(people));
        }
    }

    fn send(&mut self, peer: PeerId, message: ServerMessage) {
        self.effects.push(Effect::Send(vec![peer], message));
    }

    fn broadcast(&mut self, message: ServerMessage) {
        self.effects.push(Effect::Broadcast(message));
    }
}
