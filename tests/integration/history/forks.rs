use super::*;
use crate::server::Reply;

const FORKER: &str = "eeeeeeeeeeeeeeeeeeeeeeeeeeeeeeee";

fn fork(server: &Server, Link { room, token }: &Link, checkpoint: Option<u32>) -> Reply {
    let body = json!({ "key": FORKER, "room": room, "token": token, "checkpoint": checkpoint });
    server.post("/api/forks", body)
}

fn link_in(holder: &Value) -> Link {
    let field = |name| holder[name].as_str().unwrap_or_else(|| panic!("{holder}")).to_owned();
    Link { room: field("room"), token: field("token") }
}

#[test]
fn a_spectator_forks_every_level_and_nothing_of_the_rooms_past() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let link = server.new_room("base", "first-light");
    let mut ash = enter(&server, &link, HOST_KEY);
    let watch = ash.watch_link();
    ash.edit("a", 1, json!([add_rune("early", "spark")]));
    ash.send(json!({ "type": "checkpoint", "name": "Early" }));
    ash.edit("a", 2, json!([add_rune("late", "spark")]));
    ash.send(json!({ "type": "visit", "level": "crossing" }));
    ash.send(json!({ "type": "list-room", "listed": true }));
    ash.expect("room");

    // The room is not loaded when it is forked, and the fork must outlast a crash.
    let server = restart(server, &folder);
    let (made, of_checkpoint) = (fork(&server, &watch, None), fork(&server, &link, Some(1)));
    assert_eq!((made.status, of_checkpoint.status), (201, 201));
    let wrong = Link { token: "guess".into(), ..link.clone() };
    let missing = Link { room: "none".into(), ..link.clone() };
    let refused = [(&watch, Some(1)), (&wrong, None), (&missing, None), (&link, Some(9))];
    assert_eq!(refused.map(|(link, at)| fork(&server, link, at).status), [403, 403, 404, 404]);
    let server = restart(server, &folder);

    let mut fern = enter(&server, &link_in(&made.json()), FORKER);
    assert_eq!(json!([fern.welcome["role"], fern.welcome["listed"]]), json!(["host", false]));
    let told = fern.welcome.to_string();
    assert!(!told.contains(&link.token) && !told.contains(&watch.token));
    assert_eq!(fern.snapshot["level"], "crossing");
    fern.send(json!({ "type": "history" }));
    assert_eq!(fern.expect("history")["checkpoints"], json!([]));
    fern.send(json!({ "type": "visit", "level": "first-light" }));
    fern.snapshot = fern.expect("snapshot");
    assert_eq!(runes(&fern.snapshot), ["early", "late"]);
    fern.edit("a", 1, json!([add_rune("mine", "spark")]));
    assert_eq!(fern.expect("edits")["revision"], 1);

    assert_eq!(Client::join(&server, &link).snapshot["revision"], 2);
    assert_eq!(
        turned_away(&server, &Link { token: link.token, ..link_in(&made.json()) }, HOST_KEY),
        4001
    );
    assert_eq!(runes(&enter(&server, &link_in(&of_checkpoint.json()), FORKER).snapshot), ["early"]);
}

#[test]
fn the_lobbys_sandbox_can_be_forked_until_the_server_is_full() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &["--max-rooms", "1"]);
    let showcase = link_in(&server.get("/api/lobby").json()["worlds"][0]["sandbox"]);
    let shown = Client::join(&server, &showcase).snapshot;
    let mut fern = enter(&server, &link_in(&fork(&server, &showcase, None).json()), FORKER);
    assert_eq!(fern.welcome["showcase"], false);
    assert_eq!(fern.snapshot["design"], shown["design"]);
    fern.edit("a", 1, json!([{ "op": "paint", "at": [1, 1], "tile": { "kind": "wall" } }]));
    fern.expect("edits");

    let second = fork(&server, &showcase, None);
    assert!(second.status == 503 && second.text().contains("at most 1 rooms"));
    fern.send(json!({ "type": "delete-room" }));
    assert_eq!(fern.closed().0, 4006);
    assert_eq!(fork(&server, &showcase, None).status, 201);
}
