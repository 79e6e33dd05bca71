//! JSON: the HTTP API, and the files under `derived/`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::CheckpointId;
use crate::{
    content::Hash,
    identity::Secret,
    model::{Cell, LevelId, Name, Overlay, RoomId, WorldId},
};

/// The answer to `GET api/lobby`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Lobby {
    pub worlds: Vec<LobbyWorld>,
    /// The server's address for other machines, ending in `/`. Null if it listens on loopback only.
    pub base: Option<String>,
    /// Rooms that their hosts have listed, the busiest first.
    pub rooms: Vec<ListedRoom>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListedRoom {
    pub room: RoomId,
    /// The token for spectators.
    #[cfg_attr(test, ts(type = "string"))]
    pub token: Secret,
    pub name: String,
    pub world: WorldId,
    pub level: LevelId,
    pub editors: u32,
    pub spectators: u32,
    #[serde(default, skip_serializing_if = "Paint::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Paint>", optional))]
    pub paint: Paint,
}

/// The cells that a room has painted, by kind of tile. Of a great many, it holds an even sample.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Paint(BTreeMap<Name, Vec<Cell>>);

impl Paint {
    const MAX_CELLS: usize = 1_024;

    pub fn of(Overlay { tiles, .. }: &Overlay) -> Self {
        let mut paint = Self::default();
        for (cell, tile) in tiles.iter().step_by(tiles.len().div_ceil(Self::MAX_CELLS).max(1)) {
            paint.0.entry(tile.kind.clone()).or_default().push(*cell);
        }
        paint
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LobbyWorld {
    pub id: WorldId,
    pub name: String,
    pub root: Hash,
    /// Null if the world has no sandbox level.
    pub sandbox: Option<LobbySandbox>,
}

/// A running sandbox that anyone may watch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LobbySandbox {
    pub level: LevelId,
    pub name: String,
    pub room: RoomId,
    /// The token for spectators.
    #[cfg_attr(test, ts(type = "string"))]
    pub token: Secret,
}

/// The answer to `GET api/roots/<world>`.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RecentRoots {
    /// The latest first.
    pub roots: Vec<RecentRoot>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RecentRoot {
    pub root: Hash,
    /// When it was published, in seconds since 1970.
    pub time: u64,
    /// How it differs from the root before. Empty for the one that the server started with.
    pub files: Vec<ChangedFile>,
    /// How many other files it changed.
    pub more: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChangedFile {
    pub path: String,
    pub change: FileChange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum FileChange {
    Added,
    Changed,
    Removed,
}

/// The body of `POST api/rooms`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct NewRoom {
    pub world: WorldId,
    /// The world's first level if left out.
    pub level: Option<LevelId>,
    /// The player's key, as in the hello. It makes them the room's host.
    #[cfg_attr(test, ts(type = "string"))]
    pub key: Secret,
}

/// The body of `POST api/forks`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct NewFork {
    /// The player's key. It makes them the fork's host.
    #[cfg_attr(test, ts(type = "string"))]
    pub key: Secret,
    pub room: RoomId,
    /// Either of the room's tokens.
    #[cfg_attr(test, ts(type = "string"))]
    pub token: Secret,
    /// The fork starts on this checkpoint's level, as it was then. It needs the editors' token.
    pub checkpoint: Option<CheckpointId>,
}

/// The answer to `POST api/rooms` and `POST api/forks`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RoomMade {
    pub room: RoomId,
    /// The token for editors.
    #[cfg_attr(test, ts(type = "string"))]
    pub token: Secret,
}

/// The body of any answer from `api/` that is not a success.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ApiError {
    pub error: String,
}
