//! Who inspects what. Each target is read once a frame, and sent only when it differs.

use std::collections::{BTreeMap, BTreeSet};

use super::{Effect, run::Run};
use crate::protocol::{Inspection, PeerId, ServerMessage, Step, Target};

/// How many different things may be inspected in one room at once.
pub const MAX_TARGETS: usize = 256;

struct Watch {
    peers: BTreeSet<PeerId>,
    told: Inspection,
}

#[derive(Default)]
pub struct Inspectors {
    targets: BTreeMap<PeerId, Target>,
    watches: BTreeMap<Target, Watch>,
}

impl Inspectors {
    /// Does nothing if there is no space for another target.
    pub fn start(&mut self, peer: PeerId, target: Target, run: &Run) {
        if self.watches.len() >= MAX_TARGETS && !self.watches.contains_key(&target) {
            return;
        }
        let watch = || Watch { peers: BTreeSet::new(), told: run.inspect(&target) };
        self.watches.entry(target.clone()).or_insert_with(watch).peers.insert(peer);
        self.targets.insert(peer, target);
    }

    pub fn stop(&mut self, peer: PeerId) {
        if let Some(target) = self.targets.remove(&peer)
            && let Some(watch) = self.watches.get_mut(&target)
        {
            watch.peers.remove(&peer);
            if watch.peers.is_empty() {
                self.watches.remove(&target);
            }
        }
    }

    /// The answer as it stands, for a peer that has just asked or has missed it.
    pub fn answer(&self, peer: PeerId) -> Option<ServerMessage> {
        let watch = self.watches.get(self.targets.get(&peer)?)?;
        Some(ServerMessage::Inspection(Box::new(watch.told.clone())))
    }

    /// What to send after the run has taken `steps`.
    pub fn news(&mut self, run: &Run, steps: &[Step]) -> Vec<Effect> {
        let mut news = Vec::new();
        self.watches.retain(|target, Watch { peers, told }| {
            let mut now = run.inspect(target);
            // The number of an actor that has left is given to another.
            let has_left = matches!(target, Target::Actor { id }
                if steps.iter().any(|step| step.reset || step.gone.contains(id)));
            if has_left {
                (now.actor, now.cell) = (None, None);
                peers.iter().for_each(|peer| drop(self.targets.remove(peer)));
            }
            if now != *told {
                let message = ServerMessage::Inspection(Box::new(now.clone()));
                news.push(Effect::Send(peers.iter().copied().collect(), message));
                *told = now;
            }
            !has_left
        });
        news
    }
}
