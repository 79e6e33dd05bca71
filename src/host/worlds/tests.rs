//! Real folders under a store that outlives its host.

use std::{
    fs, thread,
    time::{Duration, Instant},
};

use tempfile::TempDir;

use super::*;
use crate::content::{Hash, RECENT_ROOTS};

fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    for (path, bytes) in crate::embedded::world_files() {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn host(folder: &TempDir, store: &Store) -> Worlds {
    let mut worlds = Worlds::new(store.clone(), Arc::new(Metrics::new()), |_| {});
    worlds.add_folder(folder.path()).unwrap();
    worlds
}

fn latest(worlds: &Worlds) -> Arc<World> {
    worlds.all().next().unwrap()
}

fn until(mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(60));
        thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn a_deleted_level_is_remembered_until_it_returns() {
    let (folder, store) = (folder(), Store::memory());
    let path = |level: &str| folder.path().join(format!("world/levels/{level}.toml"));
    let text = fs::read(path("the-bend")).unwrap();
    let worlds = host(&folder, &store);
    let (id, first) = (latest(&worlds).id().clone(), latest(&worlds).root());
    fs::remove_file(path("the-bend")).unwrap();
    until(|| latest(&worlds).root() != first);
    let second = latest(&worlds).root();
    assert_eq!(worlds.last_with_level(&id, &"the-bend".parse().unwrap()).unwrap().root(), first);
    drop(worlds);
    fs::remove_file(path("the-sign")).unwrap();

    let copy = |worlds: &Worlds, level: &str| {
        worlds.keeper.prune_now();
        worlds.last_with_level(&id, &level.parse().unwrap()).map(|world| world.root())
    };
    let worlds = host(&folder, &store);
    assert_eq!(copy(&worlds, "the-bend"), Some(first));
    assert_eq!(copy(&worlds, "the-sign"), Some(second));
    drop(worlds);
    fs::write(path("the-bend"), text).unwrap();
    let roots = store.root_names().unwrap().len();
    let worlds = host(&folder, &store);
    assert_eq!(copy(&worlds, "the-bend"), Some(latest(&worlds).root()));
    assert_eq!(store.root_names().unwrap().len(), roots - 1);
}

#[test]
fn pruning_spares_recent_roots_held_worlds_and_what_is_on_disk() {
    let (folder, store) = (folder(), Store::memory());
    let worlds = host(&folder, &store);
    let save = |version: usize| {
        let text = version.to_string();
        fs::write(folder.path().join("assets/note.txt"), &text).unwrap();
        let hash = || latest(&worlds).published().file("assets/note.txt").map(|it| it.hash);
        until(|| hash() == Some(Hash::of(text.as_bytes())));
        latest(&worlds)
    };
    let in_a_room = save(0);
    (1..=RECENT_ROOTS + 1).for_each(|version| drop(save(version)));
    let id = in_a_room.id();
    until(|| store.root(id).unwrap() == Some(latest(&worlds).root()));
    fs::write(folder.path().join("world/rules/runes/odd.luau"), "not Luau").unwrap();
    until(|| worlds.follow(id).unwrap().borrow().problems.iter().any(Diagnostic::is_error));

    worlds.keeper.prune_now();
    let has = |text: &str| store.get(Hash::of(text.as_bytes())).unwrap().is_some();
    assert_eq!(["0", "1", "2", "not Luau"].map(has), [true, false, true, true]);
    drop(in_a_room);
    worlds.keeper.prune_now();
    assert!(!has("0"));
}

#[test]
fn a_run_of_saves_is_pruned_without_waiting_out_the_grace() {
    let (folder, data) = (folder(), TempDir::new().unwrap());
    let store = Store::open(&data).unwrap();
    let worlds = host(&folder, &store);
    let stray = store.put("left by an earlier save".into()).unwrap();
    let hex = stray.to_string();
    let object = fs::File::open(data.path().join("objects").join(&hex[..2]).join(&hex[2..]));
    let a_while_ago = || std::time::SystemTime::now() - Duration::from_secs(90);
    object.unwrap().set_modified(a_while_ago()).unwrap();
    let mut version = 0;
    until(|| {
        version += 1;
        fs::write(folder.path().join("assets/note.txt"), version.to_string()).unwrap();
        let saved = Some(Hash::of(version.to_string().as_bytes()));
        until(|| latest(&worlds).published().file("assets/note.txt").map(|it| it.hash) == saved);
        store.get(stray).unwrap().is_none()
    });
    let note = latest(&worlds).published().file("assets/note.txt").unwrap().hash;
    assert!(store.get(note).unwrap().is_some());
}
