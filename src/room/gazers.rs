//! Who wants to know where which runes look. Each choice of runes is worked out once a frame, and
//! sent only when it differs.

use std::collections::{BTreeMap, BTreeSet};

use super::{Effect, playback::Playback};
use crate::{
    model::RuneId,
    protocol::{Gaze, PeerId, ServerMessage},
};

/// The most runes in one choice, and the most different choices in a room.
pub const MAX_RUNES: usize = 8;
pub const MAX_CHOICES: usize = 256;

struct Watch {
    peers: BTreeSet<PeerId>,
    told: Vec<Gaze>,
}

#[derive(Default)]
pub struct Gazers {
    choices: BTreeMap<PeerId, BTreeSet<RuneId>>,
    watches: BTreeMap<BTreeSet<RuneId>, Watch>,
}

impl Gazers {
    /// Replaces the peer's choice.
    pub fn choose(
        &mut self,
        peer: PeerId,
        runes: Vec<RuneId>,
        playback: &mut Playback,
    ) -> Result<(), String> {
        self.forget(peer);
        if runes.len() > MAX_RUNES {
            return Err(format!("the gaze of at most {MAX_RUNES} runes can be shown at once"));
        }
        let runes = BTreeSet::from_iter(runes);
        if runes.is_empty() {
            return Ok(());
        }
        if self.watches.len() >= MAX_CHOICES && !self.watches.contains_key(&runes) {
            return Err(format!("{MAX_CHOICES} choices of runes are being watched already"));
        }
        let watch = || Watch { peers: BTreeSet::new(), told: playback.gazes(&runes) };
        self.watches.entry(runes.clone()).or_insert_with(watch).peers.insert(peer);
        self.choices.insert(peer, runes);
        Ok(())
    }

    pub fn forget(&mut self, peer: PeerId) {
        if let Some(runes) = self.choices.remove(&peer)
            && let Some(watch) = self.watches.get_mut(&runes)
        {
            watch.peers.remove(&peer);
            if watch.peers.is_empty() {
                self.watches.remove(&runes);
            }
        }
    }

    /// The answer as it stands, for a peer that has just asked or has missed it.
    pub fn answer(&self, peer: PeerId) -> Option<ServerMessage> {
        let watch = self.watches.get(self.choices.get(&peer)?)?;
        Some(ServerMessage::Gazes { gazes: watch.told.clone() })
    }

    /// What to send after the run has changed.
    pub fn news(&mut self, playback: &mut Playback) -> Vec<Effect> {
        let mut news = Vec::new();
        for (runes, Watch { peers, told }) in &mut self.watches {
            let gazes = playback.gazes(runes);
            if gazes != *told {
                told.clone_from(&gazes);
                let peers = peers.iter().copied().collect();
                news.push(Effect::Send(peers, ServerMessage::Gazes { gazes }));
            }
        }
        news
    }
}
