//! What can be seen on the map.

use super::{
    survey::{MARGIN, Survey, tags_of_others},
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
        Self::among(&state.actors, actor)
    }

    #[inline]
    pub fn among(actors: &[Actor], actor: usize) -> Self {
        let Actor { at, facing, .. } = actors[actor];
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
    pub survey: &'a Survey,
}

impl Sight<'_> {
    #[inline]
    pub fn cell(&self, at: Axial) -> Option<Cell> {
        at.within(self.board.width, self.board.height)
    }

    #[inline(always)]
    pub fn tile_hooks(&self, at: Cell) -> Hooks {
        let searched = || self.board.tile(self.ground(at).kind).hooks;
        self.survey.on(at.axial()).map_or_else(searched, |spot| spot.hooks)
    }

    pub fn ground(&self, at: Cell) -> Ground {
        let searched = || self.state.cell(self.board, at).ground;
        self.survey.on(at.axial()).map_or_else(searched, |spot| spot.ground)
    }

    /// At least those of a cell's tags that are `wanted`. An actor never sees itself.
    #[inline(always)]
    pub fn tags(&self, at: Axial, wanted: Tags, viewer: Option<usize>) -> Tags {
        let Self { board, state, survey } = *self;
        let Some(at) = self.cell(at) else { return board.tile(board.edge).tags };
        let Some(spot) = survey.on(at.axial()) else { return self.search(at, wanted, viewer) };
        match viewer.map(|viewer| &state.actors[viewer]).filter(|viewer| viewer.at == at) {
            None => spot.tags,
            Some(own) if spot.actors == u16::from(own.is_on_the_map()) => spot.bare_tags,
            Some(_) => self.search(at, wanted, viewer),
        }
    }

    #[inline(never)]
    fn search(self, at: Cell, wanted: Tags, viewer: Option<usize>) -> Tags {
        let Self { board, state, .. } = self;
        let mut tags = 0;
        if wanted & board.cell_tags != 0 {
            tags = board.tags(state.cell(board, at));
        }
        if wanted & board.actor_tags != 0 {
            tags |= tags_of_others(board, &state.actors, at, viewer);
        }
        tags
    }

    #[inline(always)]
    pub fn has(&self, at: Axial, filter: Filter, viewer: Option<usize>) -> bool {
        filter.matches(self.tags(at, filter.mentions(), viewer))
    }

    #[inline(always)]
    pub fn is_open(&self, actor: usize, at: Axial) -> bool {
        let avoids = self.board.breed_of(&self.state.actors[actor]).avoids;
        self.cell(at).is_some() && self.tags(at, avoids, Some(actor)) & avoids == 0
    }

    pub fn is_near(&self, from: Pose, range: u8, filter: Filter) -> bool {
        let by_actors = |any| is_actor_near(self.board, &self.state.actors, from, range, any);
        if let Some(is_near) = filter.only_any().and_then(by_actors) {
            return is_near;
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
        // The survey shows the viewer, which is no matter at the centre.
        let is_central = |viewer: usize| self.state.actors[viewer].at.axial() == from.at;
        if let Some(any) = filter.only_any()
            && self.survey.is_in_use()
            && range <= MARGIN
            && from.actor().map_or_else(|| self.cell(from.at).is_some(), is_central)
        {
            return self.survey.nearest(from.at, from.facing, range, any);
        }
        let mut around = rings(from.facing, range).map(|offset| from.at + offset);
        around.find(|&at| self.has(at, filter, from.actor()))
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

/// Whether another actor with `any` tag is in range. None if the cells are the better place to look.
#[inline]
pub(super) fn is_actor_near(
    board: &Board,
    actors: &[Actor],
    from: Pose,
    range: u8,
    any: Tags,
) -> Option<bool> {
    let is_near = |(index, actor): (usize, &Actor)| {
        (actor.at.axial() - from.at).length() <= range.into()
            && board.breed_of(actor).tags & any != 0
            && actor.is_on_the_map()
            && Some(index) != from.actor()
    };
    let are_few = actors.len() <= 4 * usize::from(range).pow(2) + 4;
    (are_few && any & board.cell_tags == 0).then(|| actors.iter().enumerate().any(is_near))
}

/// The offsets within a range, ring by ring, and each ring clockwise from ahead.
pub(super) fn rings(facing: Facing, range: u8) -> impl Iterator<Item = Axial> {
    (1..=i32::from(range)).flat_map(move |distance| {
        (0..6).flat_map(move |side| {
            let corner = facing.turned(side).offset() * distance;
            let along = facing.turned(side + 2).offset();
            (0..distance).map(move |cells| corner + along * cells)
        })
    })
}

/// The turn, in sixths clockwise, that points most nearly at `to`. The smaller turn wins a tie.
pub(super) fn bearing(from: Pose, to: Axial) -> Option<u8> {
    let Axial { q, r } = to - from.at;
    // The gap's dot product with each facing, clockwise from east and twice round.
    let (a, b, c) = (2 * q + r, q + 2 * r, r - q);
    let alignments = [a, b, c, -a, -b, -c, a, b, c, -a, -b, -c];
    let alignment = |&sixths: &u8| alignments[from.facing as usize + usize::from(sixths)];
    [3, 4, 2, 5, 1, 0].into_iter().max_by_key(alignment).filter(|_| (q, r) != (0, 0))
}
