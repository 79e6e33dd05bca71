//! All of a room that outlives the server, and the changes that are made to it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    identity::Access,
    model::{self, Design, DesignId, Edit, EditError, EditId, LevelId, Overlay, StreamId, WorldId},
    world::Stage,
};

/// How many edit streams a room remembers. The one that has been silent longest is forgotten first.
const MAX_STREAMS: usize = 4_096;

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
}

/// What a room has built for one level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Work {
    /// The one of `designs` that is on the loom.
    pub open: DesignId,
    designs: BTreeMap<DesignId, Design>,
    pub overlay: Overlay,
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
    },
}

#[derive(Debug, thiserror::Error)]
pub enum Misfit {
    #[error("this room has never been to the level `{0}`")]
    Level(LevelId),
    #[error("this room has no design `{0}` for that level")]
    Design(DesignId),
    #[error(transparent)]
    Edit(#[from] EditError),
}

impl Work {
    fn new(starter: &Design) -> Self {
        let open: DesignId = "main".parse().expect("a valid id");
        let designs = BTreeMap::from([(open.clone(), starter.clone())]);
        Self { open, designs, overlay: Overlay::default() }
    }

    pub fn design(&self) -> &Design {
        &self.designs[&self.open]
    }
}

impl Document {
    pub fn new(name: String, stage: &Stage, access: Access) -> Self {
        let (world, level) = (stage.world().id().clone(), stage.level().clone());
        let works = BTreeMap::from([(level.clone(), Work::new(&stage.definition().design))]);
        Self { name, world, access, revision: 0, level, works, streams: BTreeMap::new() }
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

    /// Whether the invariants that a decoder can't see hold.
    pub fn is_sound(&self) -> bool {
        self.works.contains_key(&self.level)
            && self.works.values().all(|work| work.designs.contains_key(&work.open))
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
            Change::Visit(level) => self.go_to(level, &Design::default()),
            Change::Begin { level, design } => self.go_to(level, design),
        }
        Ok(())
    }

    pub(super) fn edit(&mut self, edit: &Edit) -> Result<(), Misfit> {
        let Edit { id, level, design, ops } = edit;
        let work = self.works.get_mut(level).ok_or_else(|| Misfit::Level(level.clone()))?;
        let design = work.designs.get_mut(design).ok_or_else(|| Misfit::Design(design.clone()))?;
        model::apply(ops, design, &mut work.overlay)?;
        self.revision = self.revision.saturating_add(1);
        self.use_up(id);
        Ok(())
    }

    /// Gives whether it is the room's first visit there.
    pub(super) fn visit(&mut self, stage: &Stage) -> bool {
        let is_first = !self.works.contains_key(stage.level());
        self.go_to(stage.level(), &stage.definition().design);
        is_first
    }

    fn go_to(&mut self, level: &LevelId, starter: &Design) {
        self.works.entry(level.clone()).or_insert_with(|| Work::new(starter));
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
