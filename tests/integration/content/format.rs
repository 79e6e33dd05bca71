//! Listings and snapshots.

use std::collections::BTreeMap;

use proptest::{prelude::*, test_runner::RngSeed};
use runeloom::content::{Error, Hash, MAX_DEPTH, Scanner, Snapshot, Store};

use super::{paths, snapshot};
use crate::support::{Folder, repository};

fn put(store: &Store, lines: &str) -> Hash {
    store.put(format!("runeloom-tree 1\n{lines}").into()).unwrap()
}

#[test]
fn a_listing_is_sorted_bytewise_with_a_folders_slash() {
    let store = Store::memory();
    let tree =
        snapshot(&store, &[("a0", "1"), ("a/x", "22"), ("a/y z", ""), ("a.b", "1"), ("B", "1")]);
    let [one, two, none] = ["1", "22", ""].map(|text| Hash::of(text.as_bytes()));
    let a = put(&store, &format!("{two} 2 x\n{none} 0 y z\n"));
    assert_eq!(
        tree.root(),
        put(&store, &format!("{one} 1 B\n{one} 1 a.b\n{a} 2 a/\n{one} 1 a0\n"))
    );
    assert_eq!(paths(&tree, ""), ["B", "a.b", "a/x", "a/y z", "a0"]);
    assert_eq!(paths(&tree, "a"), ["a/x", "a/y z"]);
    assert_eq!((tree.file("a"), tree.folder("a0"), tree.file("a/")), (None, None, None));
    assert_eq!(Snapshot::empty().root(), put(&store, ""));
}

#[test]
fn the_manuals_example_is_true() {
    let store = Store::memory();
    let tree = snapshot(&store, &[("fox.txt", "fox\n"), ("den/cub.txt", "cub\n")]);
    tree.save(&store).unwrap();
    let manual = std::fs::read_to_string(repository().join("docs/content.md")).unwrap();
    for folder in ["", "den"] {
        let hash = tree.folder(folder).unwrap().hash;
        let listing = String::from_utf8(store.get(hash).unwrap().unwrap().into()).unwrap();
        assert!(
            manual.contains(&listing) && manual.contains(&hash.to_string()),
            "{hash}\n{listing}"
        );
    }
}

#[test]
fn a_wrong_listing_is_refused_with_its_cause() {
    let store = Store::memory();
    let file = Hash::of(b"1");
    let (folder, empty) = (put(&store, &format!("{file} 1 a\n")), put(&store, ""));
    let upper = file.to_string().to_uppercase();
    for (lines, cause) in [
        (format!("{file} 1 a"), "no line feed"),
        (format!("{file} 1 a\r\n"), "control character"),
        (format!("{file} 1 a\n\n"), "line 3: a line is a hash"),
        (format!("{upper} 1 a\n"), "lowercase hex"),
        (format!("{file} 01 a\n"), "leading zero"),
        (format!("{file} +1 a\n"), "no sign"),
        (format!("{file} 99999999999999999999 a\n"), "a size is"),
        (format!("{file} {0} a\n{file} {0} b\n", u64::MAX), "bytes in all"),
        (format!("{file} 1 \n"), "is empty"),
        (format!("{folder} 1 ../\n"), "starts with a dot"),
        (format!("{file} 1 a/b\n"), "slash"),
        (format!("{file} 1 a\\b\n"), "backslash"),
        (format!("{file} 1 e\u{301}\n"), "NFC"),
        (format!("{file} 1 {}\n", "a".repeat(256)), "255 bytes"),
        (format!("{file} 1 b\n{file} 1 a\n"), "out of order"),
        (format!("{file} 1 a\n{file} 1 a\n"), "repeated"),
        (format!("{file} 1 A\n{file} 1 a\n"), "letter case"),
        (format!("{file} 1 a\n{folder} 1 a/\n"), "same name"),
        (format!("{folder} 2 a/\n"), "holds 1 bytes, not 2"),
        (format!("{empty} 0 a/\n"), "empty folder"),
        (format!("{file} 1 a/\n"), "has no object"),
    ] {
        let error = Snapshot::load(&store, put(&store, &lines)).unwrap_err().to_string();
        assert!(error.contains(cause), "{lines:?} gave: {error}");
    }
    let later_version = store.put("runeloom-tree 2\n".into()).unwrap();
    assert!(matches!(Snapshot::load(&store, later_version), Err(Error::BadListing { .. })));
}

#[test]
fn a_few_listings_cannot_expand_past_the_limits() {
    let store = Store::memory();
    let nest = |depth: usize, names: &[&str]| {
        let leaf = put(&store, &format!("{} 0 leaf\n", Hash::of(b"")));
        let root = (1..depth).fold(leaf, |below, _| {
            put(
                &store,
                &names.iter().map(|name| format!("{below} 0 {name}/\n")).collect::<String>(),
            )
        });
        Snapshot::load(&store, root).map_err(|error| error.to_string())
    };
    assert_eq!(nest(MAX_DEPTH, &["a"]).unwrap().files("").len(), 1);
    assert!(nest(MAX_DEPTH + 1, &["a"]).unwrap_err().contains("names in one path"));
    assert!(nest(MAX_DEPTH, &["a", "b", "c"]).unwrap_err().contains("files and folders"));
}

#[test]
fn a_path_that_no_listing_could_hold_is_refused() {
    let store = Store::memory();
    let tree = snapshot(&store, &[("art/fox", "")]);
    let deep = "a/".repeat(MAX_DEPTH) + "a";
    for path in ["", "/a", "a//b", "a/", "../a", "a\nb", "art/fox/ear", "art/FOX", "Art/x", &deep] {
        assert!(tree.with_files(&store, [(path.into(), "".into())]).is_err(), "{path:?}");
    }
}

fn files() -> impl Strategy<Value = BTreeMap<String, String>> {
    prop::collection::btree_map("((a|a-|b)/){0,3}(a\\.x|a0|é)", "[xy]{0,2}", 0..12)
}

fn with(tree: &Snapshot, store: &Store, files: &BTreeMap<String, String>) -> Snapshot {
    tree.with_files(store, files.clone().into_iter().map(|(path, text)| (path, text.into())))
        .unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn editing_scanning_and_loading_agree(old in files(), added in files(), gone in "(a|b)(/a|/a0)?") {
        let store = Store::memory();
        let before = with(&Snapshot::empty(), &store, &old);
        let after = with(&before.without(&gone), &store, &added);

        let mut new = old.clone();
        new.retain(|path, _| *path != gone && !path.starts_with(&format!("{gone}/")));
        new.extend(added);
        let folder = Folder::empty();
        new.iter().for_each(|(path, text)| drop(folder.write(path, text)));
        prop_assert_eq!(&Scanner::new(folder.path()).scan().unwrap().snapshot, &after);

        after.save(&store).unwrap();
        let loaded = Snapshot::load(&store, after.root()).unwrap();
        prop_assert_eq!(paths(&loaded, ""), new.keys().cloned().collect::<Vec<_>>());

        let mut changed: Vec<_> = old.keys().chain(new.keys()).cloned().collect();
        changed.retain(|path| old.get(path) != new.get(path));
        changed.sort();
        changed.dedup();
        let expected: Vec<_> = changed.iter().map(|p| (p, before.file(p), after.file(p))).collect();
        let diff = before.diff(&after);
        prop_assert_eq!(diff.iter().map(|c| (&c.path, c.before, c.after)).collect::<Vec<_>>(), expected);
    }
}
