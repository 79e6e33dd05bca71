//! What a server may hand out. A store also holds whatever was scanned and then held back.

use std::{
    collections::{VecDeque, hash_map::Entry},
    io::{self, Cursor},
    sync::{Arc, PoisonError, RwLock, RwLockReadGuard},
};

use bytes::Bytes;
use foldhash::HashMap;

use super::{
    Hash, Snapshot, Source, Store,
    tree::{Node, Tree},
};

/// How many roots of one name stay published, for clients that are still fetching an older one.
pub const RECENT_ROOTS: usize = 32;

/// The view of a [`Store`] to serve: only objects of the [`RECENT_ROOTS`] latest snapshots
/// published under each name. Clones share one view.
///
/// Listings come from memory, so a root can be announced before anything is synced to disk.
#[derive(Clone)]
pub struct Published {
    store: Store,
    index: Arc<RwLock<Index>>,
}

/// Counts references as a tree shares them, so publishing costs only the folders that changed.
#[derive(Default)]
struct Index {
    recent: HashMap<String, VecDeque<Snapshot>>,
    listings: HashMap<Hash, (usize, Bytes)>,
    files: HashMap<Hash, usize>,
}

impl Published {
    /// A view of `store` with nothing in it yet.
    pub fn new(store: Store) -> Self {
        Self { store, index: Arc::default() }
    }

    /// Makes `snapshot`, whose files are in the store, the root of `name`. It touches no disk:
    /// follow it with [`Snapshot::save`] and [`Store::set_root`] to find it after a restart.
    pub fn publish(&self, name: &str, snapshot: &Snapshot) {
        let mut index = self.index.write().unwrap_or_else(PoisonError::into_inner);
        let recent = index.recent.entry(name.to_owned()).or_default();
        if recent.front() == Some(snapshot) {
            return;
        }
        recent.push_front(snapshot.clone());
        let expired = if recent.len() > RECENT_ROOTS { recent.pop_back() } else { None };
        index.hold(&snapshot.0);
        if let Some(expired) = expired {
            index.release(&expired.0);
        }
    }

    /// The latest root of `name`.
    pub fn root(&self, name: &str) -> Option<Hash> {
        self.index().recent.get(name)?.front().map(Snapshot::root)
    }

    /// The snapshots of `name` that are still served, latest first.
    pub fn recent(&self, name: &str) -> Vec<Snapshot> {
        self.index().recent.get(name).into_iter().flatten().cloned().collect()
    }

    /// Every snapshot that is served, as [`Store::prune`] should spare them.
    pub fn all(&self) -> Vec<Snapshot> {
        self.index().recent.values().flatten().cloned().collect()
    }

    /// Whether `hash` is a file or a listing of a published tree. It touches no disk.
    pub fn contains(&self, hash: Hash) -> bool {
        let index = self.index();
        index.files.contains_key(&hash) || index.listings.contains_key(&hash)
    }

    /// The object named `hash`, if it is published. It blocks while a file is read.
    pub fn get(&self, hash: Hash) -> io::Result<Option<Bytes>> {
        if let Some((_, listing)) = self.index().listings.get(&hash) {
            return Ok(Some(listing.clone()));
        }
        if self.contains(hash) { self.store.get(hash) } else { Ok(None) }
    }

    /// Like [`Published::get`], but to be read in parts, and so unchecked.
    pub(crate) fn open(&self, hash: Hash) -> io::Result<Option<Box<dyn Source>>> {
        if let Some((_, listing)) = self.index().listings.get(&hash) {
            return Ok(Some(Box::new(Cursor::new(listing.clone()))));
        }
        if self.contains(hash) { self.store.open_object(hash) } else { Ok(None) }
    }

    fn index(&self) -> RwLockReadGuard<'_, Index> {
        self.index.read().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Index {
    fn hold(&mut self, tree: &Tree) {
        let held = self.listings.entry(tree.object.hash).or_insert((0, tree.listing.clone()));
        held.0 += 1;
        if held.0 > 1 {
            return;
        }
        for entry in &tree.entries {
            match &entry.node {
                Node::File(file) => *self.files.entry(file.hash).or_default() += 1,
                Node::Folder(tree) => self.hold(tree),
            }
        }
    }

    fn release(&mut self, tree: &Tree) {
        let Entry::Occupied(mut held) = self.listings.entry(tree.object.hash) else { return };
        held.get_mut().0 -= 1;
        if held.get().0 > 0 {
            return;
        }
        held.remove();
        for entry in &tree.entries {
            match &entry.node {
                Node::File(file) => match self.files.entry(file.hash) {
                    Entry::Occupied(held) if *held.get() == 1 => drop(held.remove()),
                    held => drop(held.and_modify(|count| *count -= 1)),
                },
                Node::Folder(tree) => self.release(tree),
            }
        }
    }
}
