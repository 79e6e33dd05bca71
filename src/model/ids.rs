//! Names and ids. Each is short and made of letters, digits, `-` and `_`, whoever sent it, so it is
//! safe in a path, a log line and a TOML key.

use std::{borrow::Borrow, fmt, ops::Deref, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};

pub const MAX_ID_LENGTH: usize = 64;

#[derive(Debug, thiserror::Error)]
#[error("{what} is 1 to {MAX_ID_LENGTH} letters, digits, `-` or `_`, and doesn't start with `__`")]
pub struct BadId {
    what: &'static str,
}

fn is_id(text: &str) -> bool {
    // Ids are map keys on the wire, and JavaScript's decoders refuse the key `__proto__`.
    !text.starts_with("__")
        && (1..=MAX_ID_LENGTH).contains(&text.chars().count())
        && text.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_'))
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident = $what:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
        #[serde(try_from = "String")]
        pub struct $name(Arc<str>);

        impl FromStr for $name {
            type Err = BadId;

            fn from_str(text: &str) -> Result<Self, BadId> {
                if is_id(text) { Ok(Self(text.into())) } else { Err(BadId { what: $what }) }
            }
        }

        impl TryFrom<String> for $name {
            type Error = BadId;

            fn try_from(text: String) -> Result<Self, BadId> {
                text.parse()
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(&self.0, f)
            }
        }
    )*};
}

ids! {
    /// What the rules call a kind, a port, a setting, a tag or a mark.
    Name = "a name";
    /// The `id` in a world's `world.toml`.
    WorldId = "a world's id";
    /// The name of a level's file, without `.toml`.
    LevelId = "a level's id";
    /// One of the designs that a room keeps for a level.
    DesignId = "a design's id";
    /// One rune of a design, minted by whoever places it.
    RuneId = "a rune's id";
    /// One note on a loom, minted by whoever writes it.
    NoteId = "a note's id";
    /// What put a wisp or a creature on the map: `wisp-N` for wisp N, else a key that the level's
    /// placement or an editor's client mints.
    PlacementId = "a placement's id";
    /// A random name that a client takes anew for each page load, to number its edits under.
    StreamId = "an edit stream's id";
    /// A room on a server.
    RoomId = "a room's id";
}
