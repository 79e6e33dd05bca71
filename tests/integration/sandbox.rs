//! The running sandbox that a world's lobby offers.

use std::fs;

use serde_json::{Value, json};

use crate::{
    client::{Client, add_rune, hello},
    server::{Link, Server, eventually},
    support::Folder,
};

const MEADOW: &str = "fen/world/levels/meadow.toml";

fn offer(server: &Server) -> Value {
    server.get("/api/lobby").json()["worlds"][0]["sandbox"].clone()
}

fn link(offer: &Value) -> Link {
    let text = |field: &str| offer[field].as_str().unwrap().to_owned();
    Link { room: text("room"), token: text("token") }
}

fn past(client: &mut Client, step: u64) {
    client.until("frame", |frame| frame["steps"][0]["step"].as_u64() > Some(step));
}

#[test]
fn the_lobbys_sandbox_runs_by_itself_takes_no_edit_and_is_not_kept() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &["serve"]);
    let link = link(&offer(&server));
    assert_eq!((server.metric("rooms"), server.metric("frames_total")), (0.0, 0.0));

    let mut client = Client::join(&server, &link);
    assert_eq!(
        (&client.welcome["role"], &client.welcome["links"]["edit"]),
        (&json!("spectator"), &Value::Null)
    );
    assert!(!client.snapshot["design"]["runes"].as_object().unwrap().is_empty());
    client.edit("s", 1, json!([add_rune("a", "spark")]));
    client.expect("rejected");
    client.send(json!({ "type": "pause" }));
    client.expect("refused");
    past(&mut client, 1);
    drop(client);
    server.stop("TERM");

    let server = Server::start(&folder, &["serve"]);
    assert_eq!(Client::join(&server, &link).snapshot["view"]["step"], 0);
    assert_eq!(server.metric("commit_seconds_count"), 0.0);
}

#[test]
fn the_lobbys_sandbox_follows_the_starter_design_and_goes_with_its_level() {
    let folder = Folder::empty();
    folder.runeloom(["init", "fen"]).succeeds();
    let server = Server::start(&folder, &["serve", "fen"]);
    let link = link(&offer(&server));
    let mut client = Client::join(&server, &link);
    past(&mut client, 1);

    let meadow = fs::read_to_string(folder.path().join(MEADOW)).unwrap();
    folder.write(MEADOW, &(meadow.clone() + "added = { kind = \"spark\", at = [0, -200] }\n"));
    let snapshot = client.until("snapshot", |it| it["design"]["runes"]["added"].is_object());
    assert!(snapshot["view"]["step"].as_u64() > Some(1));
    client.until("frame", |frame| frame["steps"][0]["ports"][0][1] == "added");

    fs::remove_file(folder.path().join(MEADOW)).unwrap();
    assert_eq!(client.closed(), (4004, "this world has no sandbox to watch".into()));
    assert_eq!(offer(&server), Value::Null);
    let mut late = Client::connect(&server);
    late.send(hello(&link));
    assert_eq!(late.closed().0, 4004);

    folder.write("fen/world/levels/lea.toml", &meadow);
    eventually("it is offered again", || offer(&server)["level"] == "lea");
    let mut client = Client::join(&server, &link);
    assert_eq!(client.snapshot["level"], "lea");
    past(&mut client, 0);
}
