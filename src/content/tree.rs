//! One folder of a snapshot. Every `Tree` is within the format's limits, so whatever can be built
//! can also be loaded.

use std::{cmp::Ordering, sync::Arc};

use bytes::Bytes;
use foldhash::{HashMap, HashMapExt};

use super::{Error, Hash, Object, listing, name};

/// The most names in a path, the file's own included.
pub const MAX_DEPTH: usize = 32;
/// The most files and folders in a tree, counting a folder as often as it appears.
pub const MAX_ENTRIES: u64 = 1_000_000;
/// The most bytes in all of a tree's files, counting a file as often as it appears.
pub const MAX_SIZE: u64 = 1 << 40;

pub(super) const TOO_DEEP: Error =
    Error::TooLarge { what: "names in one path", most: MAX_DEPTH as u64 };
pub(super) const TOO_MANY: Error = Error::TooLarge { what: "files and folders", most: MAX_ENTRIES };
pub(super) const TOO_BIG: Error = Error::TooLarge { what: "bytes in all", most: MAX_SIZE };

#[derive(Clone)]
pub(super) enum Node {
    File(Object),
    Folder(Arc<Tree>),
}

impl Node {
    pub fn object(&self) -> Object {
        match self {
            Self::File(object) => *object,
            Self::Folder(tree) => tree.object,
        }
    }
}

#[derive(Clone)]
pub(super) struct Entry {
    /// As listed: a folder's ends in a slash. Walking in this order thus gives sorted paths.
    pub key: Arc<str>,
    pub node: Node,
}

impl Entry {
    pub fn new(name: &str, node: Node) -> Self {
        let key = match node {
            Node::File(_) => name.into(),
            Node::Folder(_) => format!("{name}/").into(),
        };
        Self { key, node }
    }

    pub fn name(&self) -> &str {
        self.key.strip_suffix('/').unwrap_or(&self.key)
    }
}

pub(super) struct Tree {
    pub entries: Vec<Entry>,
    pub listing: Bytes,
    pub object: Object,
    expanded: u64,
    depth: usize,
}

