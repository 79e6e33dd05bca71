//! What an inspector is shown: the parts of a run's state that frames don't carry.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Actor, ActorId, Ending};
use crate::model::{Cell, Name, PlacementId, Settings};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Target {
    Cell {
        at: Cell,
    },
    /// The wisp or creature of a placement, through restarts too.
    Placed {
        id: PlacementId,
    },
    /// Any wisp or creature, until it leaves the map.
    Actor {
        id: ActorId,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Inspection {
    pub target: Target,
    /// Null for a cell, and for an actor that is not on the map.
    pub actor: Option<ActorState>,
    /// The cell itself, or the one under the actor. Null if there is none.
    pub cell: Option<CellState>,
    /// The level's memory.
    pub level: BTreeMap<Name, Held>,
    /// Those that are on, in the order that they act.
    pub mechanics: Vec<RuleState>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ActorState {
    pub shown: Actor,
    pub state: RuleState,
    /// How a wisp's last life in this run ended, and in which step.
    pub fate: Option<(u64, Ending)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CellState {
    pub at: Cell,
    /// Its tags include those of the marks.
    pub tile: RuleState,
    pub marks: Vec<Name>,
}

/// One wisp, creature, tile or mechanic, as its rule sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RuleState {
    pub kind: Name,
    pub tags: Vec<Name>,
    /// Defaults included.
    pub settings: Settings,
    pub memory: BTreeMap<Name, Held>,
}

/// What a register or a list holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Held {
    Register(u16),
    List(Vec<u16>),
}

impl Held {
    pub fn of(values: &[u16], is_list: bool) -> Self {
        match *values {
            [value] if !is_list => Self::Register(value),
            _ => Self::List(values.to_vec()),
        }
    }
}
