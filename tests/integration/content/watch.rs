//! The ways in which people save. Each must end with the reported root equal to the disk.

use std::{
    fs::{self, File},
    io::Write,
    path::PathBuf,
    sync::mpsc::{self, Receiver, Sender},
    thread::sleep,
    time::{Duration, Instant, SystemTime},
};

use runeloom::content::{Error, Hash, Scan, Scanner, Snapshot, Store, WatchOptions, Watcher};

use crate::support::{Folder, shell};

const PATIENCE: Duration = Duration::from_secs(60);
const RULE: &str = "world/rules/shade.luau";

/// What the watcher has to go by.
#[derive(Clone, Copy, PartialEq)]
enum By {
    /// With no sweep to hide a missed event.
    Events,
    /// As on a mount that sends no events, or once the system's watches are used up.
    Sweep,
    Both,
}

struct Watched {
    /// Dropping it lets a watcher that waits for it go on.
    gate: Option<Sender<()>>,
    _watcher: Watcher,
    scans: Receiver<Result<Scan, Error>>,
    last: Snapshot,
    store: Store,
    folder: Folder,
}

impl Watched {
    fn new(by: By) -> Self {
        let mut watched = Self::held_in_its_first_call(by);
        watched.gate = None;
        watched
    }

    fn held_in_its_first_call(by: By) -> Self {
        let (folder, store) = (Folder::empty(), Store::memory());
        folder.write(&format!("project/{RULE}"), "one");
        folder.write("project/assets/wisp.svg", "<svg/>");
        let mut options = WatchOptions::default();
        options.events = by != By::Sweep;
        options.sweep = if by == By::Events { Duration::MAX } else { Duration::from_millis(100) };
        let ((sender, scans), (gate, opened)) = (mpsc::channel(), mpsc::channel());
        let on_change = move |scan| {
            let _ = sender.send(scan);
            let _ = opened.recv();
        };
        let watcher =
            Watcher::spawn_with(scanner(&folder).store(store.clone()), options, on_change);
        let last = scans.recv_timeout(PATIENCE).unwrap().unwrap().snapshot;
        Self { gate: Some(gate), _watcher: watcher.unwrap(), scans, last, store, folder }
    }

    fn at(&self, path: &str) -> PathBuf {
        self.folder.path().join("project").join(path)
    }

    fn write(&self, path: &str, text: &str) {
        self.folder.write(&format!("project/{path}"), text);
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.at(from), self.at(to)).unwrap();
    }

    fn shell(&self, script: &str) {
        shell(&self.at(""), script);
    }

    #[track_caller]
    fn next(&self) -> Result<Scan, Error> {
        self.scans.recv_timeout(PATIENCE).expect("the watcher missed a change")
    }

    /// Waits for the root that is on disk, and returns every snapshot up to it.
    #[track_caller]
    fn catches_up(&mut self) -> Vec<Snapshot> {
        let on_disk = scanner(&self.folder).scan().unwrap().snapshot;
        assert_ne!(self.last, on_disk, "the test changed nothing");
        let mut seen = Vec::new();
        while self.last != on_disk {
            if let Ok(scan) = self.next() {
                self.last = scan.snapshot.clone();
                seen.push(scan.snapshot);
            }
        }
        for (path, file) in on_disk.files("") {
            assert!(
                self.store.get(file.hash).unwrap().unwrap() == fs::read(self.at(&path)).unwrap()
            );
        }
        seen
    }

    /// Makes `save` until it is done within `limit`, and returns the snapshots that it then gave.
    /// On a busy machine a save can stall for so long that its first half rightly counts.
    #[track_caller]
    fn promptly(&mut self, limit: Duration, save: impl Fn(&Self, &str)) -> Vec<Snapshot> {
        for attempt in 0..100 {
            let start = Instant::now();
            save(self, &format!("version {attempt}"));
            let was_prompt = start.elapsed() < limit;
            let seen = self.catches_up();
            if was_prompt {
                return seen;
            }
        }
        panic!("no save was done within {limit:?}");
    }

    #[track_caller]
    fn gives_one_root(&mut self, limit: Duration, save: impl Fn(&Self, &str)) {
        assert_eq!(self.promptly(limit, save).len(), 1, "half a save was reported");
    }
}

fn scanner(folder: &Folder) -> Scanner {
    Scanner::new(folder.path().join("project")).only(["world", "assets"])
}

fn each_way(test: impl Fn(Watched)) {
    [By::Events, By::Sweep].into_iter().for_each(|by| test(Watched::new(by)));
}

