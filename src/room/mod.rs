//! One room: its edits, its people and its run. Events go in and effects come out. It has no
//! sockets, no storage and no clock, and is told the time.

mod allowance;
mod chat;
mod document;
mod door;
mod eras;
mod events;
mod feats;
mod gazers;
mod history;
mod inspectors;
mod ledger;
mod making;
mod names;
mod objections;
mod playback;
mod powers;
mod presence;
mod problems;
mod proof;
mod recalls;
mod releases;
mod requests;
mod restoring;
mod resuming;
mod roster;
mod run;
mod shelf;
mod showcase;
mod size;
mod snapshots;
mod tabs;
#[cfg(test)]
mod tests;
mod verdicts;
mod watches;
mod work;

use std::{mem, sync::Arc, time::Instant};

use chat::Chat;
pub use document::{Card, Change, Document};
pub use events::{Effect, Event, Save};
pub use feats::Credit;
use feats::Feats;
use gazers::Gazers;
use history::History;
use inspectors::Inspectors;
use ledger::Ledger;
pub use names::tidy as tidy_name;
pub use objections::{objection_to_map, objection_to_runes};
use playback::{Bookmark, Playback};
pub use playback::{FRAME, SLOT};
use presence::Presences;
pub use proof::{Finding, ProofJob, ProofKey};
use recalls::Recalls;
pub use restoring::Reading;
pub use resuming::Resumption;
use roster::Roster;
pub use roster::player_name;
pub use run::Run;
pub use shelf::Body;
pub use showcase::{showcase_id, showcase_link};
use verdicts::Verdicts;

use crate::{
    format::Diagnostic,
    identity::PlayerId,
    model::RoomId,
    protocol::{Frame, Limits, PeerId, RunStatus, ServerMessage},
    world::{Stage, World},
};

/// The last good world, and what is wrong with its files now.
#[derive(Clone)]
pub struct Edition {
    pub world: Arc<World>,
    pub problems: Arc<[Diagnostic]>,
}

/// What a room is told as it opens.
pub struct Opening {
    /// The server's address for other machines.
    pub base: Option<String>,
    pub limits: Limits,
    /// Random, and new for each opening.
    pub seed: u64,
    pub now: Instant,
}

