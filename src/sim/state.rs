//! All that changes in a run. Two runs that can only go on alike have equal states: the step count,
//! the dice and the reasons for things are kept elsewhere.

use super::Board;
use crate::model::{Cell, Facing, Outcome};

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    /// The board's wisps in order, then creatures in the order that they act.
    pub actors: Vec<Actor>,
    /// Memory and signals, as the program lays them out.
    pub words: Vec<u16>,
    /// The cells that differ from the board, sorted.
    pub patches: Vec<Patch>,
    pub outcome: Option<Outcome>,
    /// How far an operation that repeats has got. Zero between operations.
    pub cursor: u32,
}

impl Clone for State {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    /// Forking copies states all the time, and must not allocate for it.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.actors.clone_from(&source.actors);
        self.words.clone_from(&source.words);
        self.patches.clone_from(&source.patches);
        (self.outcome, self.cursor) = (source.outcome, source.cursor);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Actor {
    pub at: Cell,
    pub facing: Facing,
    pub presence: Presence,
    /// Among the board's breeds.
    pub breed: u16,
    /// The index of its start on the board, or from [`SPAWNED`] up for one that a rule made.
    pub origin: u16,
    /// What the runes have asked of a wisp in this step.
    pub wishes: u16,
}

pub const SPAWNED: u16 = 0x8000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Presence {
    Here,
    /// A creature made in this step. It first acts in the next.
    New,
    /// A creature removed in this step.
    Removed,
    Won,
    Lost,
}

impl Actor {
    #[inline]
    pub fn is_on_the_map(&self) -> bool {
        matches!(self.presence, Presence::Here | Presence::New)
    }
}

/// A tile's kind, and which of the board's choices of settings its cell has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ground {
    pub kind: u16,
    pub settings: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Patch {
    pub at: Cell,
    pub ground: Ground,
    /// A bit for each of the catalogue's marks.
    pub marks: u16,
}

impl State {
    /// What is on a cell of the map, patched or not.
    #[inline]
    pub fn cell(&self, board: &Board, at: Cell) -> Patch {
        match self.patches.binary_search_by_key(&at, |patch| patch.at) {
            Ok(index) => self.patches[index],
            Err(_) => board.cell(at),
        }
    }

    /// `wiped` hears what each cell that had any of them has become.
    #[inline]
    pub fn wipe_marks(
        &mut self,
        board: &Board,
        marks: u16,
        mut wiped: impl FnMut(&[Actor], Patch),
    ) {
        if self.patches.iter().any(|patch| patch.marks & marks != 0) {
            self.patches.retain_mut(|patch| {
                if patch.marks & marks == 0 {
                    return true;
                }
                patch.marks &= !marks;
                wiped(&self.actors, *patch);
                *patch != board.cell(patch.at)
            });
        }
    }

    pub fn set_cell(&mut self, board: &Board, cell: Patch) {
        let differs = cell != board.cell(cell.at);
        match self.patches.binary_search_by_key(&cell.at, |patch| patch.at) {
            Ok(index) if differs => self.patches[index] = cell,
            Ok(index) => drop(self.patches.remove(index)),
            Err(index) if differs => self.patches.insert(index, cell),
            Err(_) => {}
        }
    }
}
