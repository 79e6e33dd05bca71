//! What a scan takes and what it leaves.

use std::{
    fs::{self, Permissions},
    os::unix::{
        fs::{PermissionsExt, symlink},
        process::CommandExt,
    },
    path::Path,
    process::Command,
};

use runeloom::content::{Hash, MAX_DEPTH, Scanner, Store};

use super::paths;
use crate::support::{BINARY, Folder};

#[test]
fn it_takes_the_chosen_folders_without_scratch_files_or_empty_folders() {
    let folder = Folder::empty();
    for name in [".x.swp", "x~", "#x#", "4913", "x___jb_tmp___", ".DS_Store", "Thumbs.db", ".git/x"]
    {
        folder.write(&format!("world/{name}"), "scratch");
        folder.write(&format!("world/hollow/{name}"), "scratch");
    }
    for path in ["world/a", "world/#1", "world/~b", "notes/c", "d"] {
        folder.write(path, "kept");
    }
    let scan = Scanner::new(folder.path()).only(["world", "assets"]).scan().unwrap();
    assert_eq!(paths(&scan.snapshot, ""), ["world/#1", "world/a", "world/~b"]);
    assert_eq!((scan.snapshot.folder("world/hollow"), scan.warnings), (None, vec![]));
}

#[test]
fn what_a_tree_cannot_hold_is_skipped_with_a_warning_and_never_stored() {
    let (folder, outside, store) = (Folder::empty(), Folder::empty(), Store::memory());
    let at = |path| folder.path().join(path);
    folder.write("kept", "");
    folder.write("line\nbreak", "");
    folder.write(&("d/".repeat(MAX_DEPTH) + "deep"), "");
    symlink(outside.write("private", "private"), at("link")).unwrap();
    symlink(outside.path(), at("linked-folder")).unwrap();
    symlink("loop", at("loop")).unwrap();
    assert!(Command::new("mkfifo").arg(at("pipe")).status().unwrap().success());

    let scan = Scanner::new(folder.path()).store(store.clone()).scan().unwrap();
    assert_eq!(paths(&scan.snapshot, ""), ["kept"]);
    assert_eq!(store.get(Hash::of(b"private")).unwrap(), None);
    assert_eq!(
        scan.warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            &format!("skipped `{}`: it lies too many folders deep", ["d"; MAX_DEPTH].join("/")),
            "skipped `line\\nbreak`: a name holds a control character",
            "skipped `link`: it is a symbolic link",
            "skipped `linked-folder`: it is a symbolic link",
            "skipped `loop`: it is a symbolic link",
            "skipped `pipe`: it is neither a file nor a folder",
        ]
    );
}

#[test]
fn what_may_not_be_read_is_skipped_with_a_warning() {
    let (folder, bin) = (Folder::empty(), Folder::empty());
    folder.write("kept", "");
    let without = Scanner::new(folder.path()).scan().unwrap().snapshot.root();
    let (file, below) = (folder.write("locked", "secret"), folder.write("shut/a", "secret"));
    let allow =
        |path: &Path, mode| fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    allow(&file, 0);
    allow(below.parent().unwrap(), 0);

    let mut command = Command::new(BINARY);
    // The superuser reads anything, so another user runs a copy that is within their reach.
    if fs::read(&file).is_ok() {
        assert!(Command::new("cp").arg(BINARY).arg(bin.path()).status().unwrap().success());
        [folder.path(), bin.path()].iter().for_each(|dir| allow(dir, 0o755));
        command = Command::new(bin.path().join("runeloom"));
        command.uid(65534);
    }
    let ran = command.args(["sync", "hash", "."]).current_dir(folder.path()).output().unwrap();
    allow(below.parent().unwrap(), 0o755);
    let said = String::from_utf8(ran.stderr).unwrap();
    assert_eq!(String::from_utf8(ran.stdout).unwrap(), format!("{without}\n"), "{said}");
    for name in ["locked", "shut"] {
        assert!(said.contains(&format!("skipped `{name}`: there is no permission")), "{said}");
    }
}

#[test]
fn names_are_brought_to_nfc() {
    let folder = Folder::empty();
    folder.write("cafe\u{301}/the\u{301}", "");
    assert_eq!(paths(&Scanner::new(folder.path()).scan().unwrap().snapshot, ""), ["café/thé"]);
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_collide_are_an_error_until_one_goes() {
    for (first, second) in [("Fox", "fox"), ("É", "é"), ("é", "e\u{301}"), ("é/a", "e\u{301}/b")]
    {
        let folder = Folder::empty();
        let mut scanner = Scanner::new(folder.path());
        folder.write(&format!("art/{first}"), "");
        let alone = scanner.scan().unwrap();
        let other = folder.write(&format!("art/{second}"), "");
        let error = scanner.scan().unwrap_err().to_string();
        assert!(
            error.contains("`art/") && error.contains("letter case or Unicode form"),
            "{error}"
        );
        fs::remove_file(other).unwrap();
        assert_eq!(scanner.scan().unwrap(), alone);
    }
}

#[test]
fn files_small_and_large_are_stored_whole_and_a_store_inside_the_folder_is_left_out() {
    let folder = Folder::empty();
    let mut files: Vec<_> = (0..200u8).map(|n| vec![n; n.into()]).collect();
    files.push((0..3_000_000u32).map(|n| (n % 251) as u8).collect());
    for (n, bytes) in files.iter().enumerate() {
        folder.write(&format!("art/{n}"), bytes);
    }
    let only_hashed = Scanner::new(folder.path()).scan().unwrap();

    let store = Store::open(folder.path().join("store")).unwrap();
    let mut scanner = Scanner::new(folder.path()).store(store.clone());
    assert_eq!(
        [scanner.scan().unwrap(), scanner.scan().unwrap()],
        [(); 2].map(|()| only_hashed.clone())
    );
    for (n, bytes) in files.iter().enumerate() {
        let object = only_hashed.snapshot.file(&format!("art/{n}")).unwrap();
        assert_eq!(object.size, bytes.len() as u64);
        assert!(store.get(object.hash).unwrap().unwrap() == bytes);
    }
}
