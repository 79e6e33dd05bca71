//! What is on each cell, so that a question about one needn't search the patches or the actors.

use super::{sight::rings, *};
use crate::model::{Axial, Cell, Facing};

/// The spots go on for this many cells beyond the map, so a look that far needs no test for the edge.
pub(super) const MARGIN: u8 = 8;
/// In place of a count of actors.
const OFF_THE_MAP: u16 = u16::MAX;

#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// Of the tile, the marks and the actors.
    pub tags: Tags,
    /// Of the tile and the marks.
    pub bare_tags: Tags,
    pub ground: Ground,
    /// Of the tile.
    pub hooks: Hooks,
    pub actors: u16,
}

/// It is in use only for the length of a step that doesn't fork. Each such step begins by bringing
/// it up to its state, which costs little if that is the one that the last step left.
#[derive(Default)]
pub(super) struct Survey {
    /// By axial position, so an offset on the map is one among them. Empty until a board's first step.
    spots: Vec<Spot>,
    origin: i32,
    stride: i32,
    /// For each facing, its [`rings`] out to the margin, on the map and among the spots.
    ring_offsets: [Vec<Axial>; 6],
    ring_strides: Vec<[i32; 256]>,
    /// What `spots` shows, between two steps.
    actors: Vec<Actor>,
    patches: Vec<Patch>,
    is_repatched: bool,
    in_use: bool,
}

/// The spots around one cell of the map, as seen with one facing.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    spots: &'a [Spot],
    centre: i32,
    strides: &'a [i32; 256],
}

impl Surroundings<'_> {
    /// `cell` counts along the [`rings`].
    #[inline(always)]
    pub fn spot(&self, cell: u8) -> &Spot {
        self.at(self.strides[usize::from(cell)])
    }

    #[inline(always)]
    fn at(&self, stride: i32) -> &Spot {
        &self.spots[(self.centre + stride) as u32 as usize]
    }
}

impl Spot {
    #[inline]
    fn bare(board: &Board, cell: Patch) -> Self {
        let (tags, hooks) = (board.tags(cell), board.tile(cell.ground.kind).hooks);
        Self { tags, bare_tags: tags, ground: cell.ground, hooks, actors: 0 }
    }

    #[inline]
    pub fn is_open_to(&self, breed: &Breed) -> bool {
        self.tags & breed.avoids == 0 && self.actors != OFF_THE_MAP
    }
}

impl Survey {
    pub fn forget_the_board(&mut self) {
        self.spots.clear();
    }

    #[inline]
    pub fn open(&mut self, board: &Board, state: &State) {
        if self.spots.is_empty() {
            self.lay(board);
        }
        self.in_use = true;
        if !self.shows(state) {
            self.catch_up(board, state);
        }
    }

    #[inline]
    fn shows(&self, State { actors, patches, .. }: &State) -> bool {
        let actor = |it: &Actor| (it.at, it.breed, it.presence);
        self.actors.len() == actors.len()
            && self.actors.iter().zip(actors).all(|(old, new)| actor(old) == actor(new))
            && self.patches == *patches
    }

    #[cold]
    fn lay(&mut self, board: &Board) {
        self.patches.clear();
        self.actors.clear();
        // Rows share the margin between them. Every other row starts one spot early.
        let rim = i32::from(MARGIN) + 1;
        self.stride = i32::from(board.width) + rim;
        self.origin = rim * self.stride;
        let ground = Ground { kind: board.edge, settings: 0 };
        let edge = Spot::bare(board, Patch { at: Cell(0, 0), ground, marks: 0 });
        let size = (i32::from(board.height) + 2 * rim) * self.stride;
        self.spots.resize(size as usize, Spot { actors: OFF_THE_MAP, ..edge });
        for row in 0..board.height {
            let first = self.index(Cell(0, row).axial());
            for (spot, column) in self.spots[first..].iter_mut().zip(0..board.width) {
                *spot = Spot::bare(board, board.cell(Cell(column, row)));
            }
        }
        self.ring_offsets = Facing::ALL.map(|facing| rings(facing, MARGIN).collect());
        let strides = |offsets: &Vec<Axial>| {
            std::array::from_fn(|cell| offsets.get(cell).map_or(0, |it| it.r * self.stride + it.q))
        };
        self.ring_strides = self.ring_offsets.iter().map(strides).collect();
    }

