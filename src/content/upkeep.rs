//! Work on a store as a whole: publishing a tree to it, verifying it and pruning it.

use std::{
    fs::File,
    io::{self, Read},
    time::{Duration, SystemTime},
};

use foldhash::{HashMap, HashSet};

use super::{
    Error, Hash, MAX_LISTING_BYTES, Snapshot, Store, listing,
    store::{Backend, check_root_name},
    tree::{Node, Tree},
};

/// What [`Store::verify`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Verified {
    /// How many roots it followed.
    pub roots: usize,
    /// How many objects it read.
    pub objects: usize,
    /// A sentence for each fault. A sound store has none.
    pub faults: Vec<String>,
}

/// What [`Store::prune`] removed.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Pruned {
    /// How many objects.
    pub objects: usize,
    /// Their bytes, and those that interrupted writes had left behind.
    pub bytes: u64,
}

impl Store {
    /// Makes a tree the root `name`, durably and in one move. `fill` puts its files into the store
    /// and gives its snapshot. Nobody prunes meanwhile, in any process.
    ///
    /// ```
    /// use runeloom::content::{Scanner, Store};
    ///
    /// # let (dir, store) = (tempfile::tempdir()?, tempfile::tempdir()?);
    /// # let dir = dir.path();
    /// let store = Store::open(&store)?;
    /// let scan = || Scanner::new(dir).store(store.clone()).scan();
    /// let snapshot = store.publish("main", || Ok(scan()?.snapshot))?;
    /// assert_eq!(store.root("main")?, Some(snapshot.root()));
    /// assert!(store.verify()?.faults.is_empty());
    /// # Ok::<(), runeloom::content::Error>(())
    /// ```
    pub fn publish(
        &self,
        name: &str,
        fill: impl FnOnce() -> Result<Snapshot, Error>,
    ) -> Result<Snapshot, Error> {
        check_root_name(name)?;
        let _turn = self.take_turn(false)?;
        let snapshot = fill()?;
        snapshot.save(self)?;
        self.set_root(name, snapshot.root())?;
        Ok(snapshot)
    }

    /// Checks every object against its name, and that every root's tree is valid and whole.
    pub fn verify(&self) -> io::Result<Verified> {
        let mut faults = Vec::new();
        let mut trees = Vec::new();
        let names = self.root_names()?;
        // Roots come first: the objects of one that is set meanwhile might not be listed.
        for name in &names {
            match self.tree_of(name) {
                Ok(tree) => trees.extend(tree.map(|tree| (name, tree))),
                Err(error) => faults.push(format!("root `{name}`: {error}")),
            }
        }
        let mut sizes = HashMap::default();
        for (hash, _) in self.objects()? {
            match self.open_object(hash).and_then(|it| it.map(Hash::of_reader).transpose()) {
                Ok(Some((found, size))) if found == hash => drop(sizes.insert(hash, Some(size))),
                Ok(Some(_)) => {
                    sizes.insert(hash, None);
                    faults.push(format!("object {hash} is damaged"));
                }
                Ok(None) => {}
                Err(error) => faults.push(format!("object {hash} can't be read: {error}")),
            }
        }
        for (name, tree) in trees {
            for (path, file) in tree.files("") {
                let fault = match sizes.get(&file.hash) {
                    Some(Some(size)) if *size == file.size => continue,
                    Some(Some(size)) => format!("has {size} bytes, not {}", file.size),
                    Some(None) => "is damaged".into(),
                    None => "is missing".into(),
                };
                faults.push(format!("root `{name}`: `{path}` {fault}"));
            }
        }
        Ok(Verified { roots: names.len(), objects: sizes.len(), faults })
    }