/// What to put at a path, which is a list of checked names. `None` removes what is there.
pub(super) type Edit<'a> = (&'a [&'a str], Option<Node>);

impl Tree {
    /// Takes checked names in any order. `path` is this folder's, for errors.
    pub fn new(path: &str, mut entries: Vec<Entry>) -> Result<Arc<Self>, Error> {
        entries.sort_by(|a, b| a.key.cmp(&b.key));
        let mut seen = HashMap::with_capacity(entries.len());
        for entry in &entries {
            if let Some(other) = seen.insert(name::folded(entry.name()), &entry.key) {
                let (first, second) = (name::join(path, other), name::join(path, &entry.key));
                return Err(Error::Collision { first, second });
            }
        }
        Self::seal(entries)
    }

    /// Like [`Tree::new`], but spared the work that `self` has done already.
    pub fn replaced(
        self: &Arc<Self>,
        path: &str,
        mut entries: Vec<Entry>,
    ) -> Result<Arc<Self>, Error> {
        entries.sort_by(|a, b| a.key.cmp(&b.key));
        let has_same_names =
            entries.iter().map(|it| &it.key).eq(self.entries.iter().map(|it| &it.key));
        if has_same_names { self.with_entries(entries) } else { Self::new(path, entries) }
    }

    /// A copy with `node` in place of the one at a [position](Tree::position), which is of its kind.
    pub fn amended(self: &Arc<Self>, (at, node): (usize, Node)) -> Result<Arc<Self>, Error> {
        if self.entries[at].node.object() == node.object() {
            return Ok(self.clone());
        }
        let mut entries = self.entries.clone();
        entries[at].node = node;
        self.with_entries(entries)
    }

    /// `entries` have the keys that `self` has.
    fn with_entries(self: &Arc<Self>, entries: Vec<Entry>) -> Result<Arc<Self>, Error> {
        let pairs = self.entries.iter().zip(&entries);
        let lines = pairs.map(|(old, new)| (&*old.key, old.node.object(), new.node.object()));
        if lines.clone().all(|(_, old, new)| old == new) {
            return Ok(self.clone());
        }
        let listing = listing::amend(&self.listing, lines);
        Self::listed(entries, listing)
    }

    pub fn empty() -> Arc<Self> {
        Self::seal(Vec::new()).expect("nothing is within every limit")
    }

    fn seal(entries: Vec<Entry>) -> Result<Arc<Self>, Error> {
        let listing = listing::encode(entries.iter().map(|e| (&*e.key, e.node.object())));
        Self::listed(entries, listing)
    }

    fn listed(entries: Vec<Entry>, listing: Vec<u8>) -> Result<Arc<Self>, Error> {
        let (mut size, mut expanded, mut depth) = (0u64, entries.len() as u64, 1);
        for entry in &entries {
            size = size.saturating_add(entry.node.object().size);
            if let Node::Folder(tree) = &entry.node {
                expanded += tree.expanded;
                depth = depth.max(tree.depth + 1);
            }
        }
        if depth > MAX_DEPTH {
            return Err(TOO_DEEP);
        } else if expanded > MAX_ENTRIES {
            return Err(TOO_MANY);
        } else if size > MAX_SIZE {
            return Err(TOO_BIG);
        }
        listing::check_length(&listing)?;
        let object = Object { hash: Hash::of(&listing), size };
        Ok(Arc::new(Self { entries, listing: listing.into(), object, expanded, depth }))
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        let find = |key: &str| self.entries.binary_search_by(|entry| (*entry.key).cmp(key)).ok();
        find(name).or_else(|| find(&format!("{name}/")))
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        self.position(name).map(|at| &self.entries[at].node)
    }

    /// Applies `edits`, which are sorted by path. Of two at one path, the later wins.
    /// Folders are made as needed, and vanish when they end up empty.
    pub fn edited(&self, path: &str, edits: &[Edit]) -> Result<Arc<Self>, Error> {
        let mut entries: Vec<_> = self.entries.iter().cloned().map(Some).collect();
        let mut added = Vec::new();
        for group in edits.chunk_by(|a, b| a.0[0] == b.0[0]) {
            let name = group[0].0[0];
            let at = self.position(name);
            let (here, below) = group.split_at(group.partition_point(|edit| edit.0.len() == 1));
            let mut node = match here.last() {
                Some((_, node)) => node.clone(),
                None => at.map(|at| self.entries[at].node.clone()),
            };
            if !below.is_empty() {
                node = Self::edit_below(node, &name::join(path, name), below)?;
            }
            let old = at.and_then(|at| entries[at].take().map(|old| (at, old)));
            match (old, node.map(|node| Entry::new(name, node))) {
                (Some((at, old)), Some(new)) if old.key == new.key => entries[at] = Some(new),
                (_, new) => added.extend(new),
            }
        }
        let mut entries: Vec<_> = entries.into_iter().flatten().collect();
        // Only a new name can collide or be out of order.
        if added.is_empty() {
            return Self::seal(entries);
        }
        entries.append(&mut added);
        Self::new(path, entries)
    }

    fn edit_below(node: Option<Node>, path: &str, edits: &[Edit]) -> Result<Option<Node>, Error> {
        let tree = match node {
            Some(Node::Folder(tree)) => tree,
            Some(Node::File(_)) if edits.iter().any(|edit| edit.1.is_some()) => {
                let reason = "it would be both a file and a folder";
                return Err(Error::BadPath { path: path.to_owned(), reason: reason.into() });
            }
            Some(file) => return Ok(Some(file)),
            None => Self::empty(),
        };
        let edits: Vec<_> = edits.iter().map(|(path, node)| (&path[1..], node.clone())).collect();
        let tree = tree.edited(path, &edits)?;
        Ok((!tree.entries.is_empty()).then_some(Node::Folder(tree)))
    }
}

/// Pairs two folders' entries by key, in order, and leaves out the pairs that are equal.
pub(super) fn differing<'a>(
    mut olds: &'a [Entry],
    mut news: &'a [Entry],
) -> impl Iterator<Item = (Option<&'a Entry>, Option<&'a Entry>)> {
    // A changed copy shares its keys, which then need not be read.
    let is_same = |(old, new): &(&Entry, &Entry)| {
        old.node.object() == new.node.object()
            && (Arc::ptr_eq(&old.key, &new.key) || old.key == new.key)
    };
    std::iter::from_fn(move || {
        let same = olds.iter().zip(news).take_while(is_same).count();
        (olds, news) = (&olds[same..], &news[same..]);
        let order = match (olds.first(), news.first()) {
            (Some(old), Some(new)) => old.key.cmp(&new.key),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => return None,
        };
        let old = if order.is_le() { olds.split_off_first() } else { None };
        Some((old, if order.is_ge() { news.split_off_first() } else { None }))
    })
}

impl Entry {
    /// Calls `visit` with each file at or under this entry, in order. `prefix` is empty or ends in
    /// a slash.
    pub fn each_file(&self, prefix: &str, visit: &mut impl FnMut(String, Object)) {
        let path = [prefix, &self.key].concat();
        match &self.node {
            Node::File(object) => visit(path, *object),
            Node::Folder(tree) => tree.entries.iter().for_each(|e| e.each_file(&path, visit)),
        }
    }
}
