//! Who is in a room.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use crate::{
    identity::Role,
    model::StreamId,
    protocol::{PeerId, People, Person},
};

pub const MAX_EDITORS: usize = 256;
const MAX_NAME: usize = 32;
/// How many edit streams a snapshot reports on, for one connection.
const MAX_STREAMS: usize = 256;
/// The least time between two announcements. It grows with the crowd, since telling everyone of
/// each arrival would cost its square.
const NEWS_GAP: Duration = Duration::from_millis(50);
const NEWS_GAP_PER_PEER: Duration = Duration::from_millis(1);

struct Editor {
    person: Person,
    /// The most recently used comes last.
    streams: Vec<StreamId>,
}

pub struct Roster {
    roles: BTreeMap<PeerId, Role>,
    editors: BTreeMap<PeerId, Editor>,
    last_id: u32,
    /// When everyone was last told who is here, and whether that has changed since.
    told: Option<Instant>,
    stale: bool,
}

impl Roster {
    pub fn new() -> Self {
        let (roles, editors) = Default::default();
        Self { roles, editors, last_id: 0, told: None, stale: false }
    }

    pub fn is_empty(&self) -> bool {
        self.roles.is_empty()
    }

    pub fn has_space_for(&self, role: Role) -> bool {
        !role.may_edit() || self.editors.len() < MAX_EDITORS
    }

    pub fn role(&self, peer: PeerId) -> Option<Role> {
        self.roles.get(&peer).copied()
    }

    pub fn editors(&self) -> Vec<PeerId> {
        self.editors.keys().copied().collect()
    }

    pub fn spectators(&self) -> Vec<PeerId> {
        self.roles.iter().filter(|(_, role)| !role.may_edit()).map(|(peer, _)| *peer).collect()
    }

    pub fn add(&mut self, role: Role, name: &str, hue: u16) -> PeerId {
        self.last_id = self.last_id.wrapping_add(1);
        let id = PeerId(self.last_id);
        self.roles.insert(id, role);
        if role.may_edit() {
            let person = Person { id, name: tidy(name), role, hue };
            self.editors.insert(id, Editor { person, streams: Vec::new() });
        }
        self.stale = true;
        id
    }

    pub fn remove(&mut self, peer: PeerId) {
        self.editors.remove(&peer);
        self.stale |= self.roles.remove(&peer).is_some();
    }

    pub fn rename(&mut self, peer: PeerId, name: &str) {
        if let Some(editor) = self.editors.get_mut(&peer) {
            editor.person.name = tidy(name);
            self.stale = true;
        }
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
            spectators: (self.roles.len() - self.editors.len()) as u32,
        }
    }

    fn quiet_until(&self) -> Option<Instant> {
        self.told.map(|told| told + NEWS_GAP.max(NEWS_GAP_PER_PEER * self.roles.len() as u32))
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

/// One short line, without the characters that steer a terminal or reverse the text around them.
fn tidy(name: &str) -> String {
    let steers = |letter: char| {
        letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let kept: String =
        name.trim().chars().filter(|&letter| !steers(letter)).take(MAX_NAME).collect();
    match kept.trim() {
        "" => "Guest".into(),
        name => name.into(),
    }
}
