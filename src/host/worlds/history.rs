//! A world's recent roots, and the files that each one changed.

use std::{collections::VecDeque, sync::Arc, time::SystemTime};

use parking_lot::Mutex;

use crate::{
    content::Change,
    protocol::{ChangedFile, FileChange, RecentRoot},
    world::World,
};

const MAX_ROOTS: usize = 20;
const MAX_FILES: usize = 12;

/// Clones share one history.
#[derive(Clone, Default)]
pub struct History(Arc<Mutex<VecDeque<RecentRoot>>>);

impl History {
    /// It compares what was published, so it can't name a solution.
    pub fn record(&self, before: Option<&World>, world: &World) {
        let mut changes =
            before.map_or_else(Vec::new, |old| old.published().diff(world.published()));
        changes.retain(|change| !change.path.starts_with("derived/"));
        // Rules and levels say more about a change than its pictures do.
        changes.sort_by_key(|change| !change.path.starts_with("world/"));
        let recent = RecentRoot {
            root: world.root(),
            time: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
            more: changes.len().saturating_sub(MAX_FILES) as u32,
            files: changes.into_iter().take(MAX_FILES).map(changed_file).collect(),
        };
        let mut roots = self.0.lock();
        roots.push_front(recent);
        roots.truncate(MAX_ROOTS);
    }

    /// The latest first.
    pub fn list(&self) -> Vec<RecentRoot> {
        self.0.lock().iter().cloned().collect()
    }
}

fn changed_file(Change { path, before, after }: Change) -> ChangedFile {
    let change = match (before, after) {
        (None, _) => FileChange::Added,
        (_, None) => FileChange::Removed,
        _ => FileChange::Changed,
    };
    ChangedFile { path, change }
}
