//! `runeloom backup`, and restoring what it made.

use std::fs;

use serde_json::{Value, json};

use crate::{
    client::{Client, hello},
    crashes::traffic::{LEVEL, Traffic, ops},
    server::{Server, eventually},
    support::Folder,
};

#[test]
fn a_backup_taken_under_traffic_is_restored_and_clients_notice() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let mut traffic = Traffic::new(&server);
    let (link, mut watcher) = (traffic.link.clone(), Client::join(&server, &traffic.link));
    let mut early = Value::Null;
    traffic.during(server, |server, acknowledgements| {
        early = watcher.expect("edits");
        acknowledgements(40);
        assert!(folder.runeloom(["backup", "kept/monday"]).succeeds().contains("1 room"));
        let mut late = Client::join(&server, &link);
        late.edit("late", 1, ops("late", 1));
        late.until("edits", |it| {
            it["edits"].as_array().unwrap().iter().any(|it| it["id"]["stream"] == "late")
        });
        acknowledgements(40);
        // Killed, it leaves a write-ahead log that belongs to the database that is replaced.
        drop(server);
    });
    fs::copy(
        folder.path().join("kept/monday/rooms.sqlite"),
        folder.path().join("runeloom-data/rooms.sqlite"),
    )
    .unwrap();

    for data in ["runeloom-data", "kept/monday"] {
        let server = Server::start(&folder, &["--data", data]);
        let rejoin = |seen| {
            let mut hello = hello(&link);
            hello["seen"] = seen;
            Client::join_with(&server, hello)
        };
        let mut before_it = rejoin(json!({ "era": early["era"], "revision": early["revision"] }));
        assert_eq!(before_it.welcome["rewound"], false);
        let runes = before_it.snapshot["design"]["runes"].as_object().unwrap().clone();
        assert!(runes.len() >= 40 && !runes.contains_key("late-1"));
        assert_eq!(before_it.snapshot["revision"], runes.len());

        let latest = traffic.editors.iter().max_by_key(|it| it.seen["revision"].as_u64()).unwrap();
        let mut after_it = rejoin(latest.seen.clone());
        assert_eq!(after_it.welcome["rewound"], true);
        assert_eq!(after_it.snapshot["design"], before_it.snapshot["design"]);
        after_it.edit(&latest.stream, latest.acknowledged + 1, ops("again", 1));
        assert_eq!(before_it.expect("edits")["revision"], runes.len() + 1);
    }
}

#[test]
fn with_no_server_it_makes_a_private_folder_in_which_a_deleted_level_still_plays() {
    let folder = Folder::empty();
    folder.runeloom(["init", "."]).succeeds();
    let server = Server::start(&folder, &[]);
    let world = server.get("/api/lobby").json()["worlds"][0]["id"].as_str().unwrap().to_owned();
    let link = server.new_room(&world, LEVEL);
    fs::remove_file(folder.path().join(format!("world/levels/{LEVEL}.toml"))).unwrap();
    eventually("the deleted level is kept", || {
        let mut roots = fs::read_dir(folder.path().join("runeloom-data/content/roots")).unwrap();
        roots.any(|root| root.unwrap().file_name().to_string_lossy().starts_with("(deleted)"))
    });
    drop(server);

    folder.runeloom(["backup", "copy"]).succeeds();
    #[cfg(unix)]
    for (path, mode) in [("copy", 0o700), ("copy/rooms.sqlite", 0o600)] {
        let metadata = folder.path().join(path).metadata().unwrap();
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&metadata) & 0o777, mode);
    }
    folder.runeloom(["backup", "copy"]).fails_with(&["overwrites nothing"]);
    folder.runeloom(["backup", "assets/new/copy"]).fails_with(&["players can download"]);
    let server = Server::start(&folder, &["--data", "copy"]);
    assert_eq!(Client::join(&server, &link).snapshot["level"], LEVEL);
}

#[test]
fn a_backup_that_fails_says_why_and_leaves_nothing() {
    let folder = Folder::empty();
    folder.runeloom(["backup", "copy"]).fails_with(&["holds no saves", "--data"]);
    folder.write("broken/rooms.sqlite", "rubbish".repeat(100));
    folder.runeloom(["backup", "copy", "--data", "broken"]).fails_with(&["not a database"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
