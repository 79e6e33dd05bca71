//! Who stands where, so that a question about a cell needn't look at every actor of a busy map.

use super::{Actor, Board, Tags};
use crate::model::Cell;

/// Up to this many actors, looking at each is as quick.
const FEW: usize = 12;

/// It is kept only for the length of a step that doesn't fork.
#[derive(Default)]
pub(super) struct Crowd {
    /// For each cell, how many actors are there and all their tags.
    cells: Vec<(u16, Tags)>,
    touched: Vec<usize>,
    in_use: bool,
}

impl Crowd {
    #[inline]
    pub fn gather(&mut self, board: &Board, actors: &[Actor]) {
        self.in_use = actors.len() > FEW;
        if self.in_use {
            self.touched.drain(..).for_each(|index| self.cells[index] = (0, 0));
            self.cells.resize(usize::from(board.width) * usize::from(board.height), (0, 0));
            actors.iter().filter(|actor| actor.is_on_the_map()).for_each(|it| self.add(board, it));
        }
    }

    #[inline]
    pub fn disperse(&mut self) {
        self.in_use = false;
    }

    /// How many actors are on a cell, and their tags, if that is being kept.
    #[inline]
    pub fn on(&self, board: &Board, at: Cell) -> Option<(u16, Tags)> {
        self.in_use.then(|| self.cells[board.index(at)])
    }

    #[inline]
    pub fn add(&mut self, board: &Board, actor: &Actor) {
        if self.in_use {
            let index = board.index(actor.at);
            let (count, tags) = self.cells[index];
            self.cells[index] = (count + 1, tags | board.breed_of(actor).tags);
            self.touched.push(index);
        }
    }

    /// Notes that `actors[who]` is about to leave its cell.
    #[inline]
    pub fn remove(&mut self, board: &Board, actors: &[Actor], who: usize) {
        if self.in_use {
            let at = actors[who].at;
            let cell = &mut self.cells[board.index(at)];
            let rest = if cell.0 > 1 { tags_of_others(board, actors, at, Some(who)) } else { 0 };
            *cell = (cell.0 - 1, rest);
        }
    }
}

/// The indices of the actors on a cell, but for one.
#[inline]
pub(super) fn others(
    actors: &[Actor],
    at: Cell,
    but: Option<usize>,
) -> impl Iterator<Item = usize> {
    let is_there = move |(index, actor): &(usize, &Actor)| {
        actor.at == at && actor.is_on_the_map() && Some(*index) != but
    };
    actors.iter().enumerate().filter(is_there).map(|(index, _)| index)
}

#[inline]
pub(super) fn tags_of_others(
    board: &Board,
    actors: &[Actor],
    at: Cell,
    but: Option<usize>,
) -> Tags {
    others(actors, at, but).fold(0, |tags, index| tags | board.breed_of(&actors[index]).tags)
}
