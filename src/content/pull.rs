//! Making a folder on disk hold the tree that a web server's store names.

mod fetch;
mod plan;
mod record;
mod remote;
mod swap;
mod system;

use std::{
    fmt,
    io::{self, ErrorKind},
    path::PathBuf,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::SystemTime,
};

use fetch::Fetcher;
use plan::Plan;
use remote::Remote;
pub(crate) use remote::web_agent;
use swap::Workshop;

use super::{Error, Hash, Store, parallel::in_parallel, store::check_root_name};

/// How many objects are fetched, or files read, at once.
const WORKERS: usize = 8;
/// How many roots one run tries, when each is pruned before it has arrived.
const ROOTS: usize = 4;

/// Updates a folder from a store that is served over HTTP or HTTPS. Its methods block.
///
/// It fetches only what the folder lacks, checks every hash, and then changes the folder in one
/// move. A run that fails or is killed leaves the old tree or the new one, and the next goes on
/// from what had arrived. It never deletes or overwrites a file that it did not write, or that has
/// been changed since. What it must remember is kept beside the folder, in `.<folder>.pull`.
///
/// ```no_run
/// use runeloom::content::Pull;
///
/// let mut pull = Pull::new("https://example.org/store", "art").name("autumn");
/// let pulled = pull.run(|done, total| eprintln!("{done} of {total} bytes"))?;
/// println!("`art` now holds {}", pulled.root);
/// # Ok::<(), runeloom::content::Error>(())
/// ```
pub struct Pull {
    remote: Remote,
    dir: PathBuf,
    name: String,
    cache: Option<PathBuf>,
}

/// What [`Pull::run`] did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pulled {
    /// The root of the tree that the folder now holds.
    pub root: Hash,
    /// How many files it added or replaced.
    pub written: usize,
    /// How many files it removed.
    pub removed: usize,
    /// The bytes of files that it downloaded, without those that an earlier run had left.
    pub fetched: u64,
    /// Files that it would have removed or replaced, had someone not changed them: their paths now.
    pub kept: Vec<PathBuf>,
}

impl Pull {
    /// A pull of the root `main` into `dir`, which need not exist. `url` is where `roots/` and
    /// `objects/` are served. If there is no such root, `content/` under it is tried.
    pub fn new(url: &str, dir: impl Into<PathBuf>) -> Self {
        Self { remote: Remote::new(url), dir: dir.into(), name: "main".into(), cache: None }
    }

    /// Follows `roots/<name>` instead.
    #[must_use]
    pub fn name(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Keeps all that it fetches in the store in `dir`, which other pulls may share.
    #[must_use]
    pub fn cache(self, dir: impl Into<PathBuf>) -> Self {
        Self { cache: Some(dir.into()), ..self }
    }

    /// The root that the server names now. To follow it, [run](Pull::run) whenever it changes.
    pub fn root(&mut self) -> Result<Hash, Error> {
        check_root_name(&self.name)?;
        self.remote.root(&self.name)
    }

    /// Brings the folder up to date. While files arrive, `progress` is told how many of their
    /// bytes are here, and how many there are in all.
    pub fn run(&mut self, progress: impl Fn(u64, u64) + Sync) -> Result<Pulled, Error> {
        let mut root = self.root()?;
        // First, so that a refusal leaves nothing behind.
        let shared = self.cache.as_ref().map(Store::open).transpose()?;
        let workshop = Workshop::open(&self.dir)?;
        let cache = shared.map_or_else(|| Store::open(workshop.cache()), Ok)?;
        let fetched = AtomicU64::new(0);
        for _ in 1..ROOTS {
            match self.pull(&workshop, &cache, root, &fetched, &progress) {
                Err(Error::Missing(hash)) => match self.root()? {
                    newer if newer != root => root = newer,
                    _ => return Err(self.remote.lacks(hash)),
                },
                done => return done,
            }
        }
        self.pull(&workshop, &cache, root, &fetched, &progress)
    }

    fn pull(
        &self,
        workshop: &Workshop,
        cache: &Store,
        root: Hash,
        fetched: &AtomicU64,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<Pulled, Error> {
        let mut written = workshop.written()?;
        let mut kept = workshop.clear(&written)?;
        let no_pruning = cache.take_turn(false)?;
        let fetcher = Fetcher::new(&self.remote, cache, fetched);
        let (snapshot, listings) = fetcher.tree(root)?;
        let wanted = snapshot.files("");

        // Planned first so as to refuse early, and again since people don't wait for a download.
        let mut plan = Plan::new(&workshop.dir, &wanted, &written)?;
        fetcher.files(&plan, progress)?;
        if fetched.load(Relaxed) > 0 {
            plan = Plan::new(&workshop.dir, &wanted, &written)?;
            fetcher.files(&plan, &|_, _| {})?;
        }
        let applied = workshop.stage(&plan, cache).and_then(|staged| {
            // Whichever tree a kill leaves, its files are known to be ours.
            staged.into_iter().for_each(|(path, version)| written.add(path, version));
            workshop.remember(&written)?;
            workshop.apply(&plan)
        });
        let cleared = workshop.clear(&written);
        applied?;
        kept.extend(cleared?.into_iter().chain(plan.kept.iter().map(|it| workshop.dir.join(it))));
        workshop.remember(&written.only(wanted.into_iter().map(|(path, it)| (path, it.hash))))?;

        drop(no_pruning);
        if self.cache.is_none() {
            // The folder holds the files now, and a second copy would double its size.
            let now = SystemTime::now();
            for (hash, _) in cache.objects()?.iter().filter(|it| !listings.contains(&it.0)) {
                cache.remove(*hash, now)?;
            }
            cache.remove_drafts(now)?;
        }
        let fetched = fetched.load(Relaxed);
        Ok(Pulled { root, written: plan.put.len(), removed: plan.remove.len(), fetched, kept })
    }
}

impl fmt::Debug for Pull {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut pull = f.debug_struct("Pull");
        pull.field("dir", &self.dir).field("name", &self.name).finish_non_exhaustive()
    }
}

/// For an error in the folder that is being updated, or beside it.
fn failed_at(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Error {
    move |cause| {
        let cause = match cause.kind() {
            ErrorKind::CrossesDevices => io::Error::other(
                "a folder that is or holds a mount point can't be changed in one move; \
                 pull into a folder inside the mount",
            ),
            _ => cause,
        };
        Error::Update { path: path.into(), cause }
    }
}
