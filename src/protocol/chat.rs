//! What editors say to a room.

use serde::{Deserialize, Serialize};

use super::PeerId;

/// In characters. It is enough for the share code of a small design.
pub const MAX_CHAT_LENGTH: usize = 4_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChatLine {
    /// With `time`, it tells this line from every other.
    pub id: u32,
    /// In seconds since 1970.
    pub time: u64,
    pub from: PeerId,
    pub name: String,
    pub hue: u16,
    pub text: String,
    /// It held a link for editors, which spectators are not shown.
    pub veiled: bool,
}
