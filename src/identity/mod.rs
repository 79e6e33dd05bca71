//! Who someone is and what they may do, without a login: a key names a player, and a token from a
//! link gives a role.

mod secret;

use serde::{Deserialize, Serialize};

pub use secret::Secret;

/// How many keys a room bars. The one that was barred first is forgiven first.
const MAX_BARRED: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// An editor with the key that made the room.
    Host,
    Editor,
    Spectator,
}

impl Role {
    pub fn may_edit(self) -> bool {
        matches!(self, Self::Host | Self::Editor)
    }
}

/// Follows from a player's key, and is stored in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlayerId([u8; 16]);

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("a key is 32 to 64 hex digits")]
pub struct BadKey;

impl PlayerId {
    pub fn of(key: &Secret) -> Result<Self, BadKey> {
        let key = key.expose();
        if !(32..=64).contains(&key.len()) || !key.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(BadKey);
        }
        let hash = blake3::derive_key("runeloom player id 1", key.to_ascii_lowercase().as_bytes());
        Ok(Self(std::array::from_fn(|index| hash[index])))
    }

    pub fn to_bytes(self) -> [u8; 16] {
        self.0
    }

    /// The player's colour, in degrees.
    pub fn hue(self) -> u16 {
        u16::from_le_bytes([self.0[0], self.0[1]]) % 360
    }
}

/// The ways into one room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Access {
    host: PlayerId,
    pub edit: Secret,
    pub watch: Secret,
    barred: Vec<PlayerId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Denied {
    Token,
    Barred,
}

impl Access {
    pub fn new(host: PlayerId) -> Self {
        Self { host, edit: Secret::random(), watch: Secret::random(), barred: Vec::new() }
    }

    /// For a room that anyone may watch. Its editors' token is never given out.
    pub fn for_spectators() -> Self {
        Self { watch: "open".into(), ..Self::new(PlayerId(rand::random())) }
    }

    /// A host who opens the watch link sees what spectators see. With any other token they are the
    /// host, so that missing the news of a renewed link can't lock them out.
    pub fn role(&self, player: PlayerId, token: &Secret) -> Result<Role, Denied> {
        match (*token == self.edit, *token == self.watch) {
            _ if self.bars(player) => Err(Denied::Barred),
            (_, true) => Ok(Role::Spectator),
            _ if player == self.host => Ok(Role::Host),
            (true, _) => Ok(Role::Editor),
            _ => Err(Denied::Token),
        }
    }

    /// The key that made the room.
    pub fn founder(&self) -> PlayerId {
        self.host
    }

    /// Whose role `player` gets, if it is known whether they own the room. Another of its owner's
    /// keys counts as the founder's, and the founder's counts as a stranger's once it has signed out.
    pub fn stand_in(&self, player: PlayerId, is_owner: Option<bool>) -> PlayerId {
        match is_owner {
            Some(true) if !self.bars(player) => self.host,
            Some(false) if player == self.host => PlayerId(player.0.map(|byte| !byte)),
            _ => player,
        }
    }

    /// Whom a bar on this seat names. The founder's key is a stranger's in any seat but the host's,
    /// or removing it once it has signed out would bar the room's owner.
    pub fn seated(&self, player: PlayerId, role: Role) -> PlayerId {
        if role == Role::Host { player } else { self.stand_in(player, Some(false)) }
    }

    pub fn is_host(&self, player: PlayerId) -> bool {
        player == self.host
    }

    pub fn bars(&self, player: PlayerId) -> bool {
        self.barred.contains(&player)
    }

    pub fn lift_bars(&mut self) {
        self.barred.clear();
    }

    pub fn bar(&mut self, player: PlayerId) {
        self.barred.retain(|other| *other != player);
        if self.barred.len() >= MAX_BARRED {
            self.barred.remove(0);
        }
        self.barred.push(player);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn player(key: &str) -> Result<PlayerId, BadKey> {
        PlayerId::of(&key.into())
    }

    #[test]
    fn the_token_decides_the_role_and_the_key_marks_the_host() {
        let (host, friend) = (player(&"a".repeat(32)).unwrap(), player(&"b".repeat(64)).unwrap());
        let access = Access::new(host);
        assert_eq!(access.role(host, &access.edit), Ok(Role::Host));
        assert_eq!(access.role(friend, &access.edit), Ok(Role::Editor));
        assert_eq!(access.role(host, &access.watch), Ok(Role::Spectator));
        assert_eq!(access.role(host, &"".into()), Ok(Role::Host));
        assert_eq!(access.role(friend, &Access::new(host).edit), Err(Denied::Token));
        assert_eq!(access.role(friend, &"".into()), Err(Denied::Token));
    }

    #[test]
    fn the_latest_keys_are_barred_from_both_links() {
        let players: Vec<_> = (0..=MAX_BARRED).map(|_| PlayerId(rand::random())).collect();
        let mut access = Access::new(PlayerId(rand::random()));
        players.iter().for_each(|player| access.bar(*player));
        assert_eq!(access.role(players[0], &access.edit), Ok(Role::Editor));
        assert_eq!(access.role(players[1], &access.edit), Err(Denied::Barred));
        assert_eq!(access.role(players[1], &access.watch), Err(Denied::Barred));
    }

    #[test]
    fn a_key_is_hex_in_either_case() {
        assert_eq!(player(&"AB".repeat(16)).unwrap(), player(&"ab".repeat(16)).unwrap());
        for key in ["a".repeat(31), "a".repeat(65), "g".repeat(32), "é".repeat(16)] {
            assert_eq!(player(&key), Err(BadKey));
        }
    }

    #[test]
    fn debug_output_holds_no_token() {
        let access = Access::new(player(&"a".repeat(32)).unwrap());
        let shown = format!("{access:?}");
        assert!(!shown.contains(access.edit.expose()) && !shown.contains(access.watch.expose()));
    }
}
