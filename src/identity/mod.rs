//! Who someone is and what they may do, without a login: a key names a player, and a token from a
//! link gives a role.

mod secret;

use serde::{Deserialize, Serialize};

pub use secret::Secret;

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
}

impl Access {
    pub fn new(host: PlayerId) -> Self {
        Self { host, edit: Secret::random(), watch: Secret::random() }
    }

    /// For a room that anyone may watch. Its editors' token is never given out.
    pub fn for_spectators() -> Self {
        Self { watch: "open".into(), ..Self::new(PlayerId(rand::random())) }
    }

    /// The token alone lets someone in, so a host who opens the watch link sees what spectators see.
    pub fn role(&self, player: PlayerId, token: &Secret) -> Option<Role> {
        match (*token == self.edit, *token == self.watch) {
            (true, _) if player == self.host => Some(Role::Host),
            (true, _) => Some(Role::Editor),
            (_, true) => Some(Role::Spectator),
            _ => None,
        }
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
        assert_eq!(access.role(host, &access.edit), Some(Role::Host));
        assert_eq!(access.role(friend, &access.edit), Some(Role::Editor));
        assert_eq!(access.role(host, &access.watch), Some(Role::Spectator));
        assert_eq!(access.role(host, &Access::new(host).edit), None);
        assert_eq!(access.role(host, &"".into()), None);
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
