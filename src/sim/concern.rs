//! Whom a question or an effect may have to do with, besides the actors that its hook holds.

use super::{answer::Frame, sight::Sight, *};
use crate::model::{Axial, Outcome};

#[derive(Clone, Copy)]
pub enum Concern {
    Nobody,
    /// Whoever is within this many cells.
    Around(Axial, u8),
    Wisps,
    Everyone,
    /// What the runes have asked in this step.
    Wishes,
}

impl Concern {
    fn if_actors_match(self, filter: Filter, board: &Board) -> Self {
        if filter.mentions() & board.actor_tags == 0 { Self::Nobody } else { self }
    }

    pub(super) fn of_opening(who: usize, at: Axial, Sight { board, state, .. }: &Sight) -> Self {
        let none = board.breed_of(&state.actors[who]).avoids;
        Self::Around(at, 0).if_actors_match(Filter { none, ..Filter::default() }, board)
    }

    pub(super) fn of_question(question: &Question, frame: &Frame, sight: &Sight) -> Self {
        use Question::*;
        let around = |place, range| Self::Around(frame.locate(place).at, range);
        match *question {
            Has { place, filter } => around(place, 0).if_actors_match(filter, sight.board),
            Near { place, range, filter } | Nearest { place, range: Some(range), filter } => {
                around(place, range).if_actors_match(filter, sight.board)
            }
            Nearest { filter, .. } | Any { filter } | Count { filter } => {
                Self::Everyone.if_actors_match(filter, sight.board)
            }
            Open { who, place } => {
                Self::of_opening(frame.actor(who), frame.locate(place).at, sight)
            }
            ActorAt { place, .. } => around(place, 0),
            Wisp { .. } => Self::Wisps,
            CountActors { .. } => Self::Everyone,
            Wants { .. } => Self::Wishes,
            Lit { .. } | Chance { .. } | Roll { .. } | Is { .. } | Sandbox => Self::Nobody,
            Between { .. } | Read { .. } | Item { .. } => Self::Nobody,
            Bearing { .. } | Distance { .. } | Facing { .. } | Tagged { .. } => Self::Nobody,
            Number { .. } | SameCell { .. } | SameActor { .. } => Self::Nobody,
        }
    }

    /// One that moves an actor tells of its cells as it gets to them.
    pub(super) fn of_effect(effect: &Effect, board: &Board) -> Self {
        use Effect::*;
        match *effect {
            Become { cells: Cells::Matching(filter), .. }
            | Mark { cells: Cells::Matching(filter), .. } => {
                Self::Everyone.if_actors_match(filter, board)
            }
            Spawn { .. } | Remove { .. } => Self::Everyone,
            End { who: None, .. } | End { outcome: Outcome::Won, .. } => Self::Wisps,
            End { .. } | Become { .. } | Mark { .. } | Restart { .. } => Self::Nobody,
            Turn { .. } | Move { .. } | Put { .. } | Wish { .. } | Write { .. } => Self::Nobody,
            Flash { .. } | Sound { .. } => Self::Nobody,
        }
    }
}
