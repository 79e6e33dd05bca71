//! A level and a room's overlay under one set of rules: all of a run that no step changes.

use std::{collections::BTreeMap, sync::Arc};

use foldhash::HashMap;

use super::*;
use crate::model::{
    Cell, Facing, Level, MAX_CREATURES, Name, Overlay, Placement, PlacementId, Settings,
};

/// The most different choices of settings among a board's tiles. Paint beyond that lies dormant.
const MAX_TILE_SETTINGS: usize = 4_096;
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
    /// `level` must have been checked against the rules. Whatever in `overlay` doesn't fit them or
    /// the map is left out, and stays in the overlay for the day that it does.
    pub fn new(scripts: Arc<dyn Scripts>, level: &Level, overlay: &Overlay) -> Self {
        let book = scripts.book().clone();
        let all_tags = |class: Class| book.traits[class as usize].iter().map(|traits| traits.tags);
        let mut board = Self {
            width: level.width(),
            height: level.height(),
            sandbox: level.sandbox,
            wisps: Vec::new(),
            starts: Vec::new(),
            variants: level.variants.len(),
            breeds: vec![Breed::new(None, &book.wisp)],
            mechanics: Vec::new(),
            instances: Vec::new(),
            tile_settings: vec![Settings::new()],
            wisp_words: book.level_memory.words,
            creature_words: 0,
            edge: book.catalogue.tile(&book.catalogue.edge).unwrap_or_default() as u16,
            actor_tags: all_tags(Class::Creature).fold(book.wisp.tags, |all, tags| all | tags),
            cell_tags: all_tags(Class::Tile).chain(book.mark_tags.clone()).fold(0, |a, b| a | b),
            tagged: vec![Vec::new(); book.catalogue.tags.len()],
            settling: Vec::new(),
            painted: Vec::new(),
            grid: Vec::new(),
            tile_instances: Vec::new(),
            scripts,
            book: book.clone(),
        };
        for rule in book.rules(Class::Creature) {
            board.add_breed(book.lenient_instance(rule, &Settings::new()));
        }
        let mut choices = Choices::default();
        board.lay_tiles(level, overlay, &mut choices);
        board.add_starts(level, overlay, &mut choices);
        board.add_mechanics(level);
        board.index_tiles();
        board
    }

    fn lay_tiles(&mut self, level: &Level, overlay: &Overlay, choices: &mut Choices) {
        let book = self.book.clone();
        let kinds: HashMap<&Name, u16> =
            book.catalogue.tiles.iter().map(|tile| &tile.kind.id).zip(0..).collect();
        for row in &level.rows {
            self.grid.extend((0..usize::from(self.width)).map(|column| {
                let kind = row.get(column).and_then(|name| kinds.get(name));
                Ground { kind: *kind.unwrap_or(&self.edge), settings: 0 }
            }));
        }
        for (&at, tile) in &overlay.tiles {
            if self.holds(at)
                && let Some(ground) = self.ground(&tile.kind, &tile.settings, choices)
            {
                let index = self.index(at);
                self.grid[index] = ground;
                self.painted.push(at);
            }
        }
    }

    fn ground(&mut self, kind: &str, chosen: &Settings, choices: &mut Choices) -> Option<Ground> {
        let kind = self.book.catalogue.tile(kind)?;
        self.book.instance(RuleId(Class::Tile, kind), chosen).ok()?;
        if !chosen.is_empty() && !choices.tiles.contains_key(chosen) {
            if self.tile_settings.len() >= MAX_TILE_SETTINGS {
                return None;
            }
            choices.tiles.insert(chosen.clone(), self.tile_settings.len() as u16);
            self.tile_settings.push(chosen.clone());
        }
        Some(Ground { kind: kind as u16, settings: *choices.tiles.get(chosen).unwrap_or(&0) })
    }

    fn breed(&mut self, kind: &str, chosen: &Settings, choices: &mut Choices) -> Option<u16> {
        let kind = self.book.catalogue.creature(kind)?;
        if chosen.is_empty() {
            return Some(kind as u16 + 1);
        }
        let instance = self.book.instance(RuleId(Class::Creature, kind), chosen).ok()?;
        let breed = choices.creatures.entry((kind, chosen.clone()));
        Some(*breed.or_insert_with(|| self.add_breed(instance)))
    }

    fn add_breed(&mut self, instance: Instance) -> u16 {
        self.creature_words = self.creature_words.max(instance.memory.words);
        self.breeds.push(Breed::new(Some(self.instances.len()), self.book.traits(instance.rule)));
        self.instances.push(Arc::new(instance));
        self.breeds.len() as u16 - 1
    }

    fn add_starts(&mut self, level: &Level, overlay: &Overlay, choices: &mut Choices) {
        let own = level.placements.iter().map(|placement| (placement, None));
        let varied = level.variants.iter().enumerate().flat_map(|(variant, placements)| {
            placements.iter().map(move |placement| (placement, Some(variant)))
        });
        let dropped: Vec<Placement> = (overlay.actors.iter())
            .filter_map(|(id, actor)| Some(actor.as_ref()?.placement(id)))
            .filter(|actor| {
                self.holds(actor.at[0]) && self.book.catalogue.tile(&actor.kind).is_none()
            })
            .collect();
        let kept = own.chain(varied).filter(|(own, _)| !overlay.actors.contains_key(&own.id));
        let mut creatures = 0;
        for (placement, variant) in kept.chain(dropped.iter().map(|actor| (actor, None))) {
            let Placement { id, kind, at, facing, settings } = placement.clone();
            let thing = match id.wisp() {
                Some(number) if number <= level.max_wisps() => Thing::Wisp(number),
                Some(_) => continue,
                None => match self.ground(&kind, &settings, choices) {
                    Some(ground) => Thing::Tile(ground),
                    None => match self.breed(&kind, &settings, choices) {
                        Some(breed) if creatures < MAX_CREATURES => Thing::Creature { breed },
                        _ => continue,
                    },
                },
            };
            match thing {
                Thing::Wisp(number) => self.wisps.push(number),
                Thing::Creature { .. } => creatures += 1,
                Thing::Tile(_) => {}
            }
            self.starts.push(Start { id, thing, at, facing, variant });
        }
        self.wisps.sort_unstable();
        self.wisps.dedup();
    }

    fn add_mechanics(&mut self, level: &Level) {
        for rule in self.book.rules(Class::Mechanic) {
            let Some(settings) = level.settings_of(&self.book.catalogue.mechanics[rule.1]) else {
                continue;
            };
            let instance = self.book.lenient_instance(rule, settings);
            self.mechanics.push(Mechanic {
                instance: self.instances.len(),
                hooks: self.book.traits(rule).hooks,
                memory: self.wisp_words,
            });
            self.wisp_words += instance.memory.words;
            self.instances.push(Arc::new(instance));
        }
    }

    fn index_tiles(&mut self) {
        for rule in self.book.rules(Class::Tile) {
            self.tile_instances.push(self.instances.len());
            let count = if self.book.kind(rule).settings.is_empty() { 1 } else { usize::MAX };
            let instance = |settings| Arc::new(self.book.lenient_instance(rule, settings));
            self.instances.extend(self.tile_settings.iter().take(count).map(instance));
        }
        for column in 0..self.width {
            for at in (0..self.height).map(|row| Cell(column, row)) {
                let Traits { tags, hooks, .. } = *self.tile(self.cell(at).ground.kind);
                bits(tags).for_each(|tag| self.tagged[tag].push(at));
                self.settling.extend(hooks.has(Hook::Settle).then_some(at));
            }
        }
    }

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

impl Breed {
    fn new(instance: Option<usize>, traits: &Traits) -> Self {
        Self { instance, hooks: traits.hooks, tags: traits.tags, avoids: traits.avoids }
    }
}

/// The choices of settings seen so far, so that equal ones share an index.
#[derive(Default)]
struct Choices {
    tiles: BTreeMap<Settings, u16>,
    creatures: BTreeMap<(usize, Settings), u16>,
}

/// The positions of the set bits, ascending.
#[inline]
pub fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}
