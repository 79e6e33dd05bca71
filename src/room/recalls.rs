//! Who waits for a part of the run's past. However many they are, the room works out one chapter
//! in a frame's time, and sends the same bytes to all who want it.

use std::{
    collections::BTreeMap,
    ops::Bound::{Excluded, Unbounded},
    time::Instant,
};

use super::{
    Effect,
    playback::{FRAME, Playback},
};
use crate::protocol::{PeerId, ServerMessage};

#[derive(Default)]
pub struct Recalls {
    /// The step that each asked for last.
    waiting: BTreeMap<PeerId, u64>,
    /// Whose turn it was, and when the next may be.
    last: Option<(PeerId, Instant)>,
}

impl Recalls {
    pub fn ask(&mut self, peer: PeerId, step: u64) {
        self.waiting.insert(peer, step);
    }

    pub fn forget(&mut self, peer: PeerId) {
        self.waiting.remove(&peer);
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.last.filter(|_| !self.waiting.is_empty()).map(|(_, next)| next)
    }

    /// Peers take turns, so that one who keeps asking can't starve another.
    pub fn serve(&mut self, playback: &mut Playback, now: Instant) -> Option<Effect> {
        if self.last.is_some_and(|(_, next)| now < next) {
            return None;
        }
        let after = self.last.map_or(Unbounded, |(peer, _)| Excluded(peer));
        let (&peer, &step) = self.waiting.range((after, Unbounded)).chain(&self.waiting).next()?;
        self.last = Some((peer, now + FRAME));
        let (timeline, chapter) = (playback.timeline(), playback.timeline().chapter_of(step));
        let served = self.waiting.extract_if(.., |_, step| timeline.chapter_of(*step) == chapter);
        let peers = served.map(|(peer, _)| peer).collect();
        Some(Effect::Send(peers, ServerMessage::Past { steps: playback.recall(chapter) }))
    }
}
