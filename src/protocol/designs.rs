//! A level's several designs, and designs that come from elsewhere.

use serde::{Deserialize, Serialize};

use crate::{
    format::Diagnostic,
    identity::Secret,
    model::{Design, DesignId, LevelId, WorldId},
};

/// One of the designs that a room keeps for a level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tab {
    pub id: DesignId,
    pub name: String,
}

/// The one that a level starts with.
impl Default for Tab {
    fn default() -> Self {
        Self { id: "main".parse().expect("a valid id"), name: "Design 1".into() }
    }
}

/// Adds a design to the room's level, and opens it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct NewDesign {
    /// The level that the sender is looking at. It is refused if the room has left.
    pub level: LevelId,
    /// Minted by the sender.
    pub design: DesignId,
    pub name: String,
    /// It starts as a copy of this design, or else as `content`, or else bare.
    pub copy: Option<DesignId>,
    pub content: Option<Design>,
}

/// The body of `POST api/designs/open`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SharedDesign {
    /// The player's key. It makes them the new room's host.
    #[cfg_attr(test, ts(type = "string"))]
    pub key: Secret,
    pub world: WorldId,
    pub level: LevelId,
    pub code: String,
}

/// The answer to `POST api/designs/import/<world>`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Imported {
    Design(Design),
    Problem(Box<Diagnostic>),
}

/// The answer to `POST api/designs/export/<world>`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Exported {
    pub toml: String,
}
