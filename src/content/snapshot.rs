use std::{fmt, io, sync::Arc};

use bytes::Bytes;

use super::{
    Error, Hash, Store, name,
    tree::{MAX_DEPTH, Node, TOO_DEEP, Tree, differing},
};

/// A file or a folder, as its parent lists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    /// The hash of a file's bytes, or of a folder's listing.
    pub hash: Hash,
    /// A file's length, or the sum of the lengths of all files under a folder.
    pub size: u64,
}

/// A file that differs between two snapshots.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The file's path.
    pub path: String,
    /// `None` if it was added.
    pub before: Option<Object>,
    /// `None` if it was removed.
    pub after: Option<Object>,
}

/// A folder at one moment: its names, hashes and sizes. The files' bytes are in a [`Store`].
///
/// A snapshot never changes. Cloning is cheap, and a changed copy shares every folder that it
/// leaves alone. Paths are relative, with `/` between names; `""` is the top folder.
#[derive(Clone)]
pub struct Snapshot(pub(super) Arc<Tree>);

impl Snapshot {
    /// A snapshot with no files.
    pub fn empty() -> Self {
        Self(Tree::empty())
    }

    /// The hash that stands for every name and byte in it.
    pub fn root(&self) -> Hash {
        self.0.object.hash
    }

    /// The file at `path`, if there is one.
    pub fn file(&self, path: &str) -> Option<Object> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        match self.tree(folder)?.get(name)? {
            Node::File(object) if !path.starts_with('/') => Some(*object),
            _ => None,
        }
    }

    /// The folder at `path`, if there is one. Its hash changes exactly when a file under it does.
    pub fn folder(&self, path: &str) -> Option<Object> {
        self.tree(path).map(|tree| tree.object)
    }

    /// Every file at any depth under the folder `under`, with its full path, sorted bytewise.
    pub fn files(&self, under: &str) -> Vec<(String, Object)> {
        let prefix = name::join(under.strip_suffix('/').unwrap_or(under), "");
        let mut files = Vec::new();
        for entry in self.tree(under).iter().flat_map(|tree| &tree.entries) {
            entry.each_file(&prefix, &mut |path, object| files.push((path, object)));
        }
        files
    }

    fn tree(&self, path: &str) -> Option<&Tree> {
        path.split_terminator('/').try_fold(&*self.0, |tree, name| match tree.get(name)? {
            Node::Folder(tree) => Some(&**tree),
            Node::File(_) => None,
        })
    }

    /// A copy without the file or folder at `path`, which need not exist.
    #[must_use]
    pub fn without(&self, path: &str) -> Self {
        let names: Vec<_> = path.split_terminator('/').collect();
        if names.is_empty() {
            return Self::empty();
        } else if self.file(path).is_none() && self.tree(path).is_none() {
            return self.clone();
        }
        Self(self.0.edited("", &[(&names, None)]).expect("a smaller tree is within every limit"))
    }

    /// A copy with `files` added, in place of whatever is at their paths. Their bytes go into
    /// `store`.
    pub fn with_files(
        &self,
        store: &Store,
        files: impl IntoIterator<Item = (String, Bytes)>,
    ) -> Result<Self, Error> {
        let files: Vec<_> = files.into_iter().collect();
        let paths = files.iter().map(|(path, _)| names(path)).collect::<Result<Vec<_>, _>>()?;
        let mut edits = Vec::with_capacity(files.len());
        for (names, (_, bytes)) in paths.iter().zip(&files) {
            let object = Object { hash: store.put(bytes.clone())?, size: bytes.len() as u64 };
            edits.push((&names[..], Some(Node::File(object))));
        }
        edits.sort_by_key(|edit| edit.0);
        self.0.edited("", &edits).map(Self)
    }

    /// Writes the folders' listings to `store`, so that [`Snapshot::load`] finds them.
    pub fn save(&self, store: &Store) -> io::Result<()> {
        fn save(tree: &Tree, store: &Store) -> io::Result<()> {
            for entry in &tree.entries {
                if let Node::Folder(tree) = &entry.node {
                    save(tree, store)?;
                }
            }
            store.put_as(tree.object.hash, &tree.listing)
        }
        save(&self.0, store)
    }

    /// The files that differ in `newer`, sorted by path. Equal folders are not looked into.
    pub fn diff(&self, newer: &Self) -> Vec<Change> {
        let mut changes = Vec::new();
        diff(&self.0, &newer.0, "", &mut changes);
        changes
    }
}

fn names(path: &str) -> Result<Vec<&str>, Error> {
    let names: Vec<_> = path.split('/').collect();
    let bad = |reason: &str| Error::BadPath { path: path.to_owned(), reason: reason.into() };
    names.iter().try_for_each(|name| name::check(name)).map_err(bad)?;
    if names.len() > MAX_DEPTH { Err(TOO_DEEP) } else { Ok(names) }
}

fn diff(old: &Tree, new: &Tree, prefix: &str, changes: &mut Vec<Change>) {
    if old.object == new.object {
        return;
    }
    for pair in differing(&old.entries, &new.entries) {
        let mut push = |path, before, after| changes.push(Change { path, before, after });
        match pair {
            (None, None) => {}
            (Some(old), None) => {
                old.each_file(prefix, &mut |path, was| push(path, Some(was), None))
            }
            (None, Some(new)) => new.each_file(prefix, &mut |path, is| push(path, None, Some(is))),
            (Some(old), Some(new)) => {
                let path = [prefix, &new.key].concat();
                match (&old.node, &new.node) {
                    (Node::Folder(old), Node::Folder(new)) => diff(old, new, &path, changes),
                    (old, new) => push(path, Some(old.object()), Some(new.object())),
                }
            }
        }
    }
}

impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        self.root() == other.root()
    }
}

impl Eq for Snapshot {}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Snapshot({})", self.root())
    }
}
