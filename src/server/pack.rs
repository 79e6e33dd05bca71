//! What a browser needs of the built-in world, as one download.

use std::collections::BTreeSet;

use bytes::Bytes;

use crate::{
    content::{Hash, Published, Store},
    world::{World, built_in_files},
};

const HEADER: &str = "runeloom-pack 1\n";
/// Enough of a hash to guess that an object is in the pack. A wrong guess costs one download.
const HINT_DIGITS: usize = 8;

pub struct Pack {
    pub hash: Hash,
    pub bytes: Bytes,
    members: BTreeSet<Hash>,
}

impl Pack {
    /// It blocks while the rules are checked.
    pub fn of_built_in_world() -> Option<Self> {
        let store = Store::memory();
        let source = built_in_files(&store).ok()?;
        let world = World::load(&source, &store, None).ok()?;
        let tree = world.published();
        tree.save(&store).ok()?;

        let mut members = BTreeSet::from([tree.root()]);
        for (path, file) in ["assets", "derived"].into_iter().flat_map(|top| tree.files(top)) {
            let folders = path.match_indices('/').filter_map(|(at, _)| tree.folder(&path[..at]));
            members.extend(folders.chain([file]).map(|object| object.hash));
        }
        let mut bytes = Vec::from(HEADER);
        for member in &members {
            let object = store.get(*member).ok()??;
            bytes.extend(format!("{}\n", object.len()).bytes());
            bytes.extend(object);
        }
        Some(Self { hash: Hash::of(&bytes), bytes: bytes.into(), members })
    }

    /// Whether the hosted worlds have enough in common with it.
    pub fn helps(&self, published: &Published) -> bool {
        let used = self.members.iter().filter(|member| published.contains(**member));
        2 * used.count() >= self.members.len()
    }

    /// Its hash, and then how each member's begins.
    pub fn offer(&self) -> String {
        let hints = self.members.iter().map(|member| format!(" {member:.HINT_DIGITS$}"));
        [self.hash.to_string()].into_iter().chain(hints).collect()
    }
}
