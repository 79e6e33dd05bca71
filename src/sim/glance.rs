//! The commonest questions, resolved when their node grows and answered straight from the survey.
//!
//! A glance follows a tree for as long as it meets only these. [`Frame`](super::answer::Frame),
//! which can answer anything, goes on from where it stops.

use super::{
    sight::{Pose, Sight, rings},
    survey::{MARGIN, Surroundings},
    *,
};
use crate::model::{Axial, Facing};

const FIRST: Slot = Slot(0);

/// Each is about the hook's first slot, if about any. A question that fills a slot is not among
/// them, so in a glance that slot holds the actor that the hook was given.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum Probe {
    /// `cell` counts along the actor's [`rings`].
    Has {
        cell: u8,
        any: Tags,
    },
    Open {
        cell: u8,
    },
    Near {
        range: u8,
        any: Tags,
    },
    Chance {
        wins: u32,
        of: u32,
    },
    Wants {
        wish: u8,
    },
    Lit {
        input: u8,
    },
    Remembers {
        offset: u16,
        least: u16,
        most: u16,
    },
    Carries {
        offset: u16,
        least: u16,
        most: u16,
    },
    Other,
}

impl Probe {
    pub fn new(question: Question) -> Self {
        let cell = |place: Place| {
            let turns = place.anchor == Some(FIRST) && place.fixed == Axial::default();
            let cell = turns.then(|| rings(Facing::East, MARGIN).position(|it| it == place.turned));
            cell.flatten().map(|cell| cell as u8)
        };
        match question {
            Question::Has { place, filter }
                if let Some((cell, any)) = cell(place).zip(filter.only_any()) =>
            {
                Self::Has { cell, any }
            }
            Question::Open { who: FIRST, place } if let Some(cell) = cell(place) => {
                Self::Open { cell }
            }
            Question::Near { place, range, filter }
                if let Some(any) = filter.only_any().filter(|_| place == Place::of(FIRST)) =>
            {
                Self::Near { range, any }
            }
            Question::Chance { wins, of } => Self::Chance { wins, of },
            Question::Wants { who: FIRST, wish } => Self::Wants { wish },
            Question::Lit { input } => Self::Lit { input },
            Question::Between { address: Address { owner, shape }, least, most } => match owner {
                Owner::Own => Self::Remembers { offset: shape.offset, least, most },
                Owner::Wisp(FIRST) => Self::Carries { offset: shape.offset, least, most },
                _ => Self::Other,
            },
            _ => Self::Other,
        }
    }
}

/// All that most leaves do to their actor, which needs no frame: a turn, then perhaps a move ahead.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    /// In sixths clockwise.
    pub turn: u8,
    pub walk: bool,
}

impl Stride {
    pub fn of(effects: &[Effect]) -> Option<Self> {
        let (turn, rest) = match effects {
            [Effect::Turn { who: FIRST, way: Way::Relative(turn) }, rest @ ..] => (*turn, rest),
            _ => (0, effects),
        };
        let walk = rest == [Effect::Move { who: FIRST, way: Way::Relative(0) }];
        (walk || rest.is_empty()).then_some(Self { turn, walk })
    }
}

/// What a hook is given, other than a cell or a second actor.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    pub actor: Option<usize>,
    /// The first word of the rule's own memory.
    pub memory: usize,
    /// A bit for each of a rune's lit inputs.
    pub inputs: u16,
}

pub(super) struct Glance<'a> {
    sight: Sight<'a>,
    subject: Subject,
    around: Surroundings<'a>,
}

impl<'a> Glance<'a> {
    /// The survey must be in use.
    #[inline(always)]
    pub fn new(sight: Sight<'a>, subject: Subject) -> Self {
        let pose = subject.actor.map_or_else(Pose::default, |it| Pose::of(sight.state, it));
        Self { sight, subject, around: sight.survey.around(pose.at, pose.facing) }
    }

    #[inline(always)]
    pub fn answer(&self, probe: &Probe, dice: &mut impl Dice) -> Option<bool> {
        let (Sight { board, state, survey }, subject) = (self.sight, self.subject);
        let word = |first: usize, offset: u16| state.words[first + usize::from(offset)];
        Some(match *probe {
            Probe::Has { cell, any } => self.around.spot(cell).tags & any != 0,
            Probe::Open { cell } => {
                self.around.spot(cell).is_open_to(board.breed_of(&state.actors[subject.actor?]))
            }
            Probe::Near { range, any } => {
                let (from, filter) =
                    (Pose::of(state, subject.actor?), Filter { any, all: 0, none: 0 });
                Sight { board, state, survey }.is_near(from, range, filter)
            }
            Probe::Chance { wins, of } => dice.chance(wins, of),
            Probe::Wants { wish } => state.actors[subject.actor?].wishes >> wish & 1 == 1,
            Probe::Lit { input } => subject.inputs >> input & 1 == 1,
            Probe::Remembers { offset, least, most } => {
                (least..=most).contains(&word(subject.memory, offset))
            }
            Probe::Carries { offset, least, most } => {
                let wisp = subject.actor.filter(|&actor| actor < board.wisps.len())?;
                (least..=most).contains(&word(board.wisp_memory(wisp), offset))
            }
            Probe::Other => return None,
        })
    }
}
