//! A run as clients see it: each step says only what differs from the one before.

use serde::{Deserialize, Serialize};

use super::Held;
use crate::model::{Cell, Facing, Flaw, Name, Outcome, PlacementId, RuneId};

/// What changed in a step, or between two steps when `step` is the same as before. A field that is
/// absent did not change. Apply the fields in the order listed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Step {
    /// How many steps the run has taken.
    pub step: u64,
    /// Forget all that earlier steps said before applying this one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub reset: bool,
    /// With `reset`: this is the same run at another step, so its timeline still stands.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub jump: bool,
    /// Actors that left the map.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<ActorId>>"))]
    pub gone: Vec<ActorId>,
    /// Actors that appeared, or are now of another kind.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<Actor>>"))]
    pub actors: Vec<Actor>,
    /// Actors that moved or turned.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<Move>>"))]
    pub moves: Vec<Move>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<CellChange>>"))]
    pub cells: Vec<CellChange>,
    /// Numbers given to outputs, and to the inputs of runes that have none. A number is dark when
    /// given, and may have been another's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<Port>>"))]
    pub ports: Vec<Port>,
    /// Ports that went from dark to lit, or from lit to dark.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<PortId>>"))]
    pub flips: Vec<PortId>,
    /// Every memory that the runes have now. Its place in this list is its number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memories: Option<Vec<Memory>>,
    /// Memories that hold something else now, by number.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<(u32, Held)>>"))]
    pub held: Vec<(u32, Held)>,
    /// Every rune that takes no part now.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flaws: Option<Vec<Flaw>>,
    /// Every status line that the level's mechanics show now.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<Event>>"))]
    pub events: Vec<Event>,
    /// The run is over, until a step with `reset`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ending: Option<Ending>,
}

/// Names a wisp or creature for as long as it is on the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ActorId(pub u16);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Actor {
    pub id: ActorId,
    /// A creature, or `wisp`.
    pub kind: Name,
    /// A wisp's number.
    pub wisp: Option<u8>,
    /// Null for a creature that a rule made.
    pub placement: Option<PlacementId>,
    pub at: Cell,
    pub facing: Facing,
}

/// `[actor, column, row, facing]`, where facing counts sixths of a turn clockwise from east.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Move(pub ActorId, pub u16, pub u16, pub u8);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CellChange {
    pub at: Cell,
    /// Null when the cell shows the overlay's paint, or without any, the level's own tile.
    pub tile: Option<Name>,
    pub marks: Vec<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PortId(pub u32);

/// `[number, rune, port]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Port(pub PortId, pub RuneId, pub Name);

/// `[rune, the name that its rule gives the memory, what it holds]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Memory(pub RuneId, pub Name, pub Held);

/// Something to show or play once. It is no part of the run's state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Event {
    /// A wisp won or was lost. In a sandbox it starts again in the same step.
    Fate { wisp: u8, at: Cell, outcome: Outcome, reason: String },
    /// A wisp walked into a cell that is closed to it.
    Bump { wisp: u8, toward: Facing },
    /// A picture that shows on a cell for a moment. `sprite` is a path under `assets/`.
    Flash { at: Cell, sprite: String },
    /// `sound` is a path under `assets/`.
    Sound { at: Option<Cell>, sound: String },
    /// Something that everyone should read, such as why the run started again.
    Notice { text: String },
    /// What a later server may send. This one never does.
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Ending {
    pub outcome: Outcome,
    /// A sentence from the rule that ended it.
    pub reason: String,
}
