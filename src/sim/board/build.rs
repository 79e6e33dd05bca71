//! Lays a board out from a level and an overlay.

use std::{collections::BTreeMap, sync::Arc};

use foldhash::HashMap;

use crate::{
    model::{Cell, Level, MAX_CREATURES, Name, Overlay, Placement, Settings},
    sim::*,
};

/// The most different choices of settings among a board's tiles. Paint beyond that lies dormant.
const MAX_TILE_SETTINGS: usize = 4_096;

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
        // A run has those of one variant, besides those that every run has.
        let (mut everywhere, mut in_variant, mut in_fullest) = (0, vec![0; self.variants], 0);
        for (placement, variant) in kept.chain(dropped.iter().map(|actor| (actor, None))) {
            let Placement { id, kind, at, facing, settings } = placement.clone();
            let creatures = everywhere + variant.map_or(in_fullest, |it: usize| in_variant[it]);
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
            match (thing, variant) {
                (Thing::Wisp(number), _) => self.wisps.push(number),
                (Thing::Creature { .. }, None) => everywhere += 1,
                (Thing::Creature { .. }, Some(variant)) => {
                    in_variant[variant] += 1;
                    in_fullest = in_fullest.max(in_variant[variant]);
                }
                (Thing::Tile(_), _) => {}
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