const AT_ONCE: Duration = Duration::from_millis(20);

#[test]
fn a_write_in_place() {
    each_way(|mut world| world.gives_one_root(AT_ONCE, |world, text| world.write(RULE, text)));
}

#[test]
fn truncate_pause_then_write() {
    let (pause, limit) = (Duration::from_millis(200), Duration::from_millis(400));
    each_way(|mut world| {
        world.gives_one_root(limit, |world, text| {
            world.write(RULE, "");
            sleep(pause);
            world.write(RULE, text);
        });
    });
}

#[cfg(target_os = "linux")]
#[test]
fn a_slow_write_shows_only_once_the_file_is_closed() {
    Watched::new(By::Both).gives_one_root(Duration::from_millis(1500), |world, text| {
        let mut file = File::create(world.at(RULE)).unwrap();
        for part in [text, " and the rest"] {
            sleep(Duration::from_millis(300));
            file.write_all(part.as_bytes()).unwrap();
        }
    });
}

#[test]
fn a_file_that_stays_empty_or_open_shows_in_the_end() {
    let mut world = Watched::new(By::Events);
    world.write(RULE, "");
    world.catches_up();
    let mut file = File::create(world.at(RULE)).unwrap();
    file.write_all(b"never closed").unwrap();
    world.catches_up();
}

#[test]
fn a_save_as_vim_makes_it() {
    each_way(|mut world| {
        world.gives_one_root(AT_ONCE, |world, text| {
            world.write("world/rules/4913", "");
            fs::remove_file(world.at("world/rules/4913")).unwrap();
            world.rename(RULE, &format!("{RULE}~"));
            world.write(RULE, text);
            fs::remove_file(world.at(&format!("{RULE}~"))).unwrap();
        });
    });
}

#[test]
fn a_save_as_jetbrains_makes_it() {
    let [new, old] = ["tmp", "old"].map(|end| format!("{RULE}___jb_{end}___"));
    each_way(|mut world| {
        world.gives_one_root(AT_ONCE, |world, text| {
            world.write(&new, text);
            world.rename(RULE, &old);
            world.rename(&new, RULE);
            fs::remove_file(world.at(&old)).unwrap();
        });
    });
}

#[test]
fn a_save_by_renaming_a_temporary_file_with_an_ordinary_name() {
    each_way(|mut world| {
        world.shell(&format!("sed -i~ s/one/two/ {RULE}"));
        world.catches_up();
        world.gives_one_root(AT_ONCE, |world, text| {
            world.write("world/rules/sedX7k2Qp", text);
            sleep(AT_ONCE / 4);
            world.rename("world/rules/sedX7k2Qp", RULE);
        });
    });
}

#[test]
fn delete_and_create_again() {
    each_way(|mut world| {
        world.gives_one_root(AT_ONCE, |world, text| {
            fs::remove_file(world.at(RULE)).unwrap();
            sleep(AT_ONCE / 4);
            world.write(RULE, text);
        });
        fs::remove_file(world.at(RULE)).unwrap();
        world.catches_up();
    });
}

#[test]
fn a_change_that_keeps_the_size_and_the_time_or_sets_an_older_one() {
    each_way(|mut world| {
        let unchanged = world.at(RULE).metadata().unwrap().modified().unwrap();
        for (text, time) in [("two", unchanged), ("six", SystemTime::UNIX_EPOCH)] {
            let mut file = File::options().write(true).open(world.at(RULE)).unwrap();
            file.write_all(text.as_bytes()).unwrap();
            file.set_modified(time).unwrap();
            drop(file);
            world.catches_up();
        }
    });
}

#[test]
fn many_saves_in_a_row_end_on_the_last() {
    each_way(|mut world| {
        let saves = |world: &Watched, text: &str| {
            (0..50).for_each(|n| world.write(RULE, &format!("{text}.{n}")));
        };
        for snapshot in world.promptly(Duration::from_millis(400), saves) {
            assert_ne!(snapshot.file(RULE).unwrap().size, 0, "half a save was reported");
        }
    });
}

#[test]
fn a_new_folder_filled_at_once_and_then_renamed() {
    each_way(|mut world| {
        (0..40).for_each(|n| world.write(&format!("assets/new/{}/{n}.svg", n % 4), "new"));
        world.catches_up();
        world.gives_one_root(AT_ONCE, |world, name| {
            let old = world.last.files("assets").remove(0).0;
            let old: Vec<_> = old.split('/').take(2).collect();
            world.rename(&old.join("/"), &format!("assets/{name}"));
        });
        world.write(&world.last.files("assets")[0].0, "changed under its new name");
        world.catches_up();
    });
}

