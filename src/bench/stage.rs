//! A benchmark's level in the built-in world.

use std::sync::Arc;

use bytes::Bytes;

use crate::{
    content::{Snapshot, Store},
    embedded,
    world::{Stage, World},
};

/// `level` is the text of its file.
pub fn stage(level: String) -> Stage {
    let store = Store::memory();
    let level = ("world/levels/wilds.toml".into(), level.into());
    let files = embedded::world_files().map(|(path, bytes)| (path.into(), Bytes::from(bytes)));
    let files =
        Snapshot::empty().with_files(&store, files.chain([level])).expect("a store in memory");
    let world = World::load(&files, &store, None).unwrap_or_else(|problems| panic!("{problems:?}"));
    Stage::new(Arc::new(world), &"wilds".parse().expect("a valid id")).expect("it was just added")
}
