//! Checkpoints, forks and the host's powers, over real sockets and across restarts.

mod forks;
mod powers;

use std::time::SystemTime;

use serde_json::{Value, json};

use crate::{
    client::{Client, add_rune, hello},
    server::{HOST_KEY, Link, Server, eventually},
    support::Folder,
};

fn hello_with(link: &Link, fields: Value) -> Value {
    let mut hello = hello(link);
    hello.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    hello
}

fn enter(server: &Server, link: &Link, key: &str) -> Client {
    Client::join_with(server, hello_with(link, json!({ "key": key })))
}

/// The code with which a hello is turned away.
fn turned_away(server: &Server, link: &Link, key: &str) -> u16 {
    let mut client = Client::connect(server);
    client.send(hello_with(link, json!({ "key": key })));
    client.closed().0
}

fn runes(holder: &Value) -> Vec<&str> {
    holder["design"]["runes"].as_object().unwrap().keys().map(String::as_str).collect()
}

/// Kills the server, and starts another on its data.
fn restart(server: Server, folder: &Folder) -> Server {
    drop(server);
    Server::start(folder, &[])
}

#[test]
fn a_checkpoint_outlasts_a_crash_and_is_previewed_restored_and_forgotten() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let link = server.new_room("base", "first-light");
    let mut ash = enter(&server, &link, HOST_KEY);
    ash.send(json!({ "type": "history" }));
    ash.edit("a", 1, json!([add_rune("old", "spark")]));
    ash.send(json!({ "type": "checkpoint", "name": " First\n" }));
    ash.edit("a", 2, json!([{ "op": "remove-rune", "id": "old" }, add_rune("new", "move")]));
    ash.send(json!({ "type": "visit", "level": "crossing" }));
    let kept = ash.until("history", |it| it["checkpoints"] != json!([]))["checkpoints"][0].clone();
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    assert!(now.abs_diff(kept["time"].as_u64().unwrap()) < 600);
    let fields = ["name", "author", "level", "runes"].map(|field| &kept[field]);
    assert_eq!(json!(fields), json!(["First", "Ash", "first-light", 1]));
    ash.edit("a", 2, json!([]));
    ash.expect("duplicate");

    let server = restart(server, &folder);
    let mut ash = enter(&server, &link, HOST_KEY);
    assert_eq!(ash.snapshot["level"], "crossing");
    ash.send(json!({ "type": "preview", "checkpoint": kept["id"] }));
    assert_eq!(runes(&ash.expect("preview")), ["old"]);
    let restore = json!({ "type": "restore", "checkpoint": kept["id"], "stream": "back" });
    ash.send(restore.clone());
    assert_eq!(runes(&ash.expect("snapshot")), ["new"]);
    assert_eq!(ash.expect("edits")["edits"][0]["id"], json!({ "stream": "back", "seq": 1 }));

    let server = restart(server, &folder);
    let mut ash = enter(&server, &link, HOST_KEY);
    assert_eq!(runes(&ash.snapshot), ["old"]);
    ash.send(restore);
    ash.expect("duplicate");
    ash.send(json!({ "type": "history" }));
    let replaced = ash.expect("history")["checkpoints"][0].clone();
    ash.send(json!({ "type": "preview", "checkpoint": replaced["id"] }));
    assert_eq!((&replaced["name"], runes(&ash.expect("preview"))), (&Value::Null, vec!["new"]));

    ash.send(json!({ "type": "forget-checkpoint", "checkpoint": kept["id"] }));
    assert!(!ash.expect("history").to_string().contains("First"));
    ash.send(json!({ "type": "preview", "checkpoint": kept["id"] }));
    assert_eq!(ash.expect("refused")["reason"], "this room has no checkpoint 1");
}

#[test]
fn a_page_that_connects_again_replaces_its_old_socket_whose_close_changes_nothing() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &["--max-editors", "1"]);
    let hello = hello_with(&server.new_room("base", "first-light"), json!({ "page": "tab" }));
    let mut old = Client::join_with(&server, hello.clone());
    let mut new = Client::join_with(&server, hello.clone());
    assert_eq!(old.closed().0, 4002);
    drop(old);
    eventually("the old socket is gone", || server.metric("connections") == 1.0);
    new.edit("a", 1, json!([add_rune("on", "spark")]));
    assert_eq!(new.expect("edits")["revision"], 1);
    let newest = Client::join_with(&server, hello);
    assert_eq!((new.closed().0, runes(&newest.snapshot)), (4002, vec!["on"]));
}

#[test]
fn a_run_comes_back_where_it_was_after_an_unload_and_after_a_signal() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &["--idle-seconds", "1"]);
    let link = server.new_room("base", "crossing");
    let step_to = |ash: &mut Client, step: u32| {
        assert_eq!(ash.snapshot["view"]["step"], step - 1);
        ash.send(json!({ "type": "step" }));
        ash.until("frame", |frame| frame["steps"][0]["step"] == step);
        ash.snapshot["run"]["seed"].clone()
    };
    let seed = step_to(&mut Client::join(&server, &link), 1);
    eventually("the room is unloaded", || server.metric("rooms") == 0.0);
    assert_eq!(step_to(&mut Client::join(&server, &link), 2), seed);
    assert_eq!(server.stop("TERM"), Some(0));
    let server = Server::start(&folder, &[]);
    assert_eq!(step_to(&mut Client::join(&server, &link), 3), seed);
}
