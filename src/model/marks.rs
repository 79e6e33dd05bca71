//! A set of the properties that operations write.

use std::{
    collections::HashSet,
    mem::{Discriminant, discriminant},
};

use super::{Cell, Name, NoteId, Op, PlacementId, RuneId, Thread};

#[derive(PartialEq, Eq, Hash)]
enum Property {
    Rune(RuneId),
    At(RuneId),
    Setting(RuneId, Name),
    Muted(RuneId),
    Label(RuneId),
    Note(NoteId),
    NoteAt(NoteId),
    Text(NoteId),
    Thread(Thread),
    Cell(Cell),
    Actor(PlacementId),
    Level(Discriminant<super::Property>),
    Piece(PlacementId),
}

/// The one property that a plain operation writes, and the one that it is a part of, if any.
fn property_of(op: &Op) -> Option<(Property, Option<Property>)> {
    use Property::*;
    Some(match op.clone() {
        Op::AddRune { id, .. } | Op::RemoveRune { id } => (Rune(id), None),
        Op::MoveRune { id, .. } => (At(id.clone()), Some(Rune(id))),
        Op::SetRune { id, setting, .. } => (Setting(id.clone(), setting), Some(Rune(id))),
        Op::MuteRune { id, .. } => (Muted(id.clone()), Some(Rune(id))),
        Op::LabelRune { id, .. } => (Label(id.clone()), Some(Rune(id))),
        Op::AddNote { id, .. } | Op::RemoveNote { id } => (Note(id), None),
        Op::MoveNote { id, .. } => (NoteAt(id.clone()), Some(Note(id))),
        Op::WriteNote { id, .. } => (Text(id.clone()), Some(Note(id))),
        Op::AddThread { thread } | Op::RemoveThread { thread } => (Thread(thread), None),
        Op::Paint { at, .. } => (Cell(at), None),
        Op::DropActor { id, .. } | Op::ResetActor { id, .. } => (Actor(id), None),
        Op::SetLevel { to } => (Level(discriminant(&to)), None),
        Op::Place { id, .. } => (Piece(id), None),
        Op::AddWisp { .. } | Op::RemoveActor { .. } | Op::ClearOverlay | Op::Undo { .. } => {
            return None;
        }
    })
}

#[derive(Default)]
pub struct Marks {
    marked: HashSet<Property>,
    marked_within: HashSet<Property>,
}

impl Marks {
    pub fn mark(&mut self, op: &Op) {
        let Some((property, whole)) = property_of(op) else { return };
        self.marked.insert(property);
        self.marked_within.extend(whole);
    }

    /// Whether `op` writes a marked property, a part of one, or the whole that one is a part of.
    pub fn meets(&self, op: &Op) -> bool {
        !self.marked.is_empty()
            && property_of(op).is_some_and(|(property, whole)| {
                self.marked.contains(&property)
                    || self.marked_within.contains(&property)
                    || whole.is_some_and(|whole| self.marked.contains(&whole))
            })
    }
}
