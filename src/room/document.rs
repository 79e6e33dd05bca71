//! All of a room that outlives the server, and the changes that are made to it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use super::work::Work;
use super::{
    eras::{EraStart, Eras},
    shelf::{Body, Label, Shelf},
    size::bytes_of,
    work::TabChange,
};
use crate::{
    identity::{Access, Secret},
    model::{Design, Edit, EditError, EditId, LevelId, Overlay, StreamId, WorldId},
    protocol::{CheckpointId, Era, Paint, Seen},
    world::Stage,
};

/// How many edit streams a room remembers. The one that has been silent longest is forgotten first.
const MAX_STREAMS: usize = 4_096;
pub(super) const MAX_NAME: usize = 48;
const FORKED: &str = " (fork)";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub name: String,
    pub world: WorldId,
    pub access: Access,
    /// How many edits have been applied.
    revision: u32,
    level: LevelId,
    /// Has an entry for every level that the room has visited, and so for `level`.
    works: BTreeMap<LevelId, Work>,
    streams: BTreeMap<StreamId, Progress>,
    /// The lobby shows the room.
    pub listed: bool,
    eras: Eras,
    shelf: Shelf,
}

/// What the lobby shows of a listed room. It is stored apart, to be read without loading the room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub name: String,
    pub world: WorldId,
    pub level: LevelId,
    pub watch: Secret,
    /// For the picture of its map.
    pub paint: Paint,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Progress {
    seq: u32,
    /// The room's revision when the stream last spoke.
    revision: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Edit(Edit),
    /// Uses up a rejected edit's id, so that it can't apply when another tab sends it again.
    Reject(EditId),
    Visit(LevelId),
    /// A first visit, with the starter design as the level had it then.
    Begin {
        level: LevelId,
        design: Design,
        overlay: Box<Overlay>,
    },
    /// On the level that the room is on.
    Tab(TabChange),
    Era(EraStart),
    Keep(Label),
    Forget(CheckpointId),
    Rename(String),
    List(bool),
    Access(Access),
}

#[derive(Debug, thiserror::Error)]
pub enum Misfit {
    #[error("this room has never been to the level `{0}`")]
    Level(LevelId),
    #[error("its design has been deleted; the version history has it as it was then")]
    Design,
    #[error(transparent)]
    Edit(#[from] EditError),
}

impl Document {
    pub fn new(name: String, stage: &Stage, access: Access) -> Self {
        Self::starting_with(&stage.definition().design, stage.first_overlay(), name, stage, access)
    }

    pub fn starting_with(
        design: &Design,
        overlay: Overlay,
        name: String,
        stage: &Stage,
        access: Access,
    ) -> Self {
        let (world, level) = (stage.world().id().clone(), stage.level().clone());
        let works = BTreeMap::from([(level.clone(), Work::new(design, overlay))]);
        Self::with(name, world, access, level, works)
    }

    fn with(
        name: String,
        world: WorldId,
        access: Access,
        level: LevelId,
        works: BTreeMap<LevelId, Work>,
    ) -> Self {
        let (revision, streams, listed, eras, shelf) = Default::default();
        Self { name, world, access, revision, level, works, streams, listed, eras, shelf }
    }

    /// A new room with what this one has built, and nothing of its past.
    pub(super) fn fork(&self, access: Access) -> Self {
        let Self { name, world, level, works, .. } = self;
        let name: String =
            name.trim_end_matches(FORKED).chars().take(MAX_NAME - FORKED.len()).collect();
        Self::with(name + FORKED, world.clone(), access, level.clone(), works.clone())
    }

    /// Puts a fork on a checkpoint's level and design, as they were then.
    pub fn start_from(&mut self, Body { level, tab, design, overlay }: Body) {
        self.go_to(&level, &Design::default(), &overlay);
        self.work_mut().change(&TabChange::Put(tab, design));
        self.work_mut().overlay = overlay;
    }

    pub fn card(&self) -> Option<Card> {
        self.listed.then(|| Card {
            name: self.name.clone(),
            world: self.world.clone(),
            level: self.level.clone(),
            watch: self.access.watch.clone(),
            paint: Paint::of(&self.work().overlay),
        })
    }

