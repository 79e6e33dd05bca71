//! All that a hook can do.

use super::{Address, Change, Filter, Place, Slot, Way};
use crate::model::Outcome;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cells {
    One(Place),
    /// Every cell of the map that matches when the effect applies.
    Matching(Filter),
}

/// One of a leaf's `texts`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Text(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Turn {
        who: Slot,
        way: Way,
    },
    /// One cell, if it is open to the actor.
    Move {
        who: Slot,
        way: Way,
    },
    /// Whatever is there. The tile is only entered if `enters`.
    Put {
        who: Slot,
        at: Place,
        enters: bool,
    },
    Wish {
        who: Slot,
        wish: u8,
        on: bool,
    },
    Become {
        cells: Cells,
        tile: u16,
    },
    Mark {
        cells: Cells,
        mark: u8,
        on: bool,
    },
    Spawn {
        creature: u16,
        at: Place,
        way: Way,
    },
    Remove {
        who: Slot,
    },
    /// For one wisp, or for all.
    End {
        who: Option<Slot>,
        outcome: Outcome,
        reason: Text,
    },
    Restart {
        who: Slot,
    },
    Write {
        address: Address,
        change: Change,
    },
    Flash {
        at: Place,
        sprite: Text,
    },
    Sound {
        at: Option<Place>,
        sound: Text,
    },
}

/// What a hook comes to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Leaf {
    /// For `show`, a bit for each lit output.
    pub lit: u16,
    /// For `status`, the line to show.
    pub line: Option<String>,
    pub effects: Vec<Effect>,
    pub texts: Vec<String>,
}
