//! Real folders, under failures of the system's events that a test can't bring about.

use std::{fs, path::Path};

use notify::{ErrorKind, Event, EventKind, Watcher as _, event::Flag};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
use tempfile::TempDir;

use super::*;
use crate::content::{Hash, scope::Scope};

const PATIENCE: Duration = Duration::from_secs(60);
const SILENT: AddWatch = |_, _, _| Ok(());

struct Watched {
    watcher: Watcher,
    scans: Receiver<Result<Scan, Error>>,
    dir: TempDir,
}

fn write(dir: &Path, path: &str, text: &str) {
    fs::create_dir_all(dir.join(path).parent().unwrap()).unwrap();
    fs::write(dir.join(path), text).unwrap();
}

impl Watched {
    fn new(options: WatchOptions) -> Self {
        let (dir, (sender, scans)) = (TempDir::new().unwrap(), mpsc::channel());
        ["assets/a", "world/a"].iter().for_each(|path| write(dir.path(), path, "old"));
        let scanner = Scanner::new(dir.path()).only(["assets", "world"]);
        let watcher = Watcher::spawn_with(scanner, options, move |scan| drop(sender.send(scan)));
        scans.recv_timeout(PATIENCE).unwrap().unwrap();
        Self { watcher: watcher.unwrap(), scans, dir }
    }

    fn shows(&self, path: &str, text: &str) {
        let next = || self.scans.recv_timeout(PATIENCE).expect("it was missed").unwrap().snapshot;
        while next().file(path).map(|file| file.hash) != Some(Hash::of(text.as_bytes())) {}
    }

    fn saves(&self, path: &str) {
        write(self.dir.path(), path, "new");
        self.shows(path, "new");
    }
}

/// Refuses the first of the two folders.
const EXHAUSTED: AddWatch = |watcher, path, mode| match path.ends_with("assets") {
    true => Err(notify::Error::new(ErrorKind::MaxFilesWatch)),
    false => watcher.watch(path, mode),
};

#[test]
fn past_the_limit_of_watches_the_sweep_takes_over() {
    Watched::new(WatchOptions { add_watch: EXHAUSTED, ..Default::default() }).saves("assets/a");
}

#[test]
fn a_folder_that_can_not_be_watched_costs_the_others_no_events() {
    let options = WatchOptions { add_watch: EXHAUSTED, sweep: Duration::MAX, events: true };
    Watched::new(options).saves("world/a");
}

#[test]
fn a_mount_that_takes_watches_and_sends_no_events_is_swept() {
    let watched = Watched::new(WatchOptions { add_watch: SILENT, ..Default::default() });
    ["world/a", "assets/new/b"].iter().for_each(|path| watched.saves(path));
}

#[test]
fn an_overflow_of_the_kernels_queue_brings_a_look_at_everything() {
    let watched =
        Watched::new(WatchOptions { add_watch: SILENT, sweep: Duration::MAX, events: true });
    write(watched.dir.path(), "world/a", "new");
    let overflow = Event::new(EventKind::Other).set_flag(Flag::Rescan);
    watched.watcher.inbox.receive(Ok(overflow), watched.dir.path(), &Scope::default());
    watched.shows("world/a", "new");
}

/// A look at one path takes short cuts, which must never show.
#[test]
fn a_look_at_each_changed_path_equals_a_first_scan() {
    let paths = ["a", "b", "d", "d/a", "d/b", "d/e", "d/e/a", "é", "e\u{301}", "é/a", "e\u{301}/b"];
    let (dir, mut rng) = (TempDir::new().unwrap(), Xoshiro256PlusPlus::seed_from_u64(1));
    let mut scanner = Scanner::new(dir.path());
    for step in 0..1500 {
        let hint = *paths.choose(&mut rng).unwrap();
        let path = dir.path().join(hint);
        // Where the disk refuses, as for a file in a file, nothing has changed.
        let _ = match rng.random_range(0..8) {
            0 | 1 => fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)),
            2 => fs::create_dir(&path),
            _ => fs::write(&path, "x".repeat(rng.random_range(0..120))),
        };
        let looked = scanner.look(&Look { everywhere: false, hints: &[hint.into()], busy: &[] });
        let first = Scanner::new(dir.path()).scan();
        assert_eq!(looked.ok().map(|it| it.scan), first.ok(), "step {step}");
    }
}

#[test]
fn a_sweep_goes_on_past_a_save_and_suspects_no_folder_that_kept_its_names() {
    let dir = TempDir::new().unwrap();
    ["same/a", "less/a", "less/b", "more/a"].iter().for_each(|path| write(dir.path(), path, "old"));
    let mut scanner = Scanner::new(dir.path());
    scanner.scan().unwrap();
    fs::remove_file(dir.path().join("less/b")).unwrap();
    write(dir.path(), "more/new/a", "new");

    let (mut sweep, saved) = (Sweep::new(), ["same/a".into()]);
    while !sweep.is_done() {
        sweep.step(&scanner);
        scanner.look(&Look { everywhere: false, hints: &saved, busy: &[] }).unwrap();
    }
    let mut folders = sweep.suspects.clone();
    folders.retain(|path| dir.path().join(path).is_dir());
    folders.sort();
    assert_eq!(folders, ["less", "more/new"].map(Path::new));
    let looked = scanner.look(&Look { everywhere: false, hints: &sweep.suspects, busy: &[] });
    assert_eq!(looked.unwrap().scan, Scanner::new(dir.path()).scan().unwrap());
}
