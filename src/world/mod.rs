//! Turns one snapshot of a world's folder into a validated [`World`], or into diagnostics.

#[cfg(test)]
pub mod arbitrary;
mod assets;
#[cfg(test)]
mod behaviour;
mod derived;
mod files;
#[cfg(test)]
pub mod fixture;
mod levels;
mod replay;
#[cfg(test)]
mod tests;
mod usage;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use assets::Survey;
use files::Files;
pub use files::{built_in_files, check_folder};
use levels::LoadedLevel;
pub use levels::Solution;
pub use replay::program_of;
pub use usage::Usage;

use crate::{
    content::{Hash, Snapshot, Store},
    format::{Diagnostic, LevelFile, WORLD_FILE, WorldFile, read_world},
    model::{Catalogue, Design, Level, LevelId, Overlay, WorldId},
    rules::{RULES, Rules, Trial},
    sim::{Board, Class, Scripts},
};

/// The folders of a directory that make up a world.
pub const FOLDERS: [&str; 2] = ["assets", "world"];

pub struct World {
    /// As on disk.
    source: Snapshot,
    published: Snapshot,
    basics: WorldFile,
    rules: Arc<Rules>,
    survey: Survey,
    levels: BTreeMap<LevelId, LoadedLevel>,
    /// In the order that players see them. Never empty.
    order: Vec<LevelId>,
    solutions: Vec<Solution>,
    warnings: Vec<Diagnostic>,
    /// Stands for the file that a made level lacks.
    blank: Level,
}

impl World {
    /// Reads and checks everything, but for what is the same as in `previous`. It runs Luau, and
    /// puts the files under `derived/` into `store`.
    pub fn load(
        snapshot: &Snapshot,
        store: &Store,
        previous: Option<&Self>,
    ) -> Result<Self, Vec<Diagnostic>> {
        Self::load_trying(snapshot, store, previous, Trial::All)
    }

    /// A world that is not to be served. Its runes wait for [`Self::try_runes`].
    pub fn load_for_one_design(
        snapshot: &Snapshot,
        store: &Store,
    ) -> Result<Self, Vec<Diagnostic>> {
        Self::load_trying(snapshot, store, None, Trial::AllButRunes)
    }

    pub fn try_runes(&self, design: &Design) -> Result<(), Vec<Diagnostic>> {
        let kinds: BTreeSet<_> = design.runes.values().map(|rune| &rune.kind).collect();
        let book = self.rules.book();
        let mut used = book.rules(Class::Rune).filter(|&rule| kinds.contains(&book.kind(rule).id));
        used.try_for_each(|rule| self.rules.try_rule(rule))
    }

    fn load_trying(
        snapshot: &Snapshot,
        store: &Store,
        previous: Option<&Self>,
        trial: Trial,
    ) -> Result<Self, Vec<Diagnostic>> {
        let files = Files { snapshot, store, previous: previous.map(|old| &old.source) };
        let basics =
            files.text(WORLD_FILE).and_then(|file| read_world(&file)).map_err(|it| vec![*it])?;
        let rules = match previous {
            Some(old) if files.is_unchanged(RULES) && files.is_unchanged(WORLD_FILE) => {
                old.rules.clone()
            }
            _ => {
                let old = previous.map(|old| &*old.rules);
                Arc::new(Rules::load(files.sources(old.map(Rules::sources))?, &basics, old, trial)?)
            }
        };
        let survey = Survey::take(&files, previous.map(|old| &old.survey));
        let catalogue = &rules.book().catalogue;
        let previous = previous.filter(|old| old.catalogue() == catalogue);

        let mut problems = files.strays();
        problems.extend(rules.warnings().cloned());
        problems.extend(assets::check(&files, &rules, &basics, &survey));
        let levels = levels::load(&files, catalogue, previous, &mut problems);
        if problems.iter().any(Diagnostic::is_error) {
            return Err(problems);
        }
        let mut order: Vec<LevelId> = levels.keys().cloned().collect();
        order.sort_by_key(|id| levels[id].file.level.order);
        let solutions = levels::solutions(&files, catalogue, &levels, previous);
        problems.extend(solutions.iter().filter_map(Solution::warning));

        let (source, blank) = (snapshot.clone(), Overlay::default().as_played(catalogue));
        let mut world = Self {
            published: source.clone(),
            source,
            basics,
            rules,
            survey,
            levels,
            order,
            solutions,
            warnings: problems,
            blank,
        };
        world.published = derived::publish(&world, store, previous)?;
        Ok(world)
    }

