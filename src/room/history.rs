//! When checkpoints are taken, and who is told of them.

use std::{
    collections::BTreeSet,
    mem,
    time::{Duration, Instant},
};

use super::{Change, Room, allowance::Allowance, names, shelf::Body, size::bytes_of, work::Work};
use crate::{
    model::{DesignId, Edit, LevelId, Op},
    protocol::{CheckpointId, PeerId, ServerMessage},
};

/// From a change to the automatic checkpoint that holds it.
pub const INTERVAL: Duration = Duration::from_secs(300);
/// An edit that removes this many runes, threads, tiles or creatures is worth a checkpoint.
const MUCH: usize = 10;
/// So is one that removes half of a design's runes, if that is this many.
const SOME: usize = 3;
const MAX_NAME: usize = 64;

#[derive(Default)]
pub struct History {
    /// Designs that have been edited since their last checkpoint.
    changed: BTreeSet<(LevelId, DesignId)>,
    due: Option<Instant>,
    /// Those who are sent the list when it changes.
    readers: BTreeSet<PeerId>,
    /// For checkpoints before removals, which a short edit can ask for again and again.
    allowance: Allowance,
}

impl History {
    pub fn deadline(&self) -> Option<Instant> {
        self.due
    }

    pub(super) fn edited(&mut self, level: &LevelId, design: &DesignId, now: Instant) {
        self.changed.insert((level.clone(), design.clone()));
        self.due.get_or_insert(now + INTERVAL);
    }

    pub fn is_read_by(&self, peer: PeerId) -> bool {
        self.readers.contains(&peer)
    }

    pub fn forget(&mut self, peer: PeerId) {
        self.readers.remove(&peer);
    }
}

fn removes_much(Edit { design, ops, .. }: &Edit, work: &Work) -> bool {
    let ((_, design), overlay) = (work.or_open(design), &work.overlay);
    let (mut runes, mut others) = (0, 0);
    for op in ops {
        match op.action() {
            Op::RemoveRune { id } => runes += usize::from(design.runes.contains_key(id)),
            Op::RemoveThread { thread } => others += usize::from(design.threads.contains(thread)),
            Op::Paint { at, tile: None } => others += usize::from(overlay.tiles.contains_key(at)),
            Op::RemoveNote { id } => others += usize::from(design.notes.contains_key(id)),
            Op::RemoveActor { .. } => others += 1,
            Op::ClearOverlay => others += overlay.tiles.len() + overlay.actors.len(),
            _ => {}
        }
    }
    runes + others >= MUCH || (runes >= SOME && 2 * runes >= design.runes.len())
}

pub fn no_such(checkpoint: CheckpointId) -> String {
    format!("this room has no checkpoint {}", checkpoint.0)
}

impl Room {
    pub(super) fn keep_changes_when_due(&mut self, now: Instant) {
        if self.history.due.take_if(|due| *due <= now || !self.roster.has_editors()).is_some() {
            for (level, design) in mem::take(&mut self.history.changed) {
                self.keep_automatically(&level, &design, None);
            }
        }
    }

    /// Call it before the ledger takes the edit.
    pub(super) fn note_edit(&mut self, peer: PeerId, edit: &Edit, now: Instant) {
        let Some(work) = self.ledger.head().work_on(&edit.level) else { return };
        let design = work.or_open(&edit.design).0.id.clone();
        if removes_much(edit, work) && self.history.allowance.check(now).is_ok() {
            self.history.allowance.spend(bytes_of(work), now);
            self.keep_automatically(&edit.level, &design, Some(peer));
        }
        self.history.edited(&edit.level, &design, now);
    }

    /// Keeps a design with all the edits that have been taken, before whatever `peer` is about to do.
    pub(super) fn keep_automatically(
        &mut self,
        level: &LevelId,
        design: &DesignId,
        peer: Option<PeerId>,
    ) {
        let head = self.ledger.head();
        let Some(body) = head.work_on(level).map(|work| Body::of(level, work, design)) else {
            return;
        };
        let author = peer.and_then(|peer| self.roster.name(peer));
        let label = head.shelf().label(&body, None, author, self.wall_time);
        if head.shelf().repeats(&label) {
            return;
        }
        self.ledger.keep(label, body);
        while let Some(surplus) = self.ledger.head().shelf().surplus(self.wall_time) {
            self.ledger.amend(Change::Forget(surplus));
        }
    }

    pub(super) fn keep_by_name(
        &mut self,
        peer: PeerId,
        name: &str,
        now: Instant,
    ) -> Result<(), String> {
        let name = names::tidy(name, MAX_NAME).ok_or("a checkpoint needs a name")?;
        self.roster.allowance(peer).check(now)?;
        let head = self.ledger.head();
        let body = Body::of(head.level(), head.work(), &head.work().open);
        let label = head.shelf().label(&body, Some(name), self.roster.name(peer), self.wall_time);
        self.roster.allowance(peer).spend(label.bytes, now);
        head.shelf().objection_to_naming(&label).map_or(Ok(()), Err)?;
        self.ledger.keep(label, body);
        Ok(())
    }

    /// Under a name while there is space for one, since automatic checkpoints are thinned.
    pub(super) fn keep_before_deleting(&mut self, peer: PeerId, design: &DesignId, now: Instant) {
        let head = self.ledger.head();
        let (level, body) = (head.level().clone(), Body::of(head.level(), head.work(), design));
        let name = Some(format!("Deleted: {}", body.tab.name));
        let label = head.shelf().label(&body, name, self.roster.name(peer), self.wall_time);
        self.roster.allowance(peer).spend(label.bytes, now);
        self.history.changed.remove(&(level.clone(), design.clone()));
        match head.shelf().objection_to_naming(&label) {
            None => self.ledger.keep(label, body),
            Some(_) => self.keep_automatically(&level, design, Some(peer)),
        }
    }

    pub(super) fn forget_checkpoint(&mut self, checkpoint: CheckpointId) -> Result<(), String> {
        self.ledger.head().shelf().get(checkpoint).ok_or_else(|| no_such(checkpoint))?;
        self.ledger.amend(Change::Forget(checkpoint));
        Ok(())
    }

    pub(super) fn list_checkpoints(&self) -> ServerMessage {
        ServerMessage::History { checkpoints: self.document().shelf().list() }
    }

    pub(super) fn follow_history(&mut self, peer: PeerId, now: Instant) -> Result<(), String> {
        self.roster.allowance(peer).take(0, now)?;
        self.history.readers.insert(peer);
        self.send(peer, self.list_checkpoints());
        Ok(())
    }

    pub(super) fn tell_of_history(&mut self) {
        let readers = self.history.readers.iter().copied().collect();
        self.send_to(readers, self.list_checkpoints());
    }
}
