//! Syncs each published world to the store, and prunes the store. A thread for each world does so,
//! so that no save waits for the disk.

use std::{
    io,
    path::Path,
    sync::{
        Arc, Weak,
        mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use foldhash::HashMap;
use parking_lot::Mutex;
use tracing::{debug, warn};

use super::archive;
use crate::{
    content::{Published, Snapshot, Store},
    model::WorldId,
    world::World,
};

/// How long a scan may take, and so how long an object that nothing holds may yet be wanted. The
/// store is pruned as often, and after every few roots.
const GRACE: Duration = Duration::from_secs(600);
const ROOTS_A_PRUNING: usize = 32;
/// Covers a file system's coarse times.
const MARGIN: Duration = Duration::from_secs(5);
/// How many roots may wait for the disk. Past that, the next save waits too.
const BACKLOG: usize = 64;
/// How long the rooms have the processor to themselves, to announce a root.
const HEAD_START: Duration = Duration::from_millis(10);

pub struct Keeper {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
}

struct Shared {
    store: Store,
    published: Published,
    in_use: Mutex<InUse>,
}

#[derive(Default)]
struct InUse {
    /// Each world's files, valid or not, which its scanner won't store again. After a failed scan
    /// nobody knows which they are.
    on_disk: HashMap<WorldId, Option<Snapshot>>,
    /// When each folder's last scan ended. Any that is under way began after that.
    scanned: HashMap<WorldId, Instant>,
    /// A room holds the world that it plays in.
    worlds: Vec<Weak<World>>,
}

/// One world's way to the keeper.
pub struct Shelf {
    id: WorldId,
    shared: Arc<Shared>,
    worlds: SyncSender<(Arc<World>, Instant)>,
}

impl Keeper {
    pub fn new(store: Store, published: Published) -> Self {
        let shared = Arc::new(Shared { store, published, in_use: Mutex::default() });
        Self { shared, threads: Vec::new() }
    }

    /// Syncs a world's first root before it returns, and each later one until the shelf is dropped.
    pub fn shelve(
        &mut self,
        world: &Arc<World>,
        folder: Option<&Path>,
        on_disk: Option<Snapshot>,
    ) -> io::Result<Shelf> {
        let (sender, worlds) = mpsc::sync_channel(BACKLOG);
        let shelf = Shelf { id: world.id().clone(), shared: self.shared.clone(), worlds: sender };
        shelf.scanned(on_disk);
        if folder.is_none() {
            self.shared.in_use.lock().scanned.remove(world.id());
        }
        self.spare(world);
        let mut clerk = Clerk {
            shared: self.shared.clone(),
            folder_name: folder.map(archive::folder_name),
            recorded: archive::tree(&self.shared.store, world.id()),
        };
        clerk.record(world);
        let thread = thread::Builder::new().name("keeper".into());
        self.threads.push(thread.spawn(move || clerk.run(&worlds))?);
        Ok(shelf)
    }

    /// Keeps a world's objects for as long as anyone holds it.
    pub fn spare(&self, world: &Arc<World>) {
        self.shared.spare(world);
    }

    #[cfg(test)]
    pub fn prune_now(&self) {
        self.shared.prune(Duration::ZERO);
    }
}

/// It waits for every shelf to be dropped, and for what was on it to be synced.
impl Drop for Keeper {
    fn drop(&mut self) {
        for thread in self.threads.drain(..) {
            let _ = thread.join();
        }
    }
}

impl Shelf {
    pub fn scanned(&self, snapshot: Option<Snapshot>) {
        let mut in_use = self.shared.in_use.lock();
        in_use.on_disk.insert(self.id.clone(), snapshot);
        in_use.scanned.insert(self.id.clone(), Instant::now());
    }

    pub fn keep(&self, world: Arc<World>) {
        self.shared.spare(&world);
        // The thread ends before the shelf only by a panic, which has been shown.
        let _ = self.worlds.send((world, Instant::now()));
    }
}

impl Shared {
    fn spare(&self, world: &Arc<World>) {
        let worlds = &mut self.in_use.lock().worlds;
        worlds.retain(|world| world.strong_count() > 0);
        worlds.push(Arc::downgrade(world));
    }

    fn spared(&self) -> Option<Vec<Snapshot>> {
        let in_use = self.in_use.lock();
        let mut spared = in_use.on_disk.values().cloned().collect::<Option<Vec<_>>>()?;
        let held = in_use.worlds.iter().filter_map(Weak::upgrade);
        spared.extend(held.map(|world| world.published().clone()));
        spared.extend(self.published.all());
        Some(spared)
    }

    /// Long enough to spare all that a scan under way has stored.
    fn grace(&self) -> Duration {
        let earliest = self.in_use.lock().scanned.values().min().copied();
        earliest.map_or(GRACE, |ended| GRACE.min(ended.elapsed() + MARGIN))
    }

    fn prune(&self, grace: Duration) {
        match self.spared().map(|spared| self.store.prune(&spared, grace)) {
            Some(Ok(pruned)) => debug!("pruned {} objects from the content store", pruned.objects),
            Some(Err(error)) => warn!("the content store was not pruned: {error}"),
            None => {}
        }
    }
}

struct Clerk {
    shared: Arc<Shared>,
    folder_name: Option<String>,
    recorded: Option<Snapshot>,
}

impl Clerk {
    fn run(mut self, worlds: &Receiver<(Arc<World>, Instant)>) {
        // Other worlds may be at their first scans, of which nothing is known yet.
        self.shared.prune(GRACE);
        let (mut next_pruning, mut roots) = (Instant::now() + GRACE, 0);
        loop {
            if Instant::now() >= next_pruning || roots >= ROOTS_A_PRUNING {
                self.shared.prune(self.shared.grace());
                (next_pruning, roots) = (Instant::now() + GRACE, 0);
            }
            match worlds.recv_timeout(next_pruning.saturating_duration_since(Instant::now())) {
                Ok((world, announced)) => {
                    thread::sleep(HEAD_START.saturating_sub(announced.elapsed()));
                    self.record(&world);
                    roots += 1;
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn record(&mut self, world: &World) {
        let (before, folder_name) = (self.recorded.as_ref(), self.folder_name.as_deref());
        match archive::record(&self.shared.store, world, before, folder_name) {
            Ok(()) => self.recorded = Some(world.published().clone()),
            Err(error) => warn!("{}: its root was not synced: {error}", world.id()),
        }
    }
}
