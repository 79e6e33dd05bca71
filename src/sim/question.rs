//! All that a hook can ask.

use super::{Address, Filter, Place, Slot};
use crate::model::MAX_MAP_SIDE;

/// The most questions that a hook may ask on one path.
pub const MAX_QUESTIONS: usize = 250;
/// The most that [`Question::Count`] counts.
pub const MAX_COUNT: u16 = 9_999;

pub type Answer = u16;

/// Unless it says otherwise, a question is answered 1 for yes and 0 for no.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Lit {
        input: u8,
    },
    Chance {
        wins: u32,
        of: u32,
    },
    /// From 0 to `sides - 1`, all equally likely.
    Roll {
        sides: u16,
    },
    /// The cell's tags are its tile's, its marks' and those of every actor on it but the anchor.
    Has {
        place: Place,
        filter: Filter,
    },
    Is {
        place: Place,
        tile: u16,
    },
    Open {
        who: Slot,
        place: Place,
    },
    Near {
        place: Place,
        range: u8,
        filter: Filter,
    },
    /// Finds the nearest other cell, anywhere on the map if there is no range. A yes fills a slot.
    Nearest {
        place: Place,
        range: Option<u8>,
        filter: Filter,
    },
    /// A yes fills a slot.
    ActorAt {
        place: Place,
        filter: Filter,
    },
    /// Is that wisp on the map? A yes fills a slot.
    Wisp {
        number: u8,
    },
    /// Sixths of a turn from the way that `from`'s anchor faces, or 6 if the two are one cell.
    Bearing {
        from: Place,
        to: Place,
    },
    /// In moves, at most [`MAX_COUNT`].
    Distance {
        from: Place,
        to: Place,
    },
    /// Sixths of a turn from `seen_by`'s facing, or from east.
    Facing {
        who: Slot,
        seen_by: Option<Slot>,
    },
    Tagged {
        who: Slot,
        filter: Filter,
    },
    /// A wisp's number, or 0 for a creature.
    Number {
        who: Slot,
    },
    Wants {
        who: Slot,
        wish: u8,
    },
    Any {
        filter: Filter,
    },
    /// How many cells match.
    Count {
        filter: Filter,
    },
    /// How many wisps and creatures on the map match.
    CountActors {
        filter: Filter,
    },
    SameCell {
        one: Place,
        other: Place,
    },
    SameActor {
        one: Slot,
        other: Slot,
    },
    /// Is the level a sandbox?
    Sandbox,
    /// A register's value, or a list's length.
    Read {
        address: Address,
    },
    Between {
        address: Address,
        least: u16,
        most: u16,
    },
    /// A list's item plus one, or 0 if there is none. From the end if `index` is negative.
    Item {
        address: Address,
        index: i16,
    },
}

impl Question {
    pub fn is_draw(self) -> bool {
        matches!(self, Self::Chance { .. } | Self::Roll { .. })
    }

    pub fn largest_answer(self) -> Answer {
        match self {
            Self::Roll { sides } => sides - 1,
            Self::Bearing { .. } => 6,
            Self::Facing { .. } => 5,
            Self::Distance { .. } => MAX_MAP_SIDE,
            Self::Number { .. } => crate::model::MAX_WISPS.into(),
            Self::Count { .. } | Self::CountActors { .. } => MAX_COUNT,
            Self::Read { address } => address.shape.length.unwrap_or(address.shape.max),
            Self::Item { address, .. } => address.shape.max + 1,
            _ => 1,
        }
    }
}
