//! The store on disk, and the part of it that is served.

use std::fs;

use runeloom::content::{Hash, Published, RECENT_ROOTS, Snapshot, Store};

use super::{object_path, snapshot};
use crate::support::Folder;

#[test]
fn a_store_is_plain_files_and_opens_again() {
    let folder = Folder::empty();
    let store = Store::open(folder.path()).unwrap();
    let tree = snapshot(&store, &[("art/fox", "red")]);
    assert_eq!(store.root("main").unwrap(), None);
    tree.save(&store).unwrap();
    store.set_root("main", tree.root()).unwrap();

    assert_eq!(folder.read("roots/main"), format!("{}\n", tree.root()));
    assert_eq!(folder.read(&object_path(Hash::of(b"red"))), "red");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2, "a draft was left behind");
    let permissions = |path| fs::metadata(folder.path().join(path)).unwrap().permissions();
    folder.write("usual", "");
    assert_eq!(permissions("roots/main"), permissions("usual"), "a web server must read it");

    let store = Store::open(folder.path()).unwrap();
    let loaded = Snapshot::load(&store, store.root("main").unwrap().unwrap()).unwrap();
    assert_eq!(loaded.files(""), tree.files(""));
    assert_eq!(store.get(Hash::of(b"blue")).unwrap(), None);
}

#[test]
fn a_damaged_object_is_never_returned_and_is_mended_by_the_next_put() {
    let folder = Folder::empty();
    let store = Store::open(folder.path()).unwrap();
    let hash = store.put("red".into()).unwrap();
    for put in
        [|store: &Store| store.put("red".into()), |store: &Store| store.put_from(&b"red"[..])]
    {
        folder.write(&object_path(hash), "\0\0\0");
        assert!(store.get(hash).unwrap_err().to_string().contains("damaged"));
        assert_eq!(put(&store).unwrap(), hash);
        assert_eq!(store.get(hash).unwrap().unwrap(), "red");
    }
}

#[test]
fn a_wrong_root_or_root_name_is_an_error() {
    let folder = Folder::empty();
    let store = Store::open(folder.path()).unwrap();
    for name in ["", "..", "../usual", "a/b"] {
        assert!(store.root(name).is_err() && store.set_root(name, Hash::of(b"")).is_err());
    }
    folder.write("roots/main", "abc\n");
    assert!(store.root("main").unwrap_err().to_string().contains("64 lowercase hex digits"));
}

#[test]
fn only_published_trees_are_served() {
    let store = Store::memory();
    let all = snapshot(&store, &[("world/level", "open"), ("world/solutions/a", "secret")]);
    let unpublished = snapshot(&store, &[("world/level", "broken")]);
    all.save(&store).unwrap();
    let (tree, published) = (all.without("world/solutions"), Published::new(store));
    published.announce("base", &tree);

    assert_eq!(published.root("base"), Some(tree.root()));
    for hash in [tree.root(), tree.folder("world").unwrap().hash, Hash::of(b"open")] {
        assert_eq!(Hash::of(&published.get(hash).unwrap().unwrap()), hash);
    }
    let solutions = all.folder("world/solutions").unwrap().hash;
    for hash in
        [all.root(), solutions, unpublished.root(), Hash::of(b"secret"), Hash::of(b"broken")]
    {
        assert_eq!(published.get(hash).unwrap(), None);
    }
}

#[test]
fn an_object_is_served_while_any_recent_root_holds_it() {
    let store = Store::memory();
    let published = Published::new(store.clone());
    let version = |n: usize| snapshot(&store, &[("art/fox", "kept"), ("level", &n.to_string())]);
    published.announce("other", &snapshot(&store, &[("copy", "1")]));
    (0..RECENT_ROOTS).for_each(|n| published.announce("base", &version(n)));
    assert!(published.contains(version(0).root()) && published.contains(Hash::of(b"0")));

    (0..2).for_each(|n| published.announce("base", &version(RECENT_ROOTS + n)));
    assert_eq!(published.recent("base").len(), RECENT_ROOTS);
    assert!(!published.contains(version(0).root()) && !published.contains(Hash::of(b"0")));
    assert!(!published.contains(version(1).root()) && published.contains(Hash::of(b"1")));
    assert!(published.contains(Hash::of(b"kept")));
}
