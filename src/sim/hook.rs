//! All that passes between the step and a rule: questions with small answers, then effects.
//!
//! Both speak of actors and cells only in relative terms, so one path through a hook holds for every
//! situation that gives the same answers.

use std::sync::Arc;

use super::{Address, Change, Instance, Rulebook};
use crate::{
    format::Diagnostic,
    model::{Axial, Facing, MAX_MAP_SIDE, Outcome},
};

/// The most questions that a hook may ask on one path.
pub const MAX_QUESTIONS: usize = 250;
/// The most that [`Question::Count`] counts.
pub const MAX_COUNT: u16 = 9_999;

/// A rule failed.
pub type Fault = Box<Diagnostic>;

/// The behaviour of a world's rules.
pub trait Scripts: Send + Sync {
    fn book(&self) -> &Arc<Rulebook>;

    /// Runs one hook from its start. `ask` gives `None` when the question differs from the one that
    /// the same answers led to before, and the hook must then fail.
    fn call(
        &self,
        instance: &Arc<Instance>,
        hook: Hook,
        ask: &mut dyn FnMut(Question) -> Option<Answer>,
    ) -> Result<Leaf, Fault>;

    /// The fault of a hook that went two ways on the same answers.
    fn impure(&self, instance: &Instance, hook: Hook) -> Fault;
}

/// The places where rules join the step. Which of them a rule may have depends on its class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    Show,
    Take,
    Act,
    Enter,
    Leave,
    Bump,
    Tread,
    Meet,
    Start,
    Steer,
    Settle,
    Tend,
    Status,
}

impl Hook {
    pub const NAMES: [&str; 13] = [
        "show", "take", "act", "enter", "leave", "bump", "tread", "meet", "start", "steer",
        "settle", "tend", "status",
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hooks(u16);

impl Hooks {
    pub fn with(self, hook: Hook) -> Self {
        Self(self.0 | 1 << hook as u16)
    }

    #[inline]
    pub fn has(self, hook: Hook) -> bool {
        self.0 & 1 << hook as u16 != 0
    }
}

/// A set of tags, a bit for each of the catalogue's.
pub type Tags = u64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// At least one of these, unless it is empty.
    pub any: Tags,
    pub all: Tags,
    pub none: Tags,
}

impl Filter {
    #[inline]
    pub fn matches(self, tags: Tags) -> bool {
        (self.any == 0 || tags & self.any != 0)
            && tags & self.all == self.all
            && tags & self.none == 0
    }

    /// The tags of which it needs any one, if it asks nothing more.
    #[inline]
    pub fn only_any(self) -> Option<Tags> {
        (self.any != 0 && self.all | self.none == 0).then_some(self.any)
    }

    #[inline]
    pub fn mentions(self) -> Tags {
        self.any | self.all | self.none
    }
}

/// One of the actors or cells that a hook was given or has found, in the order it got them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot(pub u8);

/// A cell, from where its anchor stood when the hook began. With no anchor, from cell `[0, 0]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub anchor: Option<Slot>,
    /// An offset that turns with the anchor's facing.
    pub turned: Axial,
    pub fixed: Axial,
}

impl Place {
    pub fn of(anchor: Slot) -> Self {
        Self { anchor: Some(anchor), ..Self::default() }
    }

    pub fn towards(self, way: Way, cells: i32) -> Self {
        match way {
            Way::Relative(sixths) => {
                Self { turned: self.turned + Facing::East.turned(sixths).offset() * cells, ..self }
            }
            Way::Compass(facing) => Self { fixed: self.fixed + facing.offset() * cells, ..self },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// Sixths of a turn clockwise from ahead.
    Relative(u8),
    Compass(Facing),
}

impl Way {
    #[inline]
    pub fn from(self, facing: Facing) -> Facing {
        match self {
            Self::Relative(sixths) => facing.turned(sixths),
            Self::Compass(facing) => facing,
        }
    }
}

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
