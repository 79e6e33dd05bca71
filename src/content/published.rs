//! What a server may hand out. A store also holds whatever was scanned and then held back.

use std::{
    collections::{VecDeque, hash_map::Entry},
    io::{self, Cursor},
    sync::Arc,
};

use bytes::Bytes;
use foldhash::HashMap;
use parking_lot::RwLock;

use super::{
    Hash, Snapshot, Source, Store,
    tree::{Node, Tree, differing},
};

/// How many roots of one name stay published, for clients that are still fetching an older one.
/// A later release may raise it.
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

/// An object is counted when it enters a name's tree, and until the last root that had it there
/// expires. So publishing costs only what changed.
#[derive(Default)]
struct Index {
    recent: HashMap<String, VecDeque<(Snapshot, Dropped)>>,
    listings: HashMap<Hash, (usize, Bytes)>,
    files: HashMap<Hash, usize>,
}

/// What a root has, and the next one lacks.
#[derive(Default)]
struct Dropped {
    listings: Vec<Hash>,
    files: Vec<Hash>,
}

impl Published {
    /// A view of `store` with nothing in it yet.
    pub fn new(store: Store) -> Self {
        Self { store, index: Arc::default() }
    }

    /// Makes `snapshot`, whose files are in the store, the root of `name`. It touches no disk:
    /// follow it with [`Snapshot::save`] and [`Store::set_root`] to find it after a restart.
    pub fn announce(&self, name: &str, snapshot: &Snapshot) {
        let mut index = self.index.write();
        let mut recent = index.recent.remove(name).unwrap_or_default();
        match recent.front_mut() {
            Some((latest, _)) if latest == snapshot => {
                index.recent.insert(name.to_owned(), recent);
                return;
            }
            Some((latest, dropped)) => index.replace(Some(&latest.0), Some(&snapshot.0), dropped),
            None => index.replace(None, Some(&snapshot.0), &mut Dropped::default()),
        }
        recent.push_front((snapshot.clone(), Dropped::default()));
        for (_, dropped) in recent.drain(RECENT_ROOTS.min(recent.len())..) {
            index.release(dropped);
        }
        index.recent.insert(name.to_owned(), recent);
    }

    /// The latest root of `name`.
    pub fn root(&self, name: &str) -> Option<Hash> {
        self.index.read().recent.get(name)?.front().map(|latest| latest.0.root())
    }

    /// The snapshots of `name` that are still served, latest first.
    pub fn recent(&self, name: &str) -> Vec<Snapshot> {
        self.index.read().recent.get(name).into_iter().flatten().map(|it| it.0.clone()).collect()
    }

    /// Every snapshot that is served, as [`Store::prune`] should spare them.
    pub fn all(&self) -> Vec<Snapshot> {
        self.index.read().recent.values().flatten().map(|it| it.0.clone()).collect()
    }

    /// Whether `hash` is a file or a listing of a published tree. It touches no disk.
    pub fn contains(&self, hash: Hash) -> bool {
        let index = self.index.read();
        index.files.contains_key(&hash) || index.listings.contains_key(&hash)
    }

    /// The object named `hash`, if it is published. It blocks while a file is read.
    pub fn get(&self, hash: Hash) -> io::Result<Option<Bytes>> {
        if let Some((_, listing)) = self.index.read().listings.get(&hash) {
            return Ok(Some(listing.clone()));
        }
        if self.contains(hash) { self.store.get(hash) } else { Ok(None) }
    }

    /// Like [`Published::get`], but to be read in parts, and so unchecked.
    pub(crate) fn open(&self, hash: Hash) -> io::Result<Option<Box<dyn Source>>> {
        if let Some((_, listing)) = self.index.read().listings.get(&hash) {
            return Ok(Some(Box::new(Cursor::new(listing.clone()))));
        }
        if self.contains(hash) { self.store.open_object(hash) } else { Ok(None) }
    }
}

impl Index {
    /// Counts what `new` has in place of `old`, and notes what it no longer has.
    fn replace(&mut self, old: Option<&Tree>, new: Option<&Tree>, dropped: &mut Dropped) {
        dropped.listings.extend(old.map(|old| old.object.hash));
        if let Some(new) = new {
            self.listings.entry(new.object.hash).or_insert((0, new.listing.clone())).0 += 1;
        }
        let [olds, news] = [old, new].map(|tree| tree.map_or(&[][..], |tree| &tree.entries));
        for (old, new) in differing(olds, news) {
            match [old, new].map(|entry| entry.map(|entry| &entry.node)) {
                [Some(Node::Folder(old)), Some(Node::Folder(new))] => {
                    self.replace(Some(old), Some(new), dropped);
                }
                [Some(Node::Folder(old)), _] => self.replace(Some(old), None, dropped),
                [_, Some(Node::Folder(new))] => self.replace(None, Some(new), dropped),
                [old, new] => {
                    dropped.files.extend(old.map(|file| file.object().hash));
                    if let Some(file) = new {
                        *self.files.entry(file.object().hash).or_default() += 1;
                    }
                }
            }
        }
    }

    fn release(&mut self, Dropped { listings, files }: Dropped) {
        for hash in listings {
            match self.listings.entry(hash) {
                Entry::Occupied(held) if held.get().0 == 1 => drop(held.remove()),
                held => drop(held.and_modify(|held| held.0 -= 1)),
            }
        }
        for hash in files {
            match self.files.entry(hash) {
                Entry::Occupied(held) if *held.get() == 1 => drop(held.remove()),
                held => drop(held.and_modify(|count| *count -= 1)),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::{RngExt, SeedableRng, seq::IndexedRandom};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn it_holds_exactly_the_objects_of_the_recent_roots() {
        let (store, mut rng) = (Store::memory(), Xoshiro256PlusPlus::seed_from_u64(1));
        let (published, mut tree) = (Published::new(store.clone()), Snapshot::empty());
        for _ in 0..400 {
            let path = *["a", "a/x", "a/y", "b/x", "b/y", "b/c/x", "b"].choose(&mut rng).unwrap();
            let file = (path.into(), rng.random_range(0..30).to_string().into());
            let written = tree.with_files(&store, [file]).ok().filter(|_| rng.random_bool(0.8));
            tree = written.unwrap_or_else(|| tree.without(path));
            published.announce(["one", "two"].choose(&mut rng).unwrap(), &tree);

            let mut expected = BTreeSet::new();
            for tree in published.all() {
                let folders = ["", "a", "b", "b/c"].iter().filter_map(|path| tree.folder(path));
                let files = tree.files("").into_iter().map(|(_, file)| file);
                expected.extend(folders.chain(files).map(|object| object.hash));
            }
            let index = published.index.read();
            assert_eq!(
                expected,
                index.files.keys().chain(index.listings.keys()).copied().collect()
            );
        }
    }
}
