use std::{
    ffi::OsString,
    fmt, io,
    num::NonZero,
    path::{Path, PathBuf},
    thread,
};

use super::{
    Error, Snapshot, Store,
    file::Known,
    mirror::{Folder, Walk},
    parallel::in_parallel,
    scope::Scope,
};

/// How often [`Scanner::scan`] tries a file that changes while it is read.
const TRIES: usize = 8;
/// Fewer files than this are not worth another thread.
const FILES_PER_THREAD: usize = 32;

/// A folder as it was found on disk.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scan {
    /// Its files.
    pub snapshot: Snapshot,
    /// All that was skipped this time, but for dotfiles and editors' scratch files.
    pub warnings: Vec<Warning>,
}

/// Something on disk that a tree can't hold, such as a symbolic link or an unreadable file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// Its path from the scanned folder.
    pub path: String,
    /// Why it was skipped.
    pub reason: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "skipped `{}`: {}", self.path.escape_debug(), self.reason)
    }
}

/// Makes snapshots of a folder on disk. After the first scan it reads only what may have changed.
///
/// ```
/// use runeloom::content::{Scanner, Store};
///
/// # let dir = tempfile::tempdir()?;
/// # let dir = dir.path();
/// std::fs::create_dir(dir.join("art"))?;
/// std::fs::write(dir.join("art/fox.svg"), "<svg/>")?;
///
/// let store = Store::memory();
/// let scan = Scanner::new(dir).only(["art"]).store(store.clone()).scan()?;
/// let fox = scan.snapshot.file("art/fox.svg").unwrap();
/// assert_eq!(store.get(fox.hash)?, Some("<svg/>".into()));
/// # Ok::<(), runeloom::content::Error>(())
/// ```
pub struct Scanner {
    pub(super) dir: PathBuf,
    pub(super) scope: Scope,
    pub(super) mirror: Folder,
    /// What [`Scanner::scan`] last returned.
    pub(super) last: Option<Scan>,
    store: Option<Store>,
    /// The mirror is partial before the first look, and after one that failed.
    is_whole: bool,
}

/// Where to look.
pub(super) struct Look<'a> {
    pub everywhere: bool,
    pub hints: &'a [PathBuf],
    /// Files that are still being written, and so keep their last reading.
    pub busy: &'a [PathBuf],
}

pub(super) struct Looked {
    pub scan: Scan,
    /// A file that changed while it was read, and so keeps its last reading.
    pub torn: Option<PathBuf>,
}

impl Scanner {
    /// A scanner of all of `dir`, which only hashes until it is given a [store](Scanner::store).
    pub fn new(dir: impl Into<PathBuf>) -> Self {
        let (dir, scope, mirror) = (dir.into(), Scope::default(), Folder::new());
        Self { dir, scope, mirror, last: None, store: None, is_whole: false }
    }

    /// Looks only at these names in the top folder. They need not exist.
    #[must_use]
    pub fn only(mut self, names: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.scope.only = Some(names.into_iter().map(Into::into).collect());
        Self { is_whole: false, ..self }
    }

    /// Puts each file into `store`, from the same read that hashes it. The listings are left to
    /// [`Snapshot::save`]. A store inside the folder is not scanned.
    #[must_use]
    pub fn store(mut self, store: Store) -> Self {
        let inside = |store: &Path| {
            let inside = store.strip_prefix(self.dir.canonicalize().ok()?).ok()?;
            (inside != "").then(|| inside.to_owned())
        };
        self.scope.store = store.dir().and_then(inside);
        Self { store: Some(store), mirror: Folder::new(), is_whole: false, ..self }
    }

    /// Scans the folder as it is now.
    pub fn scan(&mut self) -> Result<Scan, Error> {
        let mut path = PathBuf::new();
        for _ in 0..TRIES {
            match self.look(&Look { everywhere: true, hints: &[], busy: &[] })? {
                Looked { scan, torn: None } => return Ok(self.last.insert(scan).clone()),
                Looked { torn: Some(torn), .. } => path = self.dir.join(torn),
            }
        }
        Err(Error::Read { path, cause: io::Error::other("it keeps changing while it is read") })
    }

    pub(super) fn look(&mut self, look: &Look) -> Result<Looked, Error> {
        let top = Path::new("");
        let walk = || Walk { dir: &self.dir, scope: &self.scope, visited: 0 };
        if !std::mem::take(&mut self.is_whole) || look.everywhere {
            walk().sweep(&mut self.mirror, top)?;
        }
        for hint in look.hints {
            walk().follow(&mut self.mirror, top, hint)?;
        }

        let mut stale = Vec::new();
        self.mirror.stale_files(top, &mut stale);
        stale.retain(|(path, _)| !look.busy.contains(path));
        read_all(&self.dir, self.store.as_ref(), &mut stale)?;
        let torn = stale.into_iter().find(|(_, known)| known.is_stale).map(|(path, _)| path);

        let (tree, warnings) = self.mirror.build("")?;
        let scan = Scan { snapshot: Snapshot(tree.clone()), warnings: warnings.to_vec() };
        self.is_whole = true;
        Ok(Looked { scan, torn })
    }
}

fn read_all(
    dir: &Path,
    store: Option<&Store>,
    files: &mut [(PathBuf, &mut Known)],
) -> Result<(), Error> {
    let threads = match files.len() / FILES_PER_THREAD {
        0 | 1 => 1,
        useful => useful.min(thread::available_parallelism().map_or(1, NonZero::get)),
    };
    in_parallel(threads, files, |(path, known)| known.read(&dir.join(path), store)).map(drop)
}

impl fmt::Debug for Scanner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scanner").field("dir", &self.dir).finish_non_exhaustive()
    }
}