    pub fn id(&self) -> &WorldId {
        &self.basics.id
    }

    pub fn name(&self) -> &str {
        &self.basics.name
    }

    /// The tree that clients see: with `derived/`, and without `world/solutions/`.
    pub fn published(&self) -> &Snapshot {
        &self.published
    }

    pub fn root(&self) -> Hash {
        self.published.root()
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    pub fn catalogue(&self) -> &Catalogue {
        &self.rules.book().catalogue
    }

    /// A made level is blank until it has its overlay: see [`Stage::under`].
    pub fn level(&self, id: &str) -> Option<&Level> {
        let blank = || id.parse().is_ok_and(|id: LevelId| id.is_made()).then_some(&self.blank);
        self.level_file(id).map(|file| &file.level).or_else(blank)
    }

    pub fn level_file(&self, id: &str) -> Option<&Arc<LevelFile>> {
        self.levels.get(id).map(|loaded| &loaded.file)
    }

    /// In the order that players see them.
    pub fn levels(&self) -> impl Iterator<Item = (&LevelId, &Level)> + Clone {
        self.order.iter().map(|id| (id, &self.levels[id].file.level))
    }

    pub fn first_level(&self) -> &LevelId {
        &self.order[0]
    }

    pub fn solutions(&self) -> &[Solution] {
        &self.solutions
    }

    /// `level` must have been read with this world's catalogue.
    pub fn board(&self, level: &Level, overlay: &Overlay) -> Arc<Board> {
        Arc::new(Board::new(self.rules.clone(), level, overlay))
    }
}

/// One level under one root.
#[derive(Clone)]
pub struct Stage {
    world: Arc<World>,
    level: LevelId,
    made: Option<Arc<Level>>,
}

impl Stage {
    pub fn new(world: Arc<World>, level: &LevelId) -> Option<Self> {
        world.level(level).is_some().then(|| Self { world, level: level.clone(), made: None })
    }

    /// A made level is defined by its overlay. Any other stays as it is.
    pub fn under(&self, overlay: &Overlay) -> Self {
        let made = self.level.is_made().then(|| overlay.as_played(self.world.catalogue()).into());
        Self { made, ..self.clone() }
    }

    pub fn world(&self) -> &Arc<World> {
        &self.world
    }

    pub fn level(&self) -> &LevelId {
        &self.level
    }

    pub fn definition(&self) -> &Level {
        self.made.as_deref().unwrap_or_else(|| self.base())
    }

    /// The level without any overlay.
    pub fn base(&self) -> &Level {
        self.world.level(&self.level).expect("a stage's level is in its world")
    }

    /// A made level must be [`Self::under`] the same overlay.
    pub fn board(&self, overlay: &Overlay) -> Arc<Board> {
        match &self.made {
            Some(level) => self.world.board(level, &Overlay::default()),
            None => self.world.board(self.base(), overlay),
        }
    }

    /// The overlay that a room starts with on its first visit.
    pub fn first_overlay(&self) -> Overlay {
        let draft = self.level.is_own().then(|| Overlay::first_draft(self.world.catalogue()));
        draft.unwrap_or_default()
    }

    /// Whether every run goes the same on both, as it does when only a picture has changed.
    pub fn plays_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.world.rules, &other.world.rules)
            && self.level == other.level
            && (std::ptr::eq(self.base(), other.base()) || self.base() == other.base())
    }
}
