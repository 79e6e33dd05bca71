//! The whole of a room in one message.

use super::{Effect, Room};
use crate::{
    model::StreamId,
    protocol::{PeerId, ServerMessage, Snapshot},
};

impl Room {
    /// A snapshot for a connection that has used `streams`.
    pub(super) fn snapshot(&self, streams: &[StreamId]) -> ServerMessage {
        let (document, work) = (self.document(), self.document().work());
        let progress = |stream: &StreamId| Some((stream.clone(), document.last_of(stream)?));
        ServerMessage::Snapshot(Box::new(Snapshot {
            root: self.playback.root(),
            era: crate::protocol::Era(String::new()),
            trouble: None,
            revision: document.revision(),
            level: document.level().clone(),
            design_id: work.open.clone(),
            design: work.design().clone(),
            overlay: work.overlay.clone(),
            applied: streams.iter().filter_map(progress).collect(),
            run: self.playback.status(),
            view: self.playback.view(),
            people: self.roster.people(),
            problems: self.problems.clone(),
            verdict: self.verdicts.report(),
            proving: self.verdicts.proving(),
        }))
    }

    pub(super) fn start_afresh(&mut self, peer: PeerId) {
        if self.roster.role(peer).is_some() {
            self.verdicts.forget(peer);
            let mut messages = vec![self.snapshot(self.roster.streams(peer))];
            messages.extend(self.inspectors.answer(peer));
            self.effects.push(Effect::Start(peer, messages));
        }
    }

    /// Spectators have no streams, and share one.
    pub(super) fn send_snapshots(&mut self) {
        for editor in self.roster.editors() {
            self.send(editor, self.snapshot(self.roster.streams(editor)));
        }
        let spectators = self.roster.spectators();
        if !spectators.is_empty() {
            self.effects.push(Effect::Send(spectators, self.snapshot(&[])));
        }
    }
}
