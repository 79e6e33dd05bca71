//! When checkpoints are taken, and how they are shown and restored.

use std::{
    collections::BTreeSet,
    mem,
    time::{Duration, Instant},
};

use super::{
    Change, Effect, Room,
    allowance::Allowance,
    names,
    shelf::Body,
    size::bytes_of,
    work::{TabChange, Work},
};
use crate::{
    model::{self, DesignId, Edit, EditId, LevelId, MAX_OPS, Op, StreamId},
    protocol::{CheckpointId, PeerId, Preview, ServerMessage},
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

/// Why a checkpoint is being read.
#[derive(Clone, Debug)]
pub struct Reading {
    pub checkpoint: CheckpointId,
    peer: PeerId,
    /// To restore it, under this stream. Without one it is previewed.
    stream: Option<StreamId>,
}

impl History {
    pub fn deadline(&self) -> Option<Instant> {
        self.due
    }

    fn edited(&mut self, level: &LevelId, design: &DesignId, now: Instant) {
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
    fn keep_automatically(&mut self, level: &LevelId, design: &DesignId, peer: Option<PeerId>) {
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

    /// Asks for a checkpoint's body: to restore it under `stream`, or else to preview it.
    pub(super) fn read_checkpoint(
        &mut self,
        peer: PeerId,
        checkpoint: CheckpointId,
        stream: Option<StreamId>,
        now: Instant,
    ) -> Result<(), String> {
        if stream.as_ref().is_some_and(|stream| self.is_restored(peer, stream)) {
            return Ok(());
        }
        let label = self.document().shelf().get(checkpoint).ok_or_else(|| no_such(checkpoint))?;
        let bytes = label.bytes;
        self.roster.allowance(peer).take(bytes, now)?;
        self.effects.push(Effect::Read(Reading { checkpoint, peer, stream }));
        Ok(())
    }

    /// If it is, the peer is told so in its turn.
    fn is_restored(&mut self, peer: PeerId, stream: &StreamId) -> bool {
        self.roster.uses(peer, stream);
        self.ledger.turn_away_duplicate(peer, &EditId { stream: stream.clone(), seq: 1 })
    }

    pub(super) fn checkpoint_read(
        &mut self,
        Reading { checkpoint, peer, stream }: Reading,
        body: Result<Box<Body>, String>,
        now: Instant,
    ) {
        if self.standing(peer).is_none() {
            return;
        }
        let done = match (body.map(|body| *body), stream) {
            (Err(cause), _) => Err(format!("checkpoint {} can't be read: {cause}", checkpoint.0)),
            (Ok(body), Some(stream)) => self.restore(peer, stream, body, now),
            (Ok(Body { level, design, overlay, .. }), None) => {
                let preview = Box::new(Preview { checkpoint, level, design, overlay });
                return self.send(peer, ServerMessage::Preview(preview));
            }
        };
        done.unwrap_or_else(|reason| self.refuse(peer, reason));
    }

    fn restore(
        &mut self,
        peer: PeerId,
        stream: StreamId,
        Body { level, tab, design, overlay }: Body,
        now: Instant,
    ) -> Result<(), String> {
        if self.is_restored(peer, &stream) {
            return Ok(());
        }
        if self.ledger.is_full() {
            return Err("too many edits are waiting to be saved".into());
        }
        let head = self.ledger.head();
        let (here, open_here) = (head.level().clone(), head.work().open.clone());
        let stage = (level != here).then(|| self.stage_of(&level)).transpose()?;
        let work = self.ledger.head().work_on(&level).ok_or("the room was never on that level")?;
        // A level that has stopped being a sandbox takes no paint.
        let overlay = if self.is_puzzle(&level) { &work.overlay } else { &overlay };
        // A design that has been deleted comes back whole, and the edit is of the map alone.
        let present = work.get(&tab.id).map(|(_, design)| design);
        let ops = model::diff((present.unwrap_or(&design), &work.overlay), (&design, overlay));
        let (is_gone, is_open) = (present.is_none(), work.open == tab.id);
        let (id, is_too_long) = (EditId { stream, seq: 1 }, ops.len() > MAX_OPS);
        let edit = Edit { id, level: level.clone(), design: tab.id.clone(), ops };
        let bytes = bytes_of(work);
        self.roster.allowance(peer).spend(bytes, now);
        if is_too_long {
            return Err("that is too much to change in one edit; fork the checkpoint".into());
        }
        self.objection_to(&edit).map_or(Ok(()), Err)?;
        if is_gone {
            self.check_space_for_a_tab(&level)?;
            self.objection_to_design(&design, bytes_of(&design)).map_or(Ok(()), Err)?;
        }

        if let Some(stage) = stage {
            self.keep_automatically(&here, &open_here, Some(peer));
            self.go_to(peer, stage, now);
        }
        self.keep_automatically(&level, &tab.id, Some(peer));
        self.history.edited(&level, &tab.id, now);
        if is_gone {
            self.turn_to(peer, TabChange::Put(tab, design), now);
        } else if !is_open {
            self.turn_to(peer, TabChange::Open(tab.id), now);
        }
        self.ledger.edit(peer, edit, None);
        let who = self.roster.name(peer).unwrap_or_default();
        let text = format!("{who} has restored an earlier version. The history has this one too.");
        let others = self.roster.editors().into_iter().filter(|other| *other != peer).collect();
        self.send_to(others, ServerMessage::Notice { text, lasting: false });
        Ok(())
    }
}
