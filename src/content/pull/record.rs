//! How a pull knows the files that it wrote.

use std::{collections::BTreeMap, time::SystemTime};

use serde::{Deserialize, Serialize};

use crate::content::Hash;

/// Bytes alone don't tell a pull's file from someone's copy of it. Nor would an inode number, which
/// is reused at once, and is lost in a move to another disk.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Version {
    pub hash: Hash,
    pub modified: SystemTime,
}

/// For each path, the versions that pulls have written there: one, unless a pull was cut short.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Written(BTreeMap<String, Vec<Version>>);

impl Written {
    pub fn paths(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.keys().map(|path| &**path)
    }

    pub fn holds(&self, path: &str, hash: Hash, modified: SystemTime) -> bool {
        self.0.get(path).is_some_and(|versions| versions.contains(&Version { hash, modified }))
    }

    pub fn add(&mut self, path: &str, version: Version) {
        let versions = self.0.entry(path.to_owned()).or_default();
        versions.retain(|it| it.hash != version.hash);
        versions.push(version);
    }

    /// Forgets all but the files of one tree.
    pub fn only(mut self, tree: impl Iterator<Item = (String, Hash)>) -> Self {
        let kept = tree.filter_map(|(path, hash)| {
            let version = self.0.remove(&path)?.into_iter().find(|it| it.hash == hash)?;
            Some((path, vec![version]))
        });
        Self(kept.collect())
    }
}
