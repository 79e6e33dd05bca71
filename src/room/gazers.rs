//! Who wants to know where which runes look.

use std::collections::BTreeSet;

use super::{
    Effect,
    playback::Playback,
    watches::{MAX_WATCHED, Watches},
};
use crate::{
    identity::Role,
    model::RuneId,
    protocol::{Gaze, PeerId, ServerMessage},
};

/// The most runes in one choice.
pub const MAX_RUNES: usize = 8;

pub type Gazers = Watches<BTreeSet<RuneId>, Vec<Gaze>>;

impl Gazers {
    /// Replaces the peer's choice.
    pub fn choose(
        &mut self,
        peer: PeerId,
        role: Role,
        runes: Vec<RuneId>,
        playback: &mut Playback,
    ) -> Result<(), String> {
        self.forget(peer);
        if runes.len() > MAX_RUNES {
            return Err(format!("the gaze of at most {MAX_RUNES} runes can be shown at once"));
        }
        let runes = BTreeSet::from_iter(runes);
        if runes.is_empty() || self.start(peer, role, runes, |runes| playback.gazes(runes)) {
            return Ok(());
        }
        Err(format!("{MAX_WATCHED} choices of runes are being watched already"))
    }

    pub fn answer(&self, peer: PeerId) -> Option<ServerMessage> {
        self.told(peer).map(|gazes| ServerMessage::Gazes { gazes })
    }

    /// What to send after the run has changed.
    pub fn news_of(&mut self, playback: &mut Playback) -> Vec<Effect> {
        let news = self.news(|runes| (playback.gazes(runes), true)).into_iter();
        news.map(|(peers, gazes)| Effect::Send(peers, ServerMessage::Gazes { gazes })).collect()
    }
}
