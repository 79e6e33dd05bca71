//! Reading a tree back from its listings, which may have come from anyone.

use std::sync::Arc;

use foldhash::HashMap;

use super::{
    Error, Hash, Snapshot, Store, listing, name,
    tree::{Entry, MAX_DEPTH, MAX_ENTRIES, Node, TOO_DEEP, TOO_MANY, Tree},
};

impl Snapshot {
    /// Reads the tree with this `root` from the listings in `store`, and checks each of them.
    /// It doesn't look at the files.
    pub fn load(store: &Store, root: Hash) -> Result<Self, Error> {
        Loader { store, loaded: HashMap::default(), lines: 0 }.load(root, "", 1).map(Self)
    }
}

struct Loader<'a> {
    store: &'a Store,
    /// A few listings that name each other many times must not cost their expanded size.
    loaded: HashMap<Hash, Arc<Tree>>,
    lines: u64,
}

impl Loader<'_> {
    fn load(&mut self, hash: Hash, path: &str, depth: usize) -> Result<Arc<Tree>, Error> {
        if let Some(tree) = self.loaded.get(&hash) {
            return Ok(tree.clone());
        } else if depth > MAX_DEPTH {
            return Err(TOO_DEEP);
        }
        let bytes = self.store.get_up_to(hash, listing::MAX_LISTING_BYTES)?;
        let bytes = bytes.ok_or(Error::Missing(hash))?;
        let lines = listing::parse(hash, &bytes)?;
        self.lines += lines.len() as u64;
        if self.lines > MAX_ENTRIES {
            return Err(TOO_MANY);
        }
        let mut entries = Vec::with_capacity(lines.len());
        for (key, object) in lines {
            let Some(name) = key.strip_suffix('/') else {
                entries.push(Entry::new(key, Node::File(object)));
                continue;
            };
            let tree = self.load(object.hash, &name::join(path, name), depth + 1)?;
            let bad = |reason| Err(Error::BadListing { hash, reason });
            if tree.entries.is_empty() {
                return bad(format!("`{key}` is an empty folder"));
            } else if tree.object.size != object.size {
                return bad(format!(
                    "`{key}` holds {} bytes, not {}",
                    tree.object.size, object.size
                ));
            }
            entries.push(Entry::new(name, Node::Folder(tree)));
        }
        let tree = Tree::new(path, entries)?;
        self.loaded.insert(hash, tree.clone());
        Ok(tree)
    }
}
