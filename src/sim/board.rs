//! A level and a room's overlay under one set of rules: all of a run that no step changes.

mod build;

use std::sync::Arc;

use super::*;
use crate::model::{Cell, Facing, PlacementId, Settings};

/// The breed of every wisp. Creature kind `k` with its default settings is breed `k + 1`.
pub const WISP_BREED: u16 = 0;

pub struct Board {
    pub scripts: Arc<dyn Scripts>,
    pub book: Arc<Rulebook>,
    pub width: u16,
    pub height: u16,
    pub sandbox: bool,
    /// The numbers of the wisps, ascending.
    pub wisps: Vec<u8>,
    pub starts: Vec<Start>,
    pub variants: usize,
    pub breeds: Vec<Breed>,
    /// Those that are on, in the order that they act.
    pub mechanics: Vec<Mechanic>,
    /// Of tiles, creatures and mechanics.
    pub instances: Vec<Arc<Instance>>,
    pub tile_settings: Vec<Settings>,
    /// The first word of the wisps' memory. The level's and the mechanics' come before it.
    wisp_words: usize,
    pub(super) creature_words: usize,
    pub(super) edge: u16,
    /// Every tag that a wisp or a creature has, and every tag that a tile or a mark has.
    pub(super) actor_tags: Tags,
    pub(super) cell_tags: Tags,
    /// For each tag, the cells whose tile has it.
    pub(super) tagged: Vec<Vec<Cell>>,
    /// The cells whose tile has a `settle` hook, sorted.
    pub(super) settling: Vec<Cell>,
    /// Sorted. Paint covers what the level places, as it does the map.
    pub(super) painted: Vec<Cell>,
    grid: Vec<Ground>,
    /// For each kind of tile, its first instance. One with settings has one for each choice.
    tile_instances: Vec<usize>,
}

/// Something put down when a run starts.
#[derive(Clone, Debug)]
pub struct Start {
    pub id: PlacementId,
    pub thing: Thing,
    pub at: Vec<Cell>,
    pub facing: Vec<Facing>,
    pub variant: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thing {
    Wisp(u8),
    Creature { breed: u16 },
    Tile(Ground),
}

/// What actors of one kind and one choice of settings have in common.
#[derive(Clone, Copy, Debug)]
pub struct Breed {
    /// Among the board's instances. A wisp has none.
    pub instance: Option<usize>,
    pub hooks: Hooks,
    pub tags: Tags,
    pub avoids: Tags,
}

#[derive(Clone, Copy, Debug)]
pub struct Mechanic {
    pub instance: usize,
    pub hooks: Hooks,
    /// The first word of its memory.
    pub memory: usize,
}

impl Board {
    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        let cells = self.tagged.iter().chain([&self.settling, &self.painted]).map(Vec::len);
        let things = self.starts.len() + self.instances.len();
        size_of_val(&self.grid[..]) + cells.sum::<usize>() * size_of::<Cell>() + 256 * things
    }

    #[inline]
    pub fn holds(&self, at: Cell) -> bool {
        at.0 < self.width && at.1 < self.height
    }

    #[inline]
    pub(super) fn index(&self, at: Cell) -> usize {
        usize::from(at.1) * usize::from(self.width) + usize::from(at.0)
    }

    /// A cell of the map before anything is placed or played.
    #[inline]
    pub fn cell(&self, at: Cell) -> Patch {
        Patch { at, ground: self.grid[self.index(at)], marks: 0 }
    }

    #[inline]
    pub fn tile(&self, kind: u16) -> &Traits {
        self.book.traits(RuleId(Class::Tile, kind.into()))
    }

    pub fn tile_instance(&self, ground: Ground) -> usize {
        let kind = usize::from(ground.kind);
        let has_settings = !self.book.catalogue.tiles[kind].kind.settings.is_empty();
        self.tile_instances[kind] + if has_settings { ground.settings.into() } else { 0 }
    }

    /// The tags of a cell's tile and marks.
    #[inline]
    pub fn tags(&self, cell: Patch) -> Tags {
        let tile = self.tile(cell.ground.kind).tags;
        bits(cell.marks.into()).fold(tile, |tags, mark| tags | self.book.mark_tags[mark])
    }

    #[inline]
    pub fn breed_of(&self, actor: &Actor) -> &Breed {
        &self.breeds[usize::from(actor.breed)]
    }

    /// A creature's rule and settings. A wisp has none.
    pub fn instance_of(&self, actor: &Actor) -> Option<&Instance> {
        self.breed_of(actor).instance.map(|index| &*self.instances[index])
    }

    /// The first word of the memory of the wisp with this index.
    #[inline]
    pub fn wisp_memory(&self, wisp: usize) -> usize {
        self.wisp_words + wisp * self.book.wisp_memory.words
    }
}
