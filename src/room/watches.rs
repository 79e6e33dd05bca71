//! Who watches what. A thing is worked out once a frame however many watch it, and is sent only
//! when it differs.

use std::collections::{BTreeMap, BTreeSet};

use crate::{identity::Role, protocol::PeerId};

/// How many different things a room works out for spectators. Each editor may add one more, so that
/// no crowd can take the tool from them.
pub const MAX_WATCHED: usize = 256;

struct Watch<Told> {
    peers: BTreeSet<PeerId>,
    told: Told,
}

/// A peer watches one thing at most.
pub struct Watches<Thing, Told> {
    things: BTreeMap<PeerId, Thing>,
    watches: BTreeMap<Thing, Watch<Told>>,
}

impl<Thing, Told> Default for Watches<Thing, Told> {
    fn default() -> Self {
        Self { things: BTreeMap::new(), watches: BTreeMap::new() }
    }
}

impl<Thing: Ord + Clone, Told: Clone + PartialEq> Watches<Thing, Told> {
    /// Replaces what the peer watches, and gives whether there was space.
    pub fn start(
        &mut self,
        peer: PeerId,
        role: Role,
        thing: Thing,
        look: impl FnOnce(&Thing) -> Told,
    ) -> bool {
        self.forget(peer);
        let is_crowded = self.watches.len() >= MAX_WATCHED && !role.may_edit();
        if is_crowded && !self.watches.contains_key(&thing) {
            return false;
        }
        let watch = || Watch { peers: BTreeSet::new(), told: look(&thing) };
        self.watches.entry(thing.clone()).or_insert_with(watch).peers.insert(peer);
        self.things.insert(peer, thing);
        true
    }

    pub fn forget(&mut self, peer: PeerId) {
        if let Some(thing) = self.things.remove(&peer)
            && let Some(watch) = self.watches.get_mut(&thing)
        {
            watch.peers.remove(&peer);
            if watch.peers.is_empty() {
                self.watches.remove(&thing);
            }
        }
    }

    /// As it stands, for a peer that has just asked or has missed it.
    pub fn told(&self, peer: PeerId) -> Option<Told> {
        Some(self.watches.get(self.things.get(&peer)?)?.told.clone())
    }

    /// Who is to be told what. `look` also says whether the thing can still be watched.
    pub fn news(
        &mut self,
        mut look: impl FnMut(&Thing) -> (Told, bool),
    ) -> Vec<(Vec<PeerId>, Told)> {
        let mut news = Vec::new();
        self.watches.retain(|thing, Watch { peers, told }| {
            let (now, lasts) = look(thing);
            if !lasts {
                peers.iter().for_each(|peer| drop(self.things.remove(peer)));
            }
            if now != *told {
                told.clone_from(&now);
                news.push((peers.iter().copied().collect(), now));
            }
            lasts
        });
        news
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowd_of_spectators_leaves_space_for_an_editor() {
        let mut watches = Watches::default();
        let mut start = |id, role, thing| watches.start(PeerId(id), role, thing, |it: &u32| *it);
        assert_eq!((0..999).filter(|&id| start(id, Role::Spectator, id)).count(), MAX_WATCHED);
        assert!(start(1_000, Role::Editor, 1_000) && start(1_001, Role::Spectator, 7));
        assert_eq!(watches.told(PeerId(1_000)), Some(1_000));
    }
}
