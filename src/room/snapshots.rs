//! The whole of a room in one message.

use super::{Effect, Room};
use crate::{
    identity::Role,
    model::StreamId,
    protocol::{PeerId, ServerMessage, Snapshot},
};

impl Room {
    /// A snapshot for `peer`, or with none, for any spectator.
    pub(super) fn snapshot(&self, peer: Option<PeerId>) -> ServerMessage {
        let streams = peer.map_or(&[][..], |peer| self.roster.streams(peer));
        let may_edit = peer.and_then(|peer| self.standing(peer)).is_some_and(Role::may_edit);
        let (document, work) = (self.document(), self.document().work());
        let progress = |stream: &StreamId| Some((stream.clone(), document.last_of(stream)?));
        ServerMessage::Snapshot(Box::new(Snapshot {
            root: self.playback.root(),
            era: document.era(),
            revision: document.revision(),
            level: document.level().clone(),
            tabs: work.tabs().to_vec(),
            design_id: work.open.clone(),
            design: work.design().clone(),
            overlay: work.overlay.clone(),
            made: document.made_levels().map(|(id, name)| (id.clone(), name.into())).collect(),
            applied: streams.iter().filter_map(progress).collect(),
            run: self.playback.status(),
            view: self.playback.view(),
            people: self.roster.people(),
            problems: self.problems.clone(),
            verdict: self.verdicts.report(),
            proving: self.verdicts.proving(),
            trouble: self.ledger.failure().filter(|_| may_edit).map(String::from),
        }))
    }

    /// All that the peer may have missed.
    pub(super) fn start_afresh(&mut self, peer: PeerId) {
        if let Some((_, role)) = self.roster.identity(peer) {
            self.verdicts.forget(peer);
            let mut messages = vec![self.snapshot(Some(peer)), self.details(role)];
            messages.extend(self.inspectors.answer(peer));
            messages.extend(self.gazers.answer(peer));
            messages.extend(self.history.is_read_by(peer).then(|| self.list_checkpoints()));
            messages.extend(self.company(role));
            self.effects.push(Effect::Start(peer, messages));
        }
    }

    /// Spectators have no streams, and share one.
    pub(super) fn send_snapshots(&mut self) {
        for editor in self.roster.editors() {
            self.send(editor, self.snapshot(Some(editor)));
        }
        let spectators = self.roster.spectators();
        if !spectators.is_empty() {
            self.effects.push(Effect::Send(spectators, self.snapshot(None)));
        }
    }
}
