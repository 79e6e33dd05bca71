//! A folder as it was last seen on disk, under the names it has there.
//!
//! A look has three parts, and each visits only the folders that the first one marked: a walk finds
//! the stale files, they are read, and the trees above them are built again.

use std::{
    collections::BTreeMap,
    ffi::{OsStr, OsString},
    fs::{self, Metadata},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    sync::Arc,
};

use unicode_normalization::UnicodeNormalization;

use super::{
    Error, Warning,
    file::{Known, Stamp, is_gone},
    name,
    scope::Scope,
    tree::{Entry, MAX_DEPTH, MAX_ENTRIES, Node, TOO_MANY, Tree},
};

const FORBIDDEN: &str = "there is no permission to read it";

pub(super) struct Folder {
    children: BTreeMap<OsString, Child>,
    tree: Arc<Tree>,
    warnings: Vec<Warning>,
    mark: Mark,
}

/// What a walk has touched in a folder since its tree was built.
#[derive(PartialEq)]
enum Mark {
    Nothing,
    /// One child that it had before, which is what a save touches. A huge folder is spared a visit.
    Only(OsString),
    Anything,
}

impl Mark {
    fn add(&mut self, name: &OsStr) {
        match self {
            Self::Nothing => *self = Self::Only(name.to_owned()),
            Self::Only(marked) if marked == name => {}
            _ => *self = Self::Anything,
        }
    }
}

struct Child {
    /// Its name in the tree.
    name: Arc<str>,
    kind: Kind,
}

enum Kind {
    File(Known),
    Folder(Folder),
    Skipped(&'static str),
}

/// How something on disk compares with the mirror.
#[derive(PartialEq)]
pub(super) enum Likeness {
    SameFile,
    /// A folder in both, whatever is in it.
    Folder,
    New,
    Unsure,
}

pub(super) struct Walk<'a> {
    pub dir: &'a Path,
    pub scope: &'a Scope,
    pub visited: u64,
}

impl Walk<'_> {
    /// Looks at all that is under `folder`, which lies at `path`.
    pub fn sweep(&mut self, folder: &mut Folder, path: &Path) -> Result<(), Error> {
        let on_disk = if path == "" { self.dir.to_owned() } else { self.dir.join(path) };
        let failed = |cause| Error::Read { path: on_disk.clone(), cause };
        let listed = fs::read_dir(&on_disk).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let listed = listed.map_err(failed)?;
        folder.mark = Mark::Anything;
        let mut before = std::mem::take(&mut folder.children);
        for entry in listed {
            let name = entry.file_name();
            let path = path.join(&name);
            if self.scope.admits(&path)
                && let Some(child) = self.child(before.remove(&name), &path, entry.metadata())?
            {
                folder.children.insert(name, child);
            }
        }
        Ok(())
    }

    /// Looks at `hint` alone, which is under `folder` at `path`. A file is read whatever its stamp.
    pub fn follow(&mut self, folder: &mut Folder, path: &Path, hint: &Path) -> Result<(), Error> {
        let mut names = hint.iter();
        let Some(name) = names.next() else { return self.sweep(folder, path) };
        let path = path.join(name);
        let metadata = self.dir.join(&path).symlink_metadata();
        folder.mark.add(name);
        if let Some(Child { kind: Kind::Folder(below), .. }) = folder.children.get_mut(name)
            && names.as_path() != ""
            && metadata.as_ref().is_ok_and(Metadata::is_dir)
        {
            return self.follow(below, &path, names.as_path());
        }
        let old = folder.children.remove(name);
        if !matches!(old, Some(Child { kind: Kind::File(_), .. })) {
            folder.mark = Mark::Anything;
        }
        if let Some(mut child) = self.child(old, &path, metadata)? {
            if let Kind::File(known) = &mut child.kind {
                known.is_stale = true;
            }
            folder.children.insert(name.to_owned(), child);
        }
        Ok(())
    }

    fn child(
        &mut self,
        old: Option<Child>,
        path: &Path,
        metadata: io::Result<Metadata>,
    ) -> Result<Option<Child>, Error> {
        self.visited += 1;
        if self.visited > MAX_ENTRIES {
            return Err(TOO_MANY);
        }
        let (name, old) = match old {
            Some(Child { name, kind: kind @ (Kind::File(_) | Kind::Folder(_)) }) => {
                (Ok(name), Some(kind))
            }
            _ => (name_in_tree(path), None),
        };
        let kind = match (metadata, &name) {
            (Err(cause), _) => Err(Error::Read { path: self.dir.join(path), cause }),
            (_, Err(reason)) => Ok(Kind::Skipped(reason)),
            (Ok(metadata), _) => self.kind(old, path, &metadata),
        };
        let kind = match kind {
            Err(Error::Read { cause, .. }) if is_gone(&cause) => return Ok(None),
            Err(Error::Read { cause, .. }) if cause.kind() == ErrorKind::PermissionDenied => {
                Kind::Skipped(FORBIDDEN)
            }
            // Any other failure may pass, and must not look like a deletion meanwhile.
            kind => kind?,
        };
        Ok(Some(Child { name: name.unwrap_or_default(), kind }))
    }

    fn kind(&mut self, old: Option<Kind>, path: &Path, found: &Metadata) -> Result<Kind, Error> {
        Ok(if found.is_file() {
            let mut known =
                if let Some(Kind::File(known)) = old { known } else { Known::default() };
            known.note(Stamp::of(found));
            Kind::File(known)
        } else if found.is_symlink() {
            Kind::Skipped("it is a symbolic link")
        } else if !found.is_dir() {
            Kind::Skipped("it is neither a file nor a folder")
        } else if path.iter().count() >= MAX_DEPTH {
            Kind::Skipped("it lies too many folders deep")
        } else {
            let mut folder = if let Some(Kind::Folder(old)) = old { old } else { Folder::new() };
            self.sweep(&mut folder, path)?;
            Kind::Folder(folder)
        })
    }
}