pub struct Room {
    id: RoomId,
    base: Option<String>,
    limits: Limits,
    /// In seconds since 1970.
    wall_time: u64,
    edition: Edition,
    ledger: Ledger,
    playback: Playback,
    roster: Roster,
    presences: Presences,
    chat: Chat,
    history: History,
    /// No less than the size of all that has been built, once that has been measured.
    bytes_at_most: Option<usize>,
    /// For editors, with those who have had it.
    notice: Option<(String, Vec<PlayerId>)>,
    inspectors: Inspectors,
    gazers: Gazers,
    recalls: Recalls,
    verdicts: Verdicts,
    feats: Feats,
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
        Opening { base, limits, seed, now }: Opening,
    ) -> Self {
        let world = &edition.world;
        let mut ledger = Ledger::new(document, Some(eras::era_of(seed)), now);
        let level = ledger.durable().level();
        let stage = Stage::new(world.clone(), level).or_else(|| Stage::new(older?, level));
        let stage = stage.unwrap_or_else(|| {
            let first = Stage::new(world.clone(), world.first_level()).expect("it is listed");
            ledger.flee_to(first.clone());
            first
        });
        let mut playback = Playback::new(stage, ledger.durable().work(), seed, now);
        playback.set_budget(limits.frame_work);
        Self {
            effects: playback.status().fault.map(Effect::Fault).into_iter().collect(),
            id,
            base,
            limits,
            wall_time: 0,
            status: playback.status(),
            problems: edition.problems.to_vec(),
            edition,
            ledger,
            playback,
            roster: Roster::default(),
            presences: Presences::default(),
            chat: Chat::default(),
            history: History::default(),
            bytes_at_most: None,
            notice: None,
            inspectors: Inspectors::default(),
            gazers: Gazers::default(),
            recalls: Recalls::default(),
            verdicts: Verdicts::default(),
            feats: Feats::default(),
            broken_solutions: Arc::default(),
            is_showcase: false,
        }
    }

    /// Where the run stands, for when the room opens again.
    pub fn bookmark(&self) -> Bookmark {
        self.playback.bookmark()
    }

    /// Call it before anyone joins.
    pub fn resume(&mut self, bookmark: Bookmark, now: Instant) {
        self.playback.resume(bookmark, self.ledger.durable().work(), now);
    }

    /// Checkpoints are dated by it, in seconds since 1970.
    pub fn set_wall_time(&mut self, wall_time: u64) {
        self.wall_time = wall_time;
    }

    /// Editors, and spectators.
    pub fn head_count(&self) -> (u32, u32) {
        self.roster.head_count()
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

    /// When its next frame is due.
    pub fn next_tick(&self) -> Option<Instant> {
        self.playback.deadline().filter(|_| !self.is_empty())
    }

    /// When to send [`Event::Time`]. An empty room with nothing to save has no deadline.
    pub fn deadline(&self) -> Option<Instant> {
        let watched = [self.playback.deadline(), self.roster.deadline(), self.verdicts.deadline()];
        let watched = watched.into_iter().flatten().chain(self.presence_deadline());
        let watched = watched.filter(|_| !self.is_empty());
        watched
            .chain(self.recalls.deadline())
            .chain(self.ledger.deadline())
            .chain(self.history.deadline())
            .min()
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
            Event::Saved => self.save_succeeded(),
            Event::SaveFailed(cause) => self.save_failed(cause, now),
            Event::DeletionFailed(cause) => self.deletion_failed(&cause),
            Event::Read(reading, body) => self.checkpoint_read(reading, body, now),
            Event::Proving(key, progress) => self.proof_advanced(key, progress),
            Event::Proved(key, finding) => self.proved(key, finding),
            Event::BrokenSolutions(warnings) => {
                self.broken_solutions = warnings;
                self.review_problems();
            }
            Event::Credited(credit, stored) => self.credited(credit, stored),
            Event::Time => {}
        }
        self.release_entries(now);
        self.keep_changes_when_due(now);
        self.effects.extend(self.ledger.start_write(self.head_count().0, now));
        if self.is_empty() {
            self.rest_verdict();
        } else {
            self.show(now);
            self.review_verdict(now);
            self.review_feats();
            self.share_presence(now);
        }
    }

    fn stage_in_edition(&self) -> Option<Stage> {
        Stage::new(self.edition.world.clone(), self.document().level())
    }

    /// Sends the frame that is due, and any news of the run and the people.
    fn show(&mut self, now: Instant) {
        let root = self.playback.root();
        let steps = self.playback.advance(self.ledger.durable().work(), now);
        if !steps.is_empty() {
            let (root, revision) = (self.playback.root(), self.document().revision());
            let inspections = self.inspectors.news_of(self.playback.run(), &steps);
            self.broadcast(ServerMessage::Frame(Frame { root, revision, steps }));
            self.effects.extend(inspections);
            self.effects.extend(self.gazers.news_of(&mut self.playback));
        }
        self.effects.extend(self.recalls.serve(&mut self.playback, now));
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
            self.broadcast(ServerMessage::Run(Box::new(status)));
        }
        if let Some(people) = self.roster.news(now) {
            self.broadcast(ServerMessage::People(people));
        }
    }

    fn send(&mut self, peer: PeerId, message: ServerMessage) {
        self.effects.push(Effect::Send(vec![peer], message));
    }

    fn send_to(&mut self, peers: Vec<PeerId>, message: ServerMessage) {
        if !peers.is_empty() {
            self.effects.push(Effect::Send(peers, message));
        }
    }

    fn broadcast(&mut self, message: ServerMessage) {
        self.effects.push(Effect::Broadcast(message));
    }
}
