//! Credits a room's editors with its wins and its gold proofs.

use std::collections::BTreeMap;

use super::{Effect, ProofKey, Room};
use crate::{
    content::Hash,
    identity::PlayerId,
    model::{LevelId, Overlay},
    protocol::{Feat, PeerId, ServerMessage, Standing},
};

/// A feat, and the editors who share it.
pub struct Credit {
    pub feat: Feat,
    pub editors: Vec<(PeerId, PlayerId)>,
}

/// What each editor has been credited with on the present level, so that a thousand wins a second
/// are stored once.
#[derive(Default)]
pub struct Feats {
    level: Option<LevelId>,
    credited: BTreeMap<PeerId, Standing>,
    /// The verdict that everyone here has had the credit for, and the root that it was under, since
    /// a level's file may come to allow what it did not.
    reviewed: Option<(ProofKey, Hash)>,
}

impl Feats {
    /// For a new editor.
    pub fn review(&mut self) {
        self.reviewed = None;
    }

    pub fn forget(&mut self, peer: PeerId) {
        self.credited.remove(&peer);
    }
}

impl Room {
    /// A win is judged as it happens, lest an edit made afterwards excuse it.
    pub(super) fn review_feats(&mut self) {
        if self.playback.take_win() {
            self.credit(Standing { won: true, ..Standing::default() });
        }
        let Some((key, report)) = self.verdicts.fresh() else { return self.feats.review() };
        let now = (key, self.playback.root());
        if self.feats.reviewed.replace(now) != Some(now) && report.gold {
            let runes = self.document().work().design().runes_in_play().count() as u32;
            let steps = report.mean_steps;
            self.credit(Standing { won: true, gold: true, runes: Some(runes), steps });
        }
    }

    fn credit(&mut self, standing: Standing) {
        let (stage, work) = (self.playback.run().stage(), self.ledger.durable().work());
        // A painted map, or a level made in the room, is not the level of that name.
        if stage.level().is_made()
            || work.overlay != Overlay::default()
            || stage.definition().objection_to(work.design()).is_some()
        {
            return;
        }
        let (world, level) = (stage.world().id().clone(), stage.level().clone());
        if self.feats.level.replace(level.clone()).as_ref() != Some(&level) {
            self.feats.credited.clear();
        }
        let mut editors = Vec::new();
        for peer in self.roster.editors() {
            let known = self.feats.credited.entry(peer).or_default();
            let best = known.best_with(standing);
            if std::mem::replace(known, best) != best {
                editors.extend(self.roster.identity(peer).map(|(player, _)| (peer, player)));
            }
        }
        if !editors.is_empty() {
            let feat = Feat { world, level, standing };
            self.effects.push(Effect::Credit(Credit { feat, editors }));
        }
    }

    pub(super) fn credited(
        &mut self,
        Credit { feat, editors }: Credit,
        stored: Result<(), String>,
    ) {
        let mut peers: Vec<_> = editors.into_iter().map(|(peer, _)| peer).collect();
        peers.retain(|peer| self.roster.identity(*peer).is_some());
        let news = match stored {
            Ok(()) => ServerMessage::Feat(feat),
            Err(cause) => {
                // It is tried again at the next win, verdict or arrival, and not in a loop.
                peers.iter().for_each(|peer| self.feats.forget(*peer));
                let text = format!("Your progress was not saved: {cause}. Reload to try again.");
                ServerMessage::Notice { text, lasting: true }
            }
        };
        self.send_to(peers, news);
    }
}
