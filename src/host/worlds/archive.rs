//! The worlds that a store remembers for a later start. Besides a root under each world's id, it
//! has roots with names that no world can have: one for each folder, and one for each deleted level.

use std::path::Path;

use tracing::warn;

use crate::{
    content::{Error, Hash, Snapshot, Store},
    format::{TextFile, WORLD_FILE, read_world},
    model::{LevelId, WorldId},
    world::World,
};

/// How many of a world's deleted levels are kept. The one that was opened longest ago goes first.
const MAX_DELETED_LEVELS: usize = 100;
const SHEETS: &str = "derived/levels";

/// A broken `world.toml` gives no id, so a world is also remembered by where it lies.
pub fn folder_name(folder: &Path) -> String {
    let path = folder.canonicalize().unwrap_or_else(|_| folder.into());
    format!("(folder) {:.32}", Hash::of(path.as_os_str().as_encoded_bytes()))
}

fn deleted_prefix(world: &WorldId) -> String {
    format!("(deleted) {:.32} ", Hash::of(world.as_bytes()))
}

fn deleted_name(world: &WorldId, sheet: &str) -> String {
    format!("{}{:.32}", deleted_prefix(world), Hash::of(sheet.as_bytes()))
}

pub fn tree(store: &Store, name: &str) -> Option<Snapshot> {
    let load = || store.root(name)?.map(|root| Snapshot::load(store, root)).transpose();
    load().unwrap_or_else(|error: Error| {
        warn!("the content store's root `{name}` can't be read: {error}");
        None
    })
}

fn world(store: &Store, name: &str) -> Option<World> {
    World::load(&tree(store, name)?.without("derived"), store, None).ok()
}

/// The last good world that was served from `folder`, or else under the id that `on_disk` has.
pub fn last_good(store: &Store, folder: &Path, on_disk: Option<&Snapshot>) -> Option<World> {
    world(store, &folder_name(folder)).or_else(|| {
        let bytes = store.get(on_disk?.file(WORLD_FILE)?.hash).ok()??;
        world(store, &read_world(&TextFile::decode(WORLD_FILE, &bytes).ok()?).ok()?.id)
    })
}

/// `recent` are the world's latest roots, newest first, which the store may not have yet.
pub fn last_with_level(
    store: &Store,
    latest: &World,
    recent: Vec<Snapshot>,
    level: &LevelId,
) -> Option<World> {
    let (id, sheet) = (latest.id(), format!("{SHEETS}/{level}.json"));
    let stored = || {
        let name = deleted_name(id, &sheet);
        let tree = tree(store, &name)?;
        if let Err(error) = store.set_root(&name, tree.root()) {
            warn!("{id}: the content store was not synced: {error}");
        }
        Some(tree)
    };
    let tree = recent.into_iter().find(|tree| tree.file(&sheet).is_some()).or_else(stored)?;
    World::load(&tree.without("derived"), store, Some(latest)).ok()
}

/// Makes `world` the last good one after `before`. It waits for the disk.
pub fn record(
    store: &Store,
    world: &World,
    before: Option<&Snapshot>,
    folder_name: Option<&str>,
) -> Result<(), Error> {
    let (id, now) = (world.id(), world.published());
    let sheets_absent_from = |all: &Snapshot, other: &Snapshot| -> Vec<String> {
        let sheets = all.files(SHEETS).into_iter().map(|(path, _)| path);
        sheets.filter(|path| other.file(path).is_none()).collect()
    };
    if let Some(before) = before {
        let deleted = sheets_absent_from(before, now);
        for sheet in &deleted {
            store.publish(&deleted_name(id, sheet), || Ok(before.clone()))?;
        }
        if !deleted.is_empty() {
            let (names, prefix) = (store.root_names()?, deleted_prefix(id));
            let names = names.iter().filter(|name| name.starts_with(&prefix));
            names.skip(MAX_DELETED_LEVELS).try_for_each(|name| store.remove_root(name))?;
        }
    }
    store.publish(id, || Ok(now.clone()))?;
    folder_name.map_or(Ok(()), |name| store.set_root(name, now.root()))?;
    for sheet in before.map(|before| sheets_absent_from(now, before)).unwrap_or_default() {
        store.remove_root(&deleted_name(id, &sheet))?;
    }
    Ok(())
}