    #[cold]
    fn catch_up(&mut self, board: &Board, state: &State) {
        let trodden = self.actors.iter().filter(|it| it.is_on_the_map()).map(|it| it.at);
        let shown = trodden.chain(self.patches.iter().map(|it| it.at));
        for cell in shown.map(|at| board.cell(at)).chain(state.patches.iter().copied()) {
            let index = self.index(cell.at.axial());
            self.spots[index] = Spot::bare(board, cell);
        }
        self.patches.clone_from(&state.patches);
        for actor in state.actors.iter().filter(|actor| actor.is_on_the_map()) {
            self.add(board, actor);
        }
    }

    #[inline]
    pub fn close(&mut self, state: &State) {
        self.in_use = false;
        self.actors.clone_from(&state.actors);
        if std::mem::take(&mut self.is_repatched) {
            self.patches.clone_from(&state.patches);
        }
    }

    #[inline(always)]
    fn index(&self, at: Axial) -> usize {
        (self.origin + at.r * self.stride + at.q) as u32 as usize
    }

    /// `at` is on the map or within the margin.
    #[inline(always)]
    pub fn on(&self, at: Axial) -> Option<&Spot> {
        if self.in_use { Some(&self.spots[self.index(at)]) } else { None }
    }

    #[inline(always)]
    pub fn is_in_use(&self) -> bool {
        self.in_use
    }

    #[inline(always)]
    pub fn around(&self, at: Axial, facing: Facing) -> Surroundings<'_> {
        let strides = &self.ring_strides[facing as usize];
        Surroundings { spots: &self.spots, centre: self.index(at) as i32, strides }
    }

    /// The first cell with `any` tag in the [`rings`] around a cell of the map, within the margin.
    #[inline]
    pub fn nearest(&self, from: Axial, facing: Facing, range: u8, any: Tags) -> Option<Axial> {
        let around = self.around(from, facing);
        let tags = |&stride: &i32| around.at(stride).tags & any;
        // Every ring is some sixes, and most of them have nothing.
        let (sixes, _) = around.strides[..cells_within(range)].as_chunks::<6>();
        let six = sixes.iter().position(|six| six.iter().fold(0, |all, it| all | tags(it)) != 0)?;
        let cell = 6 * six + sixes[six].iter().position(|it| tags(it) != 0)?;
        Some(from + self.ring_offsets[facing as usize][cell])
    }

    #[inline(always)]
    pub fn add(&mut self, board: &Board, actor: &Actor) {
        if self.in_use {
            let index = self.index(actor.at.axial());
            let spot = &mut self.spots[index];
            spot.actors += 1;
            spot.tags |= board.breed_of(actor).tags;
        }
    }

    /// Notes that `actors[who]` is about to leave its cell.
    #[inline(always)]
    pub fn remove(&mut self, board: &Board, actors: &[Actor], who: usize) {
        if self.in_use {
            let at = actors[who].at;
            let index = self.index(at.axial());
            let spot = &mut self.spots[index];
            (spot.tags, spot.actors) = (spot.bare_tags, spot.actors - 1);
            if spot.actors > 0 {
                spot.tags |= tags_of_others(board, actors, at, Some(who));
            }
        }
    }

    /// Notes what a cell has become.
    #[inline]
    pub fn repatch(&mut self, board: &Board, actors: &[Actor], cell: Patch) {
        if self.in_use {
            let index = self.index(cell.at.axial());
            let spot = &mut self.spots[index];
            *spot = Spot { actors: spot.actors, ..Spot::bare(board, cell) };
            if spot.actors > 0 {
                spot.tags |= tags_of_others(board, actors, cell.at, None);
            }
            self.is_repatched = true;
        }
    }
}

/// Around a cell, and not counting it.
const fn cells_within(range: u8) -> usize {
    3 * range as usize * (range as usize + 1)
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

pub(super) fn tags_of_others(
    board: &Board,
    actors: &[Actor],
    at: Cell,
    but: Option<usize>,
) -> Tags {
    others(actors, at, but).fold(0, |tags, index| tags | board.breed_of(&actors[index]).tags)
}
