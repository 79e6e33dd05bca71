//! Which files a pull takes for its own, and which folders may become stores.

use std::{fs, os::unix::fs::MetadataExt};

use super::{Mock, held, publish, pull};
use crate::support::{Folder, shell};

#[test]
fn a_copy_with_the_same_bytes_is_neither_removed_nor_replaced() {
    for copy in ["rm -r copy; cp -r source copy", "rm copy/*; cp source/* copy", "cp source/* copy"]
    {
        let folder = Folder::empty();
        let server = Mock::sound(&folder);
        publish(&folder, &[("a", "1"), ("b", "2")]);
        pull(&folder, &server.url).succeeds();
        shell(folder.path(), copy);
        publish(&folder, &[("a", "1")]);
        pull(&folder, &server.url).succeeds();
        publish(&folder, &[("a", "3")]);
        pull(&folder, &server.url).fails_with(&["move away", "copy/a`"]);
        assert_eq!(["copy/a", "copy/b"].map(|it| folder.read(it)), ["1", "2"], "{copy}");
    }
}

#[test]
fn a_folder_that_moves_with_its_record_is_still_its_own() {
    // The second is what a move to another disk does.
    for verb in ["mv", "cp -a"] {
        let folder = Folder::empty();
        let server = Mock::sound(&folder);
        publish(&folder, &[("a", "1"), ("b", "2")]);
        folder.runeloom(["sync", "pull", &server.url, "first"]).succeeds();
        shell(folder.path(), &format!("{verb} first copy; {verb} .first.pull .copy.pull"));
        let root = publish(&folder, &[("a", "3")]);
        assert_eq!((pull(&folder, &server.url).succeeds(), held(&folder)), (root.clone(), root));
    }
}

#[test]
fn another_address_and_name_replace_only_what_was_pulled() {
    let (folder, other) = (Folder::empty(), Folder::empty());
    publish(&folder, &[("pulled", "1"), ("copied", "2")]);
    pull(&folder, &Mock::sound(&folder).url).succeeds();
    shell(folder.path(), "cp source/copied copy");
    other.write("source/snow", "3");
    other.runeloom(["sync", "publish", "source", "store", "--name", "winter"]).succeeds();
    let server = Mock::sound(&other);
    folder.runeloom(["sync", "pull", &server.url, "copy", "--name", "winter"]).succeeds();
    assert_eq!(["copy/copied", "copy/snow"].map(|it| folder.read(it)), ["2", "3"]);
    assert!(!folder.path().join("copy/pulled").exists());
}

#[test]
fn a_record_that_cannot_be_read_says_how_to_go_on() {
    let folder = Folder::empty();
    let server = Mock::sound(&folder);
    let root = publish(&folder, &[("a", "1")]);
    let record = folder.write(".copy.pull/written.json", "{");
    pull(&folder, &server.url).fails_with(&["written.json", "delete it"]);
    fs::remove_file(record).unwrap();
    assert_eq!(pull(&folder, &server.url).succeeds(), root);
}

#[test]
fn a_replaced_file_keeps_its_permissions() {
    let folder = Folder::empty();
    let server = Mock::sound(&folder);
    publish(&folder, &[("run", "1"), ("secret", "1")]);
    pull(&folder, &server.url).succeeds();
    shell(folder.path(), "chmod 4755 copy/run; chmod 400 copy/secret");
    // One file changes by a rename, and two by an exchange.
    for files in [[("run", "2"), ("secret", "1")], [("run", "3"), ("secret", "3")]] {
        let root = publish(&folder, &files);
        assert_eq!((pull(&folder, &server.url).succeeds(), held(&folder)), (root.clone(), root));
        let mode = |path| folder.path().join(path).metadata().unwrap().mode() & 0o7777;
        assert_eq!(["copy/run", "copy/secret"].map(mode), [0o755, 0o400]);
    }
}

#[test]
fn a_folder_of_other_things_never_becomes_a_store() {
    let folder = Folder::empty();
    let server = Mock::sound(&folder);
    publish(&folder, &[("a", "1")]);
    folder.runeloom(["init", "fen"]).succeeds();
    for path in
        ["art/fox", "props/objects/cup", "trees/roots/oak", "both/objects/a", "both/roots/b"]
    {
        folder.write(path, "mine");
    }
    folder.write("found", "");
    let all = || {
        shell(folder.path(), "find . | sort > found");
        folder.read("found")
    };
    let before = all();
    for dir in ["art", "props", "trees", "both"] {
        let said = format!("`{dir}` is no store");
        folder.runeloom(["sync", "publish", "store", dir]).fails_with(&[&said]);
        folder.runeloom(["sync", "prune", dir]).fails_with(&[&said]);
        folder.runeloom(["sync", "pull", &server.url, "copy", "--cache", dir]).fails_with(&[&said]);
    }
    folder.runeloom(["publish", "fen", "art"]).fails_with(&["`art` is no store"]);
    assert_eq!(all(), before);

    folder.write("pages/.git/HEAD", "");
    folder.write("store/index.html", "");
    for store in ["pages", "store"] {
        folder.runeloom(["sync", "publish", "art", store]).succeeds();
    }
}

#[test]
fn a_prune_names_the_root_that_stops_it() {
    let folder = Folder::empty();
    publish(&folder, &[("a", "1")]);
    for text in ["nonsense".into(), format!("{}\n", "0".repeat(64))] {
        folder.write("store/roots/autumn", text);
        let said = ["nothing was removed", "root `autumn`", "delete `roots/autumn`"];
        folder.runeloom(["sync", "prune", "store"]).fails_with(&said);
    }
}