#[test]
fn a_top_folder_replaced_is_still_watched() {
    each_way(|mut world| {
        for script in [
            "cp -R world next; echo a > next/a; mv world old; mv next world",
            "rm -r world; cp -R old world",
            "rm -r world",
        ] {
            world.shell(script);
            world.catches_up();
            for text in [script, "a later save"] {
                world.write(RULE, text);
                world.catches_up();
            }
        }
    });
}

#[test]
fn the_whole_project_replaced() {
    let mut world = Watched::new(By::Events);
    fs::rename(world.at(""), world.folder.path().join("old")).unwrap();
    assert!(world.next().unwrap_err().to_string().contains("can't read"));

    world = Watched::new(By::Both);
    fs::remove_dir_all(world.at("")).unwrap();
    while world.next().is_ok() {}
    for text in ["anew", "a later save"] {
        world.write(RULE, text);
        world.catches_up();
    }
}

#[test]
fn a_checkout_of_a_thousand_files_gives_a_handful_of_roots() {
    let mut world = Watched::new(By::Both);
    world.shell("git init -q; git config user.name test; git config user.email test@example.com");
    for text in ["old", "new"] {
        (0..1000).for_each(|n| world.write(&format!("assets/{}/{n}.svg", n % 10), text));
        world.shell(&format!("git add .; git commit -qm {text}"));
        world.catches_up();
    }
    let start = Instant::now();
    world.shell("git checkout -q HEAD~");
    // Only a checkout that stalls can be taken for two.
    let stalls = start.elapsed().as_millis() as usize / 400;
    let roots = world.catches_up().len();
    assert!(roots <= 3 + stalls, "{roots} roots");
}

#[test]
fn scratch_files_touches_and_reads_give_no_root() {
    let mut world = Watched::new(By::Both);
    world.shell(&format!(
        "for name in .x.swp x~ '#x#' 4913 x___jb_old___ .DS_Store Thumbs.db ../notes; do
             echo scratch > world/$name
         done
         mkdir world/empty; touch {RULE}; chmod 600 {RULE}; cat {RULE}"
    ));
    assert!(world.scans.recv_timeout(Duration::from_millis(500)).is_err());
    world.write(RULE, "two");
    assert_eq!(world.catches_up().len(), 1);
}

#[test]
fn an_overflowed_event_queue_loses_nothing() {
    let mut world = Watched::held_in_its_first_call(By::Events);
    for n in 0..6000 {
        world.write(["assets/a.svg", "assets/b.svg"][n % 2], "busy");
    }
    world.write(RULE, "after the queue was full");
    world.gate = None;
    world.catches_up();
}

#[test]
fn the_sweep_finds_a_change_that_sends_no_event() {
    let mut world = Watched::new(By::Both);
    let elsewhere = world.folder.path().join("hard-link");
    fs::hard_link(world.at(RULE), &elsewhere).unwrap();
    fs::write(elsewhere, "two").unwrap();
    world.catches_up();
}

#[cfg(target_os = "linux")]
#[test]
fn an_error_or_a_warning_is_reported_once_and_so_is_its_end() {
    each_way(|world| {
        world.write("assets/Wisp.svg", "<svg/>");
        assert!(matches!(world.next(), Err(Error::Collision { .. })));
        fs::remove_file(world.at("assets/Wisp.svg")).unwrap();
        assert_eq!(world.next().unwrap().snapshot, world.last);

        std::os::unix::fs::symlink("wisp.svg", world.at("assets/link")).unwrap();
        assert_eq!(world.next().unwrap().warnings[0].path, "assets/link");
        fs::remove_file(world.at("assets/link")).unwrap();
        assert_eq!(world.next().unwrap().warnings, []);
    });
}

#[test]
fn a_save_between_the_first_scan_and_the_watch_is_not_missed() {
    let folder = Folder::empty();
    folder.write("a", "one");
    let mut scanner = Scanner::new(folder.path());
    scanner.scan().unwrap();
    folder.write("a", "two");
    let (sender, scans) = mpsc::channel();
    let watcher = Watcher::spawn(scanner, move |scan| drop(sender.send(scan))).unwrap();
    let scan = scans.recv_timeout(PATIENCE).unwrap().unwrap();
    assert_eq!(scan.snapshot.file("a").unwrap().hash, Hash::of(b"two"));

    drop(watcher);
    assert_eq!(scans.try_recv().unwrap_err(), mpsc::TryRecvError::Disconnected);
}
