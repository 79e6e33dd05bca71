//! The worlds that a server hosts.

mod archive;
pub(super) mod history;
pub(super) mod keeper;
#[cfg(test)]
mod tests;

use std::{io, path::Path, sync::Arc};

use history::History;
use keeper::Keeper;
use tokio::sync::watch;
use tracing::warn;

use super::{
    Metrics,
    reload::{self, Reloader},
};
use crate::{
    content::{self, Published, Scan, Scanner, Snapshot, Store, Watcher},
    format::Diagnostic,
    model::{LevelId, WorldId},
    protocol::RecentRoot,
    room::Edition,
    world::{FOLDERS, World, built_in_files, check_folder},
};

/// Shows problems to whoever runs the server.
pub type Report = fn(&[Diagnostic]);

#[derive(Debug, thiserror::Error)]
pub enum WorldsError {
    #[error("the world is not valid")]
    Invalid(Vec<Diagnostic>),
    #[error("{0}")]
    NoWorld(String),
    #[error("two worlds have the id `{0}`; give one another in its world/world.toml")]
    SameId(WorldId),
    #[error(transparent)]
    Content(#[from] content::Error),
    #[error("can't watch the world's files: {0}")]
    Watch(#[from] io::Error),
}

pub struct Worlds {
    store: Store,
    published: Published,
    metrics: Arc<Metrics>,
    pub(super) report: Report,
    /// In the order in which they were added.
    hosted: Vec<Hosted>,
    /// They stop before the keeper, which waits for all that they have handed it.
    watchers: Vec<Watcher>,
    keeper: Keeper,
}

struct Hosted {
    id: WorldId,
    editions: watch::Sender<Edition>,
    history: History,
}

impl Worlds {
    pub fn new(store: Store, metrics: Arc<Metrics>, report: Report) -> Self {
        let published = Published::new(store.clone());
        let keeper = Keeper::new(store.clone(), published.clone());
        let (hosted, watchers) = Default::default();
        Self { store, published, metrics, report, hosted, watchers, keeper }
    }

    /// Hosts the world that is packed into the binary. It blocks while the rules are checked.
    pub fn add_built_in(&mut self) -> Result<(), WorldsError> {
        let snapshot = built_in_files(&self.store)?;
        let loaded = World::load(&snapshot, &self.store, None);
        let problems = reload::problems(&loaded, &[]);
        let Ok(world) = loaded else { return Err(WorldsError::Invalid(problems)) };
        self.add(world, problems, None, Some(snapshot)).map(drop)
    }

    /// Hosts the world in `folder`, and follows every change to it. It blocks likewise. While the
    /// folder holds no valid world, the last good one from the store stands in.
    pub fn add_folder(&mut self, folder: &Path) -> Result<(), WorldsError> {
        check_folder(folder).map_err(WorldsError::NoWorld)?;
        let mut scanner = Scanner::new(folder).only(FOLDERS).store(self.store.clone());
        let (loaded, skipped, snapshot) = match scanner.scan() {
            Ok(Scan { snapshot, warnings, .. }) => {
                (World::load(&snapshot, &self.store, None), warnings, Some(snapshot))
            }
            Err(error) => (Err(reload::unscanned(&error)), Vec::new(), None),
        };
        let problems = reload::problems(&loaded, &skipped);
        let stand_in = || {
            let world = archive::last_good(&self.store, folder, snapshot.as_ref())?;
            warn!("{}: its files are not valid, so the last good world runs on", world.id());
            Some(world)
        };
        let Some(world) = loaded.ok().or_else(stand_in) else {
            return Err(WorldsError::Invalid(problems));
        };
        let reloader = self.add(world, problems, Some(folder), snapshot)?;
        self.watchers.push(Watcher::spawn(scanner, move |scan| reloader.reload(scan))?);
        Ok(())
    }

    fn add(
        &mut self,
        world: World,
        problems: Vec<Diagnostic>,
        folder: Option<&Path>,
        on_disk: Option<Snapshot>,
    ) -> Result<Reloader, WorldsError> {
        let (id, world) = (world.id().clone(), Arc::new(world));
        if self.hosted(&id).is_some() {
            return Err(WorldsError::SameId(id));
        }
        (self.report)(&problems);
        self.published.announce(&id, world.published());
        let shelf = self.keeper.shelve(&world, folder, on_disk)?;
        let history = History::default();
        history.record(None, &world);
        let editions = watch::Sender::new(Edition { world, problems: problems.into() });
        self.hosted.push(Hosted { id, editions: editions.clone(), history: history.clone() });
        Ok(Reloader {
            editions,
            history,
            shelf,
            store: self.store.clone(),
            published: self.published.clone(),
            metrics: self.metrics.clone(),
            report: self.report,
        })
    }

    /// The last world that had `level`, for a room that opens after its level was deleted. It
    /// blocks while the rules are checked.
    pub fn last_with_level(&self, id: &WorldId, level: &LevelId) -> Option<Arc<World>> {
        let (latest, recent) = (self.get(id)?, self.published.recent(id));
        let world = Arc::new(archive::last_with_level(&self.store, &latest, recent, level)?);
        self.keeper.spare(&world);
        Some(world)
    }

    fn hosted(&self, id: &WorldId) -> Option<&Hosted> {
        self.hosted.iter().find(|hosted| hosted.id == *id)
    }

    pub fn get(&self, id: &WorldId) -> Option<Arc<World>> {
        self.hosted(id).map(|hosted| hosted.editions.borrow().world.clone())
    }

    pub fn all(&self) -> impl Iterator<Item = Arc<World>> {
        self.hosted.iter().map(|hosted| hosted.editions.borrow().world.clone())
    }

    pub fn follow(&self, id: &WorldId) -> Option<watch::Receiver<Edition>> {
        self.hosted(id).map(|hosted| hosted.editions.subscribe())
    }

    pub fn recent_roots(&self, id: &WorldId) -> Option<Vec<RecentRoot>> {
        self.hosted(id).map(|hosted| hosted.history.list())
    }

    /// Serves the objects of an older root again, for a room that still plays in it.
    pub fn republish(&self, world: &World) {
        // No world can have this name.
        self.published.announce("(older)", world.published());
    }

    /// The objects that clients may fetch.
    pub fn published(&self) -> &Published {
        &self.published
    }
}
