//! `runeloom publish`, and `runeloom sync publish`, `verify` and `prune`.

use std::{
    fs::{self, File},
    thread,
    time::{Duration, SystemTime},
};

use runeloom::content::{Hash, Store};

use super::{object_path, snapshot};
use crate::{server::Server, support::Folder};

const HOUR: Duration = Duration::from_secs(3600);

fn sync(folder: &Folder, args: &str) -> crate::support::Ran {
    folder.runeloom(["sync"].into_iter().chain(args.split(' ')))
}

fn stored(hash: Hash) -> String {
    format!("store/{}", object_path(hash))
}

#[test]
fn verify_names_each_fault_and_publishing_again_mends_it() {
    let folder = Folder::empty();
    folder.write("any/art/fox", "red");
    folder.write("any/owl", "white");
    let root = sync(&folder, "publish any store").succeeds();
    assert_eq!(root, sync(&folder, "hash any").succeeds());
    assert_eq!(root, folder.read("store/roots/main"));
    let sound = "The store is sound: 1 root, 4 objects.\n";
    assert_eq!(sync(&folder, "verify store").succeeds(), sound);

    folder.write(&stored(Hash::of(b"red")), "rod");
    fs::remove_file(folder.path().join(stored(Hash::of(b"white")))).unwrap();
    sync(&folder, "verify store").fails_with(&["`art/fox` is damaged", "`owl` is missing"]);
    folder.write(&stored(root.trim().parse().unwrap()), "");
    sync(&folder, "verify store").fails_with(&["root `main`", "damaged"]);
    sync(&folder, "publish any store").succeeds();
    assert_eq!(sync(&folder, "verify store").succeeds(), sound);

    let listing = format!("runeloom-tree 1\n{} 4 fox\n", Hash::of(b"red"));
    folder.write(&stored(Hash::of(listing.as_bytes())), &listing);
    folder.write("store/roots/odd", format!("{}\n", Hash::of(listing.as_bytes())));
    sync(&folder, "verify store").fails_with(&["root `odd`: `fox` has 3 bytes, not 4"]);
}

#[test]
fn a_mistyped_folder_gets_its_cause_and_no_store_is_made() {
    let folder = Folder::empty();
    sync(&folder, "publish absent store").fails_with(&["can't read absent"]);
    sync(&folder, "publish . .").fails_with(&["its own store"]);
    sync(&folder, "verify store").fails_with(&["`store` is no store"]);
    sync(&folder, "prune .").fails_with(&["`.` is no store"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);

    folder.write("fox", "red");
    let root = sync(&folder, "hash .").succeeds();
    for _ in 0..2 {
        assert_eq!(sync(&folder, "publish . store").succeeds(), root);
    }
}

#[test]
fn prune_removes_only_what_no_root_needs() {
    let folder = Folder::empty();
    for (text, name) in [("red", "other"), ("grey", "main"), ("white", "main")] {
        folder.write("any/fox", text);
        sync(&folder, &format!("publish any store --name {name}")).succeeds();
    }
    let draft = folder.write("store/.draft-x", "left behind");
    folder.write("store/objects/00/notes", "mine");
    assert_eq!(sync(&folder, "prune store --grace 3600").succeeds(), "Removed 0 objects, 0 B.\n");

    let broken = folder.write("store/roots/broken", format!("{}\n", Hash::of(b"?")));
    sync(&folder, "prune store").fails_with(&["has no object"]);
    fs::remove_file(broken).unwrap();
    assert_eq!(sync(&folder, "prune store").succeeds(), "Removed 2 objects, 102 B.\n");
    assert!(!draft.exists() && !folder.path().join(stored(Hash::of(b"grey"))).exists());
    assert_eq!(folder.read("store/objects/00/notes"), "mine");
    assert_eq!(
        sync(&folder, "verify store").succeeds(),
        "The store is sound: 2 roots, 4 objects.\n"
    );
}

#[test]
fn a_trees_grace_starts_when_it_gives_way() {
    let folder = Folder::empty();
    let store = Store::open(folder.path().join("store")).unwrap();
    let publish =
        |text| store.publish("main", || Ok(snapshot(&store, &[("art/fox", text)]))).unwrap();
    let trees = ["forgotten", "spared", "replaced"].map(publish);
    for tree in &trees {
        for hash in [tree.root(), tree.folder("art").unwrap().hash, tree.files("")[0].1.hash] {
            let file = File::options().write(true).open(folder.path().join(stored(hash))).unwrap();
            file.set_modified(SystemTime::now() - 2 * HOUR).unwrap();
        }
    }
    publish("current");
    assert_eq!(store.prune(&trees[1..2], HOUR).unwrap().objects, 3);
    let holds = |text: &str| store.get(Hash::of(text.as_bytes())).unwrap().is_some();
    assert_eq!(
        ["forgotten", "spared", "replaced", "current"].map(holds),
        [false, true, true, true]
    );
}

#[test]
fn a_prune_never_takes_what_a_publish_is_writing() {
    let folder = Folder::empty();
    let open = || Store::open(folder.path()).unwrap();
    let (store, other) = (open(), open());
    thread::scope(|scope| {
        let publisher = scope.spawn(|| {
            for n in 0..10 {
                store.publish("main", || Ok(snapshot(&store, &[("a/b", &n.to_string())]))).unwrap();
                assert_eq!(store.verify().unwrap().faults, [""; 0]);
            }
        });
        while !publisher.is_finished() {
            other.prune(&[], Duration::ZERO).unwrap();
        }
    });
}

#[test]
fn publish_writes_the_served_tree_and_nothing_else() {
    let folder = Folder::empty();
    folder.runeloom(["init", "fen"]).succeeds();
    folder.write("fen/diary", "private");
    let root = folder.runeloom(["publish", "fen", "store"]).succeeds();
    let server = Server::start(&folder, &["serve", "fen"]);
    assert_eq!(
        (server.get("/content/roots/fen").text(), &folder.read("store/roots/fen")),
        (&*root, &root)
    );
    let solution = folder.read("fen/world/solutions/first-light.toml");
    assert!(!folder.path().join(stored(Hash::of(solution.as_bytes()))).exists());
    sync(&folder, "verify store").succeeds();
    assert_eq!(sync(&folder, "prune store").succeeds(), "Removed 0 objects, 0 B.\n");

    folder.write("fen/world/rules/creatures/shade.luau", "return {");
    folder.runeloom(["publish", "fen", "store"]).fails_with(&["shade.luau"]);
    assert_eq!(folder.read("store/roots/fen"), root);
}
