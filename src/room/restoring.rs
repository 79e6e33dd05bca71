//! Reads a checkpoint, to show it or to restore it.

use std::time::Instant;

use super::{Effect, Room, history::no_such, shelf::Body, size::bytes_of, work::TabChange};
use crate::{
    model::{self, Edit, EditId, MAX_OPS, StreamId},
    protocol::{CheckpointId, PeerId, Preview, ServerMessage},
};

/// Why a checkpoint is being read.
#[derive(Clone, Debug)]
pub struct Reading {
    pub checkpoint: CheckpointId,
    peer: PeerId,
    /// To restore it, under this stream. Without one it is previewed.
    stream: Option<StreamId>,
}

impl Room {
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
