//! Takes a change on disk to the rooms. It runs on the watcher's thread, where no tick waits for it.

use std::{sync::Arc, time::Instant};

use tokio::sync::watch;
use tracing::{info, warn};

use super::{
    Metrics,
    worlds::{Report, history::History, keeper::Shelf},
};
use crate::{
    content::{self, Published, Scan, Store},
    format::Diagnostic,
    room::Edition,
    world::World,
};

/// The most problems that are shown at once. Errors come first.
const MAX_PROBLEMS: usize = 50;

type Loaded = Result<World, Vec<Diagnostic>>;

pub struct Reloader {
    pub editions: watch::Sender<Edition>,
    pub history: History,
    pub store: Store,
    pub published: Published,
    pub metrics: Arc<Metrics>,
    pub report: Report,
    pub shelf: Shelf,
}

impl Reloader {
    pub fn reload(&self, scan: Result<Scan, content::Error>) {
        let began = Instant::now();
        let old = self.editions.borrow().clone();
        self.shelf.scanned(scan.as_ref().ok().map(|scan| scan.snapshot.clone()));
        let (loaded, skipped) = match scan {
            Ok(scan) => (self.load(&scan, &old.world), scan.warnings),
            Err(error) => (Err(unscanned(&error)), Vec::new()),
        };
        let problems: Arc<[_]> = problems(&loaded, &skipped).into();
        let is_valid = loaded.is_ok();
        let world = loaded.map_or_else(|_| old.world.clone(), Arc::new);
        let (id, is_new) = (world.id(), world.root() != old.world.root());

        // A client may ask for the root's objects and changes as soon as it hears of it.
        if is_new {
            self.published.announce(id, world.published());
            self.history.record(Some(&old.world), &world);
        }
        self.editions.send_replace(Edition { world: world.clone(), problems: problems.clone() });
        self.metrics.reload_time.observe(began.elapsed().as_secs_f64());

        if problems != old.problems {
            (self.report)(&problems);
        }
        if !is_valid {
            self.metrics.failed_reloads.inc();
            warn!("{id}: the change is not published, and the last good world runs on");
        } else if is_new {
            info!("{id}: the root is now {:.12}, after {:.1?}", world.root(), began.elapsed());
            self.shelf.keep(world.clone());
        } else if old.problems.iter().any(Diagnostic::is_error) {
            info!("{id}: mended");
        }
    }

    fn load(&self, scan: &Scan, old: &World) -> Loaded {
        let world = World::load(&scan.snapshot, &self.store, Some(old))?;
        if world.id() != old.id() {
            let message = format!("the id changed from `{}` to `{}`", old.id(), world.id());
            let help = "Rooms belong to a world's id. Change it back, or restart the server to \
                host this as another world.";
            return Err(vec![Diagnostic::error("world/world.toml", message).with_help(help)]);
        }
        Ok(world)
    }
}

pub fn problems(loaded: &Loaded, skipped: &[content::Warning]) -> Vec<Diagnostic> {
    let found = loaded.as_ref().map_or_else(Vec::as_slice, |world| world.warnings());
    let mut skipped = skipped
        .iter()
        .map(|warning| Diagnostic::warning(&warning.path, format!("skipped: {}", warning.reason)));
    let mut problems: Vec<_> = found.to_vec();
    problems.sort_by_key(|problem| !problem.is_error());
    // What was skipped may be why files are missing, so some of it comes before any error.
    problems.splice(..0, skipped.by_ref().take(MAX_PROBLEMS / 5));
    problems.extend(skipped);
    if let more @ 1.. = problems.len().saturating_sub(MAX_PROBLEMS) {
        problems.truncate(MAX_PROBLEMS);
        problems.push(Diagnostic::warning("world", format!("more problems are not shown: {more}")));
    }
    problems
}

pub fn unscanned(error: &content::Error) -> Vec<Diagnostic> {
    vec![Diagnostic::error("world", error.to_string())]
}
