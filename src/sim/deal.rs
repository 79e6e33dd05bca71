//! The draws made when a run starts: one variant, and a cell and a facing for each placement.

use super::*;
use crate::model::{Cell, Facing};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deal {
    pub variant: usize,
    /// For each of the board's starts. Those of other variants have none.
    pub poses: Vec<Option<(Cell, Facing)>>,
}

impl Start {
    pub fn draw(&self, dice: &mut impl Dice) -> (Cell, Facing) {
        (self.at[dice.pick(self.at.len())], self.facing[dice.pick(self.facing.len())])
    }

    pub(super) fn is_in(&self, variant: usize) -> bool {
        self.variant.is_none_or(|own| own == variant)
    }
}

impl Deal {
    pub fn draw(board: &Board, dice: &mut impl Dice) -> Self {
        let variant = dice.pick(board.variants);
        let poses = board.starts.iter().map(|start| start.is_in(variant).then(|| start.draw(dice)));
        Self { variant, poses: poses.collect() }
    }

    /// The map with everything put down, before any rule has run.
    pub fn state(&self, program: &Program) -> State {
        let board = &*program.board;
        let mut state = State::default();
        let mut wisps = Vec::new();
        for ((start, pose), origin) in board.starts.iter().zip(&self.poses).zip(0_usize..) {
            let Some((at, facing)) = *pose else { continue };
            let (presence, origin) = (Presence::Here, origin as u16);
            let actor = |breed| Actor { at, facing, presence, breed, origin, wishes: 0 };
            match start.thing {
                Thing::Wisp(number) => wisps.push((number, actor(WISP_BREED))),
                Thing::Creature { breed } => state.actors.push(actor(breed)),
                Thing::Tile(_) if board.painted.binary_search(&at).is_ok() => {}
                Thing::Tile(ground) => state.set_cell(board, Patch { at, ground, marks: 0 }),
            }
        }
        wisps.sort_unstable_by_key(|(number, _)| *number);
        state.actors.splice(..0, wisps.into_iter().map(|(_, wisp)| wisp));
        state.words.resize(program.creature_memory(state.actors.len()), 0);
        state
    }
}
