//! Who is in a room.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use super::{allowance::Allowance, names};
use crate::{
    identity::{PlayerId, Role},
    model::StreamId,
    protocol::{Limits, PeerId, People, Person},
};

const MAX_NAME: usize = 32;
/// In degrees, between colours that are told apart at a glance.
const HUE_GAP: u16 = 40;
/// How many edit streams a snapshot reports on, for one connection.
const MAX_STREAMS: usize = 256;
/// The least time between two announcements. It grows with the crowd, since telling everyone of
/// each arrival would cost its square.
const NEWS_GAP: Duration = Duration::from_millis(50);
const NEWS_GAP_PER_PEER: Duration = Duration::from_millis(1);

struct Peer {
    player: PlayerId,
    role: Role,
    page: Option<StreamId>,
}

struct Editor {
    person: Person,
    /// The most recently used comes last.
    streams: Vec<StreamId>,
    allowance: Allowance,
}

#[derive(Default)]
pub struct Roster {
    peers: BTreeMap<PeerId, Peer>,
    editors: BTreeMap<PeerId, Editor>,
    pages: BTreeMap<(PlayerId, StreamId), PeerId>,
    last_id: u32,
    /// When everyone was last told who is here, and whether that has changed since.
    told: Option<Instant>,
    stale: bool,
}

impl Roster {
    pub fn is_empty(&self) -> bool {
        self.peers.is_empty()
    }

    pub fn has_editors(&self) -> bool {
        !self.editors.is_empty()
    }

    /// Editors, and spectators.
    pub fn head_count(&self) -> (u32, u32) {
        (self.editors.len() as u32, (self.peers.len() - self.editors.len()) as u32)
    }

    /// The host always finds one seat, or a crowd could keep out the one who can remove it.
    pub fn objection_to(&self, role: Role, limits: &Limits) -> Option<String> {
        let (editors, spectators) = self.head_count();
        let (count, most, who) = match role {
            Role::Host if self.editors.values().all(|it| it.person.role != role) => return None,
            Role::Host | Role::Editor => (editors, limits.editors, "editors"),
            Role::Spectator => (spectators, limits.spectators, "spectators"),
        };
        (count as usize >= most)
            .then(|| format!("this room is at its limit of {who}, which is {most}"))
    }

    pub fn identity(&self, peer: PeerId) -> Option<(PlayerId, Role)> {
        self.peers.get(&peer).map(|peer| (peer.player, peer.role))
    }

    pub fn name(&self, peer: PeerId) -> Option<String> {
        self.person(peer).map(|person| person.name.clone())
    }

    pub fn person(&self, peer: PeerId) -> Option<&Person> {
        self.editors.get(&peer).map(|editor| &editor.person)
    }

    /// The connection that `player` has from `page`.
    pub fn on(&self, player: PlayerId, page: &StreamId) -> Option<PeerId> {
        self.pages.get(&(player, page.clone())).copied()
    }

    pub fn everyone(&self) -> Vec<(PeerId, PlayerId, Role)> {
        self.peers.iter().map(|(id, peer)| (*id, peer.player, peer.role)).collect()
    }

    pub fn editors(&self) -> Vec<PeerId> {
        self.editors.keys().copied().collect()
    }

    pub fn spectators(&self) -> Vec<PeerId> {
        self.peers.iter().filter(|(_, peer)| !peer.role.may_edit()).map(|(id, _)| *id).collect()
    }

    pub fn add(
        &mut self,
        player: PlayerId,
        role: Role,
        name: &str,
        page: Option<StreamId>,
    ) -> PeerId {
        self.last_id = self.last_id.wrapping_add(1);
        let id = PeerId(self.last_id);
        self.pages.extend(page.clone().map(|page| ((player, page), id)));
        self.peers.insert(id, Peer { player, role, page });
        if role.may_edit() {
            let person = Person { id, name: player_name(name), role, hue: self.hue_for(player) };
            let (streams, allowance) = Default::default();
            self.editors.insert(id, Editor { person, streams, allowance });
        }
        self.stale = true;
        id
    }

