//! What can be seen on the map.

use super::{
    crowd::{Crowd, tags_of_others},
    *,
};
use crate::model::{Axial, Cell, Facing};

/// A position and a facing, and the actor that has them if it isn't just a cell.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pose {
    pub at: Axial,
    pub facing: Facing,
    pub actor: Option<u16>,
}

impl Pose {
    #[inline]
    pub fn of(state: &State, actor: usize) -> Self {
        let Actor { at, facing, .. } = state.actors[actor];
        Self { at: at.axial(), facing, actor: Some(actor as u16) }
    }

    #[inline]
    pub fn actor(self) -> Option<usize> {
        self.actor.map(usize::from)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Sight<'a> {
    pub board: &'a Board,
    pub state: &'a State,
    pub crowd: &'a Crowd,
}

impl Sight<'_> {
    #[inline]
    pub fn cell(&self, at: Axial) -> Option<Cell> {
        at.within(self.board.width, self.board.height)
    }

    /// At least those of a cell's tags that are `wanted`. An actor never sees itself.
    #[inline]
    pub fn tags(&self, at: Axial, wanted: Tags, viewer: Option<usize>) -> Tags {
        let Self { board, state, crowd } = *self;
        let Some(at) = self.cell(at) else { return board.tile(board.edge).tags };
        let mut tags = 0;
        if wanted & board.cell_tags != 0 {
            tags = board.tags(state.cell(board, at));
        }
        if wanted & board.actor_tags != 0 {
            let is_own = || viewer.is_some_and(|viewer| state.actors[viewer].at == at);
            tags |= match crowd.on(board, at) {
                Some((count, tags)) if count == 0 || !is_own() => tags,
                Some((1, _)) if viewer.is_some_and(|it| state.actors[it].is_on_the_map()) => 0,
                _ => tags_of_others(board, &state.actors, at, viewer),
            };
        }
        tags
    }

    #[inline]
    pub fn has(&self, at: Axial, filter: Filter, viewer: Option<usize>) -> bool {
        filter.matches(self.tags(at, filter.mentions(), viewer))
    }

    #[inline]
    pub fn is_open(&self, actor: usize, at: Axial) -> bool {
        let avoids = self.board.breed_of(&self.state.actors[actor]).avoids;
        self.cell(at).is_some() && self.tags(at, avoids, Some(actor)) & avoids == 0
    }

    pub fn is_near(&self, from: Pose, range: u8, filter: Filter) -> bool {
        let only_actors = filter.mentions() == filter.any && filter.any & self.board.cell_tags == 0;
        if only_actors && self.state.actors.len() <= 4 * usize::from(range).pow(2) + 4 {
            return self.state.actors.iter().enumerate().any(|(index, actor)| {
                (actor.at.axial() - from.at).length() <= range.into()
                    && self.board.breed_of(actor).tags & filter.any != 0
                    && actor.is_on_the_map()
                    && Some(index) != from.actor()
            });
        }
        self.has(from.at, filter, from.actor()) || self.nearest(from, Some(range), filter).is_some()
    }

    /// The nearest other cell that matches. Within a range, the first clockwise from ahead wins a
    /// tie; over the whole map, the leftmost.
    pub fn nearest(&self, from: Pose, range: Option<u8>, filter: Filter) -> Option<Axial> {
        let Some(range) = range else {
            let others = self.matching(filter, from.actor()).filter(|at| at.axial() != from.at);
            return others.min_by_key(|&at| ((at.axial() - from.at).length(), at)).map(Cell::axial);
        };
        for distance in 1..=i32::from(range) {
            for side in 0..6 {
                let mut at = from.at + from.facing.turned(side).offset() * distance;
                let along = from.facing.turned(side + 2).offset();
                for _ in 0..distance {
                    if self.has(at, filter, from.actor()) {
                        return Some(at);
                    }
                    at = at + along;
                }
            }
        }
        None
    }

    /// Every cell of the map that matches, some perhaps twice. The filter must require a tag.
    pub fn matching(&self, filter: Filter, viewer: Option<usize>) -> impl Iterator<Item = Cell> {
        let Self { board, state, .. } = *self;
        let rarest = bits(filter.all).min_by_key(|&tag| board.tagged[tag].len());
        let needed = rarest.map_or(filter.any, |tag| 1 << tag);
        let tiles = bits(needed).flat_map(|tag| board.tagged[tag].iter().copied());
        let patches = state.patches.iter().filter(move |patch| board.tags(**patch) & needed != 0);
        let actors = if needed & board.actor_tags == 0 { &[] } else { &state.actors[..] };
        (tiles.chain(patches.map(|patch| patch.at)).chain(actors.iter().map(|actor| actor.at)))
            .filter(move |at| self.has(at.axial(), filter, viewer))
    }

    pub fn all_matching(&self, filter: Filter) -> Vec<Cell> {
        let mut cells: Vec<Cell> = self.matching(filter, None).collect();
        cells.sort();
        cells.dedup();
        cells
    }
}

/// The turn, in sixths clockwise, that points most nearly at `to`. The smaller turn wins a tie.
pub(super) fn bearing(from: Pose, to: Axial) -> Option<u8> {
    let gap = to - from.at;
    let alignment = |&sixths: &u8| {
        let way = from.facing.turned(sixths).offset();
        gap.q * way.q + gap.r * way.r + (gap.q + gap.r) * (way.q + way.r)
    };
    [3, 4, 2, 5, 1, 0].into_iter().max_by_key(alignment).filter(|_| gap.length() > 0)
}