fn name_in_tree(path: &Path) -> Result<Arc<str>, &'static str> {
    let name = path.file_name().and_then(OsStr::to_str).ok_or("a name is not valid Unicode")?;
    let name: String = name.nfc().collect();
    name::check(&name).map(|()| name.into())
}

impl Folder {
    pub fn new() -> Self {
        let (children, warnings) = Default::default();
        Self { children, tree: Tree::empty(), warnings, mark: Mark::Anything }
    }

    /// Whether anything was at `path` when it was last looked at.
    pub fn knows(&self, path: &Path) -> bool {
        let mut names = path.iter();
        let Some(name) = names.next() else { return true };
        self.children.get(name).is_some_and(|child| match &child.kind {
            Kind::Folder(folder) => folder.knows(names.as_path()),
            _ => names.next().is_none(),
        })
    }

    fn below(&self, path: &Path) -> Option<&Self> {
        path.iter().try_fold(self, |folder, name| match &folder.children.get(name)?.kind {
            Kind::Folder(below) => Some(below),
            _ => None,
        })
    }

    /// How many names the folder at `path` had.
    pub fn count(&self, path: &Path) -> Option<usize> {
        self.below(path).map(|folder| folder.children.len())
    }

    pub fn compare(&self, folder: &Path, name: &OsStr, found: &Metadata) -> Likeness {
        match self.below(folder).and_then(|folder| folder.children.get(name)).map(|it| &it.kind) {
            None => Likeness::New,
            Some(Kind::File(known)) if known.is_current(Stamp::of(found)) => Likeness::SameFile,
            Some(Kind::Folder(_)) if found.is_dir() => Likeness::Folder,
            Some(_) => Likeness::Unsure,
        }
    }

    pub fn stale_files<'a>(&'a mut self, path: &Path, stale: &mut Vec<(PathBuf, &'a mut Known)>) {
        let marked = match &self.mark {
            Mark::Nothing => return,
            Mark::Only(name) => self.children.range_mut::<OsString, _>(name..=name),
            Mark::Anything => self.children.range_mut::<OsString, _>(..),
        };
        for (name, child) in marked {
            match &mut child.kind {
                Kind::File(known) if known.is_stale => stale.push((path.join(name), known)),
                Kind::Folder(below) => below.stale_files(&path.join(name), stale),
                _ => {}
            }
        }
    }

    /// A stale file appears as it was last read, and keeps its folders marked for the next look.
    pub fn build(&mut self, path: &str) -> Result<(&Arc<Tree>, &[Warning]), Error> {
        if let Some(node) = self.only_change(path)? {
            (self.tree, self.mark) = (self.tree.amended(node)?, Mark::Nothing);
        }
        if self.mark == Mark::Nothing {
            return Ok((&self.tree, &self.warnings));
        }
        let mut entries = Vec::with_capacity(self.children.len());
        let mut warnings = Vec::new();
        let mut has_stale = false;
        for (on_disk, Child { name, kind }) in &mut self.children {
            let warning = |reason: &str| Warning {
                path: name::join(path, &on_disk.to_string_lossy()),
                reason: reason.into(),
            };
            match kind {
                Kind::Skipped(reason) => warnings.push(warning(reason)),
                Kind::File(known) => {
                    has_stale |= known.is_stale;
                    warnings.extend(known.is_forbidden.then(|| warning(FORBIDDEN)));
                    let entry = |object| Entry { key: name.clone(), node: Node::File(object) };
                    entries.extend(known.object.map(entry));
                }
                Kind::Folder(folder) => {
                    let (tree, below) = folder.build(&name::join(path, name))?;
                    warnings.extend_from_slice(below);
                    if !tree.entries.is_empty() {
                        entries.push(Entry::new(name, Node::Folder(tree.clone())));
                    }
                    has_stale |= folder.mark != Mark::Nothing;
                }
            }
        }
        self.tree = self.tree.replaced(path, entries)?;
        self.warnings = warnings;
        self.mark = if has_stale { Mark::Anything } else { Mark::Nothing };
        Ok((&self.tree, &self.warnings))
    }

    /// The one marked child and its position in the tree, if its contents are all that changed.
    fn only_change(&mut self, path: &str) -> Result<Option<(usize, Node)>, Error> {
        let Mark::Only(marked) = &self.mark else { return Ok(None) };
        let child = self.children.get_mut(marked).filter(|_| self.warnings.is_empty());
        let Some(Child { name, kind }) = child else { return Ok(None) };
        let Some(at) = self.tree.position(name) else { return Ok(None) };
        let node = match (kind, &self.tree.entries[at].node) {
            // An empty folder is in no tree, so this entry could be that of a namesake.
            (Kind::Folder(folder), Node::Folder(old)) if old.object == folder.tree.object => {
                let (tree, warnings) = folder.build(&name::join(path, name))?;
                let is_plain = warnings.is_empty() && !tree.entries.is_empty();
                Some(Node::Folder(tree.clone()))
                    .filter(|_| is_plain && folder.mark == Mark::Nothing)
            }
            (Kind::File(known), Node::File(_)) if !known.is_stale => known.object.map(Node::File),
            _ => None,
        };
        Ok(node.map(|node| (at, node)))
    }
}