    /// Removes every object but those of a root, those of `spared`, and those that were put, or
    /// were part of a root, within `grace`. If a root's listings can't be read, it removes nothing.
    pub fn prune(&self, spared: &[Snapshot], grace: Duration) -> Result<Pruned, Error> {
        let _turn = self.take_turn(true)?;
        let cutoff = SystemTime::now().checked_sub(grace).unwrap_or(SystemTime::UNIX_EPOCH);
        let mut kept = Kept::default();
        spared.iter().for_each(|snapshot| kept.add(&snapshot.0));
        for name in self.root_names()? {
            let tree =
                self.tree_of(&name).map_err(|it| Error::BadRoot { name, cause: it.into() })?;
            tree.iter().for_each(|snapshot| kept.add(&snapshot.0));
        }
        let (young, old): (Vec<_>, Vec<_>) =
            self.objects()?.into_iter().partition(|(_, put)| *put > cutoff);
        for (hash, _) in young {
            // Even a file of a root may also be the listing of one that has just given way.
            kept.add_if_listing(self, hash)?;
        }
        let mut pruned = Pruned::default();
        for (hash, _) in old.into_iter().filter(|(hash, _)| !kept.holds(hash)) {
            if let Some(bytes) = self.remove(hash, cutoff)? {
                pruned.objects += 1;
                pruned.bytes += bytes;
            }
        }
        pruned.bytes += self.remove_drafts(cutoff)?;
        Ok(pruned)
    }

    pub(super) fn remove_drafts(&self, cutoff: SystemTime) -> io::Result<u64> {
        match &*self.0 {
            Backend::Memory { .. } => Ok(0),
            Backend::Disk(disk) => disk.remove_drafts(cutoff),
        }
    }

    fn tree_of(&self, name: &str) -> Result<Option<Snapshot>, Error> {
        self.root(name)?.map(|root| Snapshot::load(self, root)).transpose()
    }

    pub(super) fn objects(&self) -> io::Result<Vec<(Hash, SystemTime)>> {
        match &*self.0 {
            Backend::Memory { objects, .. } => {
                Ok(objects.iter().map(|held| (*held.key(), held.1)).collect())
            }
            Backend::Disk(disk) => disk.objects(),
        }
    }

    pub(super) fn remove(&self, hash: Hash, cutoff: SystemTime) -> io::Result<Option<u64>> {
        match &*self.0 {
            Backend::Memory { objects, .. } => {
                let removed = objects.remove_if(&hash, |_, (_, put)| *put <= cutoff);
                Ok(removed.map(|(_, (bytes, _))| bytes.len() as u64))
            }
            Backend::Disk(disk) => disk.remove(hash, cutoff),
        }
    }

    pub(super) fn take_turn(&self, alone: bool) -> io::Result<Option<File>> {
        match &*self.0 {
            Backend::Memory { .. } => Ok(None),
            Backend::Disk(disk) => disk.take_turn(alone).map(Some),
        }
    }
}

/// A file may have a listing's bytes, so the two are told apart.
#[derive(Default)]
struct Kept {
    listings: HashSet<Hash>,
    files: HashSet<Hash>,
}

impl Kept {
    fn holds(&self, hash: &Hash) -> bool {
        self.files.contains(hash) || self.listings.contains(hash)
    }

    fn add(&mut self, tree: &Tree) {
        if self.listings.insert(tree.object.hash) {
            for entry in &tree.entries {
                match &entry.node {
                    Node::File(file) => drop(self.files.insert(file.hash)),
                    Node::Folder(tree) => self.add(tree),
                }
            }
        }
    }

    /// Keeps whatever can be reached from an object, which may be any file.
    fn add_if_listing(&mut self, store: &Store, hash: Hash) -> io::Result<()> {
        let mut ahead = vec![hash];
        while let Some(hash) = ahead.pop() {
            if !self.listings.insert(hash) {
                continue;
            }
            let Some(mut object) = store.open_object(hash)? else { continue };
            let mut bytes = Vec::new();
            (&mut object).take(listing::HEADER.len() as u64).read_to_end(&mut bytes)?;
            if bytes != listing::HEADER.as_bytes() {
                continue;
            }
            object.take(MAX_LISTING_BYTES).read_to_end(&mut bytes)?;
            for (name, object) in listing::parse(hash, &bytes).unwrap_or_default() {
                if name.ends_with('/') {
                    ahead.push(object.hash);
                } else {
                    self.files.insert(object.hash);
                }
            }
        }
        Ok(())
    }
}
