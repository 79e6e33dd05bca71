//! The list of a room's checkpoints. What each one holds is stored apart, and read when asked for.

use serde::{Deserialize, Serialize};

use super::work::Work;
use crate::{
    model::{Design, DesignId, LevelId, Overlay},
    protocol::{Checkpoint, CheckpointId, Tab},
};

pub const MAX_NAMED: usize = 100;
pub const MAX_AUTOMATIC: usize = 40;
/// For the named ones together, and again for the automatic ones.
pub const MAX_BYTES: usize = 64 << 20;

/// What a checkpoint holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub level: LevelId,
    pub tab: Tab,
    pub design: Design,
    pub overlay: Overlay,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub shown: Checkpoint,
    pub bytes: usize,
    /// Equal for equal bodies.
    digest: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shelf {
    last_id: u32,
    /// The oldest comes first.
    labels: Vec<Label>,
}

impl Body {
    /// Of the open design, if `design` is gone.
    pub fn of(level: &LevelId, work: &Work, design: &DesignId) -> Self {
        let ((tab, design), overlay) = (work.or_open(design), work.overlay.clone());
        Self { level: level.clone(), tab: tab.clone(), design: design.clone(), overlay }
    }
}

impl Shelf {
    pub fn list(&self) -> Vec<Checkpoint> {
        self.labels.iter().rev().map(|label| label.shown.clone()).collect()
    }

    pub fn get(&self, id: CheckpointId) -> Option<&Label> {
        self.labels.iter().find(|label| label.shown.id == id)
    }

    /// The label that `body` would get as the next checkpoint.
    pub fn label(
        &self,
        body: &Body,
        name: Option<String>,
        author: Option<String>,
        time: u64,
    ) -> Label {
        let bytes = rmp_serde::to_vec_named(body).expect("it is plain data");
        let hash = blake3::hash(&bytes);
        let digest = u64::from_le_bytes(std::array::from_fn(|index| hash.as_bytes()[index]));
        let (id, runes) = (self.last_id.saturating_add(1), body.design.runes.len() as u32);
        let (id, level) = (CheckpointId(id), body.level.clone());
        let shown = Checkpoint { id, name, author, time, level, tab: body.tab.clone(), runes };
        Label { shown, bytes: bytes.len(), digest }
    }

    /// Whether its design's latest checkpoint holds the same.
    pub fn repeats(&self, label: &Label) -> bool {
        let Checkpoint { level, tab, .. } = &label.shown;
        let is_akin = |it: &&Label| it.shown.level == *level && it.shown.tab.id == tab.id;
        let latest = self.labels.iter().rfind(is_akin);
        latest.is_some_and(|latest| latest.digest == label.digest)
    }

    pub fn objection_to_naming(&self, label: &Label) -> Option<String> {
        let named = self.of_kind(true);
        let excess = if named.len() >= MAX_NAMED {
            format!("{MAX_NAMED} named checkpoints")
        } else if total(&named).saturating_add(label.bytes) > MAX_BYTES {
            format!("{} MiB of named checkpoints", MAX_BYTES >> 20)
        } else {
            return None;
        };
        Some(format!("a room keeps at most {excess}; its host can forget some"))
    }

    pub fn add(&mut self, label: Label) {
        self.last_id = label.shown.id.0;
        self.labels.push(label);
    }

    pub fn remove(&mut self, id: CheckpointId) {
        self.labels.retain(|label| label.shown.id != id);
    }

    /// The automatic checkpoint to drop, while there are too many: the one that leaves the smallest
    /// hole for its age. So the gaps grow with age, and a burst can't push out what came before it.
    /// The oldest and the newest stay.
    pub fn surplus(&self, time: u64) -> Option<CheckpointId> {
        let automatic = self.of_kind(false);
        if automatic.len() <= MAX_AUTOMATIC && total(&automatic) <= MAX_BYTES {
            return None;
        }
        let holes = automatic.windows(3).map(|three| {
            let [before, it, after] = [0, 1, 2].map(|index| &three[index].shown);
            let (hole, age) =
                (after.time.saturating_sub(before.time), time.saturating_sub(it.time));
            (hole as f64 / (age as f64 + 1.0), it.id)
        });
        holes.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, id)| id)
    }

    fn of_kind(&self, named: bool) -> Vec<&Label> {
        self.labels.iter().filter(|label| label.shown.name.is_some() == named).collect()
    }
}

fn total(labels: &[&Label]) -> usize {
    labels.iter().fold(0, |sum, label| sum.saturating_add(label.bytes))
}