    /// The player's usual hue, unless it could be taken for that of someone who is here. Then it is
    /// the middle of the widest gap. A player's tabs all have one.
    fn hue_for(&self, player: PlayerId) -> u16 {
        let mut taken = Vec::new();
        for (id, Editor { person, .. }) in &self.editors {
            if self.peers[id].player == player {
                return person.hue;
            }
            taken.push(person.hue);
        }
        let usual = player.hue();
        if taken.iter().all(|hue| (HUE_GAP..=360 - HUE_GAP).contains(&hue.abs_diff(usual))) {
            return usual;
        }
        taken.sort_unstable();
        taken.push(taken[0] + 360);
        let widest = taken.windows(2).max_by_key(|pair| pair[1] - pair[0]);
        widest.map_or(usual, |pair| (pair[0] + pair[1]) / 2 % 360)
    }

    pub fn remove(&mut self, peer: PeerId) {
        let Some(Peer { player, page, .. }) = self.peers.remove(&peer) else { return };
        self.editors.remove(&peer);
        if let Some(page) = page {
            self.pages.remove(&(player, page));
        }
        self.stale = true;
    }

    pub fn rename(&mut self, peer: PeerId, name: &str) {
        if let Some(editor) = self.editors.get_mut(&peer) {
            editor.person.name = player_name(name);
            self.stale = true;
        }
    }

    /// `peer` must be an editor who is here.
    pub fn allowance(&mut self, peer: PeerId) -> &mut Allowance {
        &mut self.editors.get_mut(&peer).expect("its role was checked").allowance
    }

    /// Notes that `peer` wants to hear how far `stream` has got.
    pub fn uses(&mut self, peer: PeerId, stream: &StreamId) {
        let Some(Editor { streams, .. }) = self.editors.get_mut(&peer) else { return };
        streams.retain(|other| other != stream);
        streams.push(stream.clone());
        if streams.len() > MAX_STREAMS {
            streams.remove(0);
        }
    }

    pub fn streams(&self, peer: PeerId) -> &[StreamId] {
        self.editors.get(&peer).map_or(&[], |editor| &editor.streams)
    }

    pub fn people(&self) -> People {
        People {
            editors: self.editors.values().map(|editor| editor.person.clone()).collect(),
            spectators: self.head_count().1,
        }
    }

    fn quiet_until(&self) -> Option<Instant> {
        self.told.map(|told| told + NEWS_GAP.max(NEWS_GAP_PER_PEER * self.peers.len() as u32))
    }

    /// When news that has been held back is due.
    pub fn deadline(&self) -> Option<Instant> {
        self.quiet_until().filter(|_| self.stale)
    }

    /// Who is here, if it is time to tell everyone.
    pub fn news(&mut self, now: Instant) -> Option<People> {
        if !self.stale || self.quiet_until().is_some_and(|until| now < until) {
            return None;
        }
        (self.told, self.stale) = (Some(now), false);
        Some(self.people())
    }
}

pub fn player_name(name: &str) -> String {
    names::tidy(name, MAX_NAME).unwrap_or_else(|| "Guest".into())
}

#[cfg(test)]
#[test]
fn editors_keep_their_usual_colours_only_while_those_can_be_told_apart() {
    let player = |number: u32| PlayerId::of(&format!("{number:032x}").as_str().into()).unwrap();
    for first in (0..200).step_by(5) {
        let mut roster = Roster::default();
        for number in (first..first + 5).chain([first + 4]) {
            roster.add(player(number), Role::Editor, "", None);
        }
        let mut hues: Vec<_> = roster.people().editors.iter().map(|it| it.hue).collect();
        assert_eq!((hues[0], hues.pop()), (player(first).hue(), Some(hues[4])));
        hues.sort_unstable();
        hues.push(hues[0] + 360);
        assert!(hues.windows(2).all(|pair| pair[1] - pair[0] >= HUE_GAP), "{hues:?}");
    }
}