    pub fn era(&self) -> Era {
        self.eras.current()
    }

    pub(super) fn has_been_at(&self, seen: &Seen) -> bool {
        self.eras.include(seen, self.revision)
    }

    pub(super) fn shelf(&self) -> &Shelf {
        &self.shelf
    }

    pub(super) fn work_on(&self, level: &LevelId) -> Option<&Work> {
        self.works.get(level)
    }

    /// Of all that has been built. It takes a walk through it.
    pub(super) fn bytes(&self) -> usize {
        bytes_of(&self.works)
    }

    pub fn revision(&self) -> u32 {
        self.revision
    }

    pub fn level(&self) -> &LevelId {
        &self.level
    }

    /// What has been built for the level that the room is on.
    pub fn work(&self) -> &Work {
        &self.works[&self.level]
    }

    fn work_mut(&mut self) -> &mut Work {
        self.works.get_mut(&self.level).expect("the room's level has an entry")
    }

    /// Whether the invariants that a decoder can't see hold.
    pub fn is_sound(&self) -> bool {
        self.works.contains_key(&self.level) && self.works.values().all(Work::is_sound)
    }

    /// The last edit of `stream` that was applied or rejected.
    pub fn last_of(&self, stream: &StreamId) -> Option<u32> {
        self.streams.get(stream).map(|progress| progress.seq)
    }

    /// Makes the whole change, or none of it.
    pub fn apply(&mut self, change: &Change) -> Result<(), Misfit> {
        match change {
            Change::Edit(edit) => self.edit(edit)?,
            Change::Reject(id) => self.use_up(id),
            Change::Visit(level) => self.go_to(level, &Design::default(), &Overlay::default()),
            Change::Begin { level, design, overlay } => self.go_to(level, design, overlay),
            Change::Tab(change) => self.work_mut().change(change),
            Change::Era(start) => self.eras.begin(start.clone()),
            Change::Keep(label) => self.shelf.add(label.clone()),
            Change::Forget(checkpoint) => self.shelf.remove(*checkpoint),
            Change::Rename(name) => self.name.clone_from(name),
            Change::List(listed) => self.listed = *listed,
            Change::Access(access) => self.access = access.clone(),
        }
        Ok(())
    }

    pub(super) fn edit(&mut self, edit: &Edit) -> Result<(), Misfit> {
        let Edit { id, level, design, ops } = edit;
        let work = self.works.get_mut(level).ok_or_else(|| Misfit::Level(level.clone()))?;
        work.edit(design, ops).ok_or(Misfit::Design)??;
        self.revision = self.revision.saturating_add(1);
        self.use_up(id);
        Ok(())
    }

    /// The change that takes the room to `stage`.
    pub(super) fn way_to(&self, stage: &Stage) -> Change {
        let level = stage.level().clone();
        if self.works.contains_key(&level) {
            return Change::Visit(level);
        }
        let (design, overlay) = (stage.definition().design.clone(), stage.first_overlay().into());
        Change::Begin { level, design, overlay }
    }

    /// The levels that have no file, with their names.
    pub(super) fn made_levels(&self) -> impl Iterator<Item = (&LevelId, &str)> {
        let made = self.works.iter().filter(|(level, _)| level.is_made());
        made.map(|(level, work)| (level, &*work.overlay.plan.name))
    }

    fn go_to(&mut self, level: &LevelId, starter: &Design, overlay: &Overlay) {
        self.works.entry(level.clone()).or_insert_with(|| Work::new(starter, overlay.clone()));
        self.level = level.clone();
    }

    pub(super) fn use_up(&mut self, id: &EditId) {
        if self.streams.len() >= MAX_STREAMS && !self.streams.contains_key(&id.stream) {
            let oldest = self.streams.iter().min_by_key(|(_, progress)| progress.revision);
            if let Some(oldest) = oldest.map(|(stream, _)| stream.clone()) {
                self.streams.remove(&oldest);
            }
        }
        self.streams.insert(id.stream.clone(), Progress { seq: id.seq, revision: self.revision });
    }
}
