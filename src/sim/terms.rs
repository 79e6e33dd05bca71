//! The terms in which questions and effects speak of actors and cells. All are relative, so one
//! path through a hook holds for every situation that gives the same answers.

use crate::model::{Axial, Facing};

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

/// The positions of the set bits, ascending.
#[inline]
pub fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}
