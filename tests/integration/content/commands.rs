//! `runeloom init` and `runeloom sync`.

use std::fs;

use runeloom::content::{Scanner, Store};

use super::snapshot;
use crate::support::{Folder, repository};

#[test]
fn sync_hash_prints_the_root() {
    let folder = Folder::empty();
    folder.write("any/art/fox.svg", "<svg/>");
    let root = snapshot(&Store::memory(), &[("art/fox.svg", "<svg/>")]).root();
    assert_eq!(folder.runeloom(["sync", "hash", "any"]).succeeds(), format!("{root}\n"));
    folder.runeloom(["sync", "hash", "absent"]).fails_with(&["can't read absent"]);
    folder.runeloom(["sync", "hash", "any/art/fox.svg"]).fails_with(&["fox.svg"]);
}

#[cfg(unix)]
#[test]
fn sync_hash_skips_what_it_may_not_read_with_a_warning() {
    use std::{
        os::unix::{fs::MetadataExt, process::CommandExt},
        process::Command,
    };

    let folder = Folder::empty();
    for path in ["any/open", "any/shut", "any/vault/gem"] {
        folder.write(path, "");
    }
    let shell = |script: &str| {
        let mut shell = Command::new("sh");
        shell.args(["-ec", script, crate::support::BINARY]).current_dir(folder.path());
        assert!(shell.status().unwrap().success());
    };
    // Root may read anything, so another user runs a copy that they can reach.
    shell(r#"cp "$0" runeloom; chmod -R a+rX .; chmod 0 any/shut any/vault"#);
    let mut command = Command::new(folder.path().join("runeloom"));
    if folder.path().metadata().unwrap().uid() == 0 {
        command.uid(65534).gid(65534);
    }
    let ran = command.args(["sync", "hash", "any"]).current_dir(folder.path()).output().unwrap();
    shell("chmod 700 any/vault");

    let root = snapshot(&Store::memory(), &[("open", "")]).root();
    assert_eq!(String::from_utf8_lossy(&ran.stdout), format!("{root}\n"));
    assert_eq!(
        String::from_utf8_lossy(&ran.stderr),
        "warning: skipped `shut`: there is no permission to read it\n\
         warning: skipped `vault`: there is no permission to read it\n"
    );
}

#[test]
fn init_writes_the_built_in_world_under_a_new_name() {
    let folder = Folder::empty();
    let said = folder.runeloom(["init", "games/marsh"]).succeeds();
    assert!(said.contains("runeloom serve games/marsh\n"), "{said}");

    let built_in = Scanner::new(repository()).only(["world", "assets"]).scan().unwrap().snapshot;
    let copy = Scanner::new(folder.path().join("games/marsh")).scan().unwrap().snapshot;
    let changed: Vec<_> = built_in.diff(&copy).into_iter().map(|change| change.path).collect();
    assert_eq!(changed, ["world/world.toml"]);
    assert_eq!(fs::read_dir(folder.path().join("games/marsh")).unwrap().count(), 2);

    let manifest = fs::read_to_string(repository().join("world/world.toml")).unwrap();
    let mut expected: toml::Table = manifest.parse().unwrap();
    expected.extend(["id", "name"].map(|key| (key.into(), "marsh".into())));
    assert_eq!(folder.read("games/marsh/world/world.toml").parse(), Ok(expected));
}

#[cfg(unix)]
#[test]
fn init_makes_an_id_of_any_folder_name() {
    let folder = Folder::empty();
    for (name, id) in [(r#"My "big" \ world"#, "My-big-world"), ("__été", "été"), ("???", "world")]
    {
        folder.runeloom(["init", name]).succeeds();
        let manifest: toml::Table =
            folder.read(&format!("{name}/world/world.toml")).parse().unwrap();
        assert_eq!((manifest["id"].as_str(), manifest["name"].as_str()), (Some(id), Some(name)));
    }
}

#[test]
fn init_overwrites_nothing() {
    let folder = Folder::empty();
    folder.write("mine/assets/wisp.svg", "my own");
    folder.runeloom(["init", "mine"]).fails_with(&["already holds `assets`"]);
    assert_eq!(folder.read("mine/assets/wisp.svg"), "my own");
    assert!(!folder.path().join("mine/world").exists());

    folder.write("notes", "my own");
    folder.runeloom(["init", "notes"]).fails_with(&["can't make a world in `notes`"]);
    folder.runeloom(["init", "."]).succeeds();
    assert_eq!(folder.read("notes"), "my own");
}
