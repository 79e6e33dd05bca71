//! The worlds that a server hosts.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use bytes::Bytes;
use tokio::sync::watch;

use super::{
    Metrics,
    reload::{self, Reloader},
};
use crate::{
    content::{self, Published, Scan, Scanner, Snapshot, Store, Watcher},
    embedded,
    format::Diagnostic,
    model::WorldId,
    room::Edition,
    world::World,
};

/// Shows problems to whoever runs the server.
pub type Report = fn(&[Diagnostic]);

#[derive(Debug, thiserror::Error)]
pub enum WorldsError {
    #[error("the world is not valid")]
    Invalid(Vec<Diagnostic>),
    #[error("`{0}` holds no `world/` folder; `runeloom init DIR` makes a world")]
    NoWorld(PathBuf),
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
    report: Report,
    /// In the order in which they were added.
    editions: Vec<(WorldId, watch::Sender<Edition>)>,
    watchers: Vec<Watcher>,
}

impl Worlds {
    pub fn new(store: Store, metrics: Arc<Metrics>, report: Report) -> Self {
        let published = Published::new(store.clone());
        Self { store, published, metrics, report, editions: Vec::new(), watchers: Vec::new() }
    }

    /// Hosts the world that is packed into the binary. It blocks while the rules are checked.
    pub fn add_built_in(&mut self) -> Result<(), WorldsError> {
        let files = embedded::world_files().map(|(path, bytes)| (path.into(), Bytes::from(bytes)));
        let snapshot = Snapshot::empty().with_files(&self.store, files)?;
        self.add(&snapshot, &[]).map(drop)
    }

    /// Hosts the world in `folder`, and follows every change to it. It blocks likewise.
    pub fn add_folder(&mut self, folder: &Path) -> Result<(), WorldsError> {
        if !folder.join("world").is_dir() {
            return Err(WorldsError::NoWorld(folder.into()));
        }
        let mut scanner = Scanner::new(folder).only(["world", "assets"]).store(self.store.clone());
        let Scan { snapshot, warnings, .. } = scanner.scan()?;
        let reloader = Reloader {
            editions: self.add(&snapshot, &warnings)?,
            store: self.store.clone(),
            published: self.published.clone(),
            metrics: self.metrics.clone(),
            report: self.report,
        };
        self.watchers.push(Watcher::spawn(scanner, move |scan| reloader.reload(scan))?);
        Ok(())
    }

    fn add(
        &mut self,
        snapshot: &Snapshot,
        skipped: &[content::Warning],
    ) -> Result<watch::Sender<Edition>, WorldsError> {
        let loaded = World::load(snapshot, &self.store, None);
        let problems = reload::problems(&loaded, skipped);
        let Ok(world) = loaded else { return Err(WorldsError::Invalid(problems)) };
        let id = world.id().clone();
        if self.editions_of(&id).is_some() {
            return Err(WorldsError::SameId(id));
        }
        (self.report)(&problems);
        self.published.publish(&id, world.published());
        reload::keep(&world, &self.store);
        let editions =
            watch::Sender::new(Edition { world: Arc::new(world), problems: problems.into() });
        self.editions.push((id, editions.clone()));
        Ok(editions)
    }

    fn editions_of(&self, id: &WorldId) -> Option<&watch::Sender<Edition>> {
        self.editions.iter().find(|(other, _)| other == id).map(|(_, editions)| editions)
    }

    pub fn get(&self, id: &WorldId) -> Option<Arc<World>> {
        self.editions_of(id).map(|editions| editions.borrow().world.clone())
    }

    pub fn all(&self) -> impl Iterator<Item = Arc<World>> {
        self.editions.iter().map(|(_, editions)| editions.borrow().world.clone())
    }

    pub fn follow(&self, id: &WorldId) -> Option<watch::Receiver<Edition>> {
        self.editions_of(id).map(watch::Sender::subscribe)
    }

    /// Serves the objects of an older root again, for a room that still plays in it.
    pub fn republish(&self, world: &World) {
        // No world can have this name.
        self.published.publish("(older)", world.published());
    }

    /// The objects that clients may fetch.
    pub fn published(&self) -> &Published {
        &self.published
    }
}
