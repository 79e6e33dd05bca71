//! Every message that a client can send, from every role.

use std::{collections::BTreeSet, fs};

use serde_json::{Value, json};

use crate::{
    client::{Client, add_rune, hello},
    server::{HOST_KEY, Link, Server},
    support::{Folder, repository},
};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Role {
    Spectator,
    Editor,
    Host,
}

enum Answer {
    /// A message of this type, with this value at this JSON pointer.
    Says(&'static str, &'static str, Value),
    Closes(u16),
}

struct Case {
    /// `$victim` stands for the id of an editor who is there.
    message: Value,
    least: Role,
    answer: Answer,
    /// Whether a newcomer can tell that it was granted.
    changes: bool,
}

fn cases() -> Vec<Case> {
    use Answer::*;
    use Role::*;
    let reads = |least, message, answer| Case { message, least, answer, changes: false };
    let writes = |least, message, answer| Case { message, least, answer, changes: true };
    let says = |kind, pointer, value: &str| Says(kind, pointer, json!(value));
    let edit = json!({
        "type": "edit", "id": { "stream": "new", "seq": 1 }, "level": "first-light",
        "design": "main", "ops": [add_rune("late", "spark")],
    });
    let link = Link { room: "any".into(), token: "any".into() };
    let inspect = json!({ "type": "inspect", "target": { "type": "cell", "at": [1, 1] } });
    let restore = json!({ "type": "restore", "checkpoint": 1, "stream": "back" });
    let remove = json!({ "type": "remove-person", "person": "$victim", "renew": true });
    let breakpoint = json!({ "type": "breakpoints", "runes": ["on"], "on": true });
    let forget = json!({ "type": "forget-checkpoint", "checkpoint": 1 });
    let show = |everyone| json!({ "type": "show-failure", "everyone": everyone });
    let named = |kind| json!({ "type": kind, "name": "Fern" });
    let renew = |link| json!({ "type": "renew-link", "link": link });
    let bare = |kind| json!({ "type": kind });
    let with = |kind, field: &str, value: Value| json!({ "type": kind, field: value });
    vec![
        reads(Spectator, hello(&link), Closes(1008)),
        reads(Spectator, bare("ping"), says("pong", "/type", "pong")),
        reads(Spectator, inspect, says("inspection", "/target/type", "cell")),
        reads(Spectator, show(false), Says("failing-run", "/steps/0/step", json!(0))),
        writes(Spectator, named("rename"), says("people", "/editors/2/name", "Fern")),
        reads(
            Editor,
            with("presence", "chosen", json!(["on"])),
            says("presence", "/editors/0/1/chosen/0", "on"),
        ),
        reads(Editor, with("chat", "text", json!("Hi")), says("chat", "/lines/0/text", "Hi")),
        writes(Editor, edit, says("edits", "/edits/0/id/stream", "new")),
        writes(
            Editor,
            with("visit", "level", json!("crossing")),
            says("snapshot", "/level", "crossing"),
        ),
        writes(
            Editor,
            with("make-level", "remix", json!(true)),
            says("snapshot", "/level", "own-1"),
        ),
        writes(Editor, tab("new-design", "third"), says("snapshot", "/design_id", "third")),
        writes(Editor, tab("open-design", "spare"), says("snapshot", "/design_id", "spare")),
        writes(Editor, tab("rename-design", "main"), says("tabs", "/tabs/0/name", "Fern")),
        writes(Editor, tab("delete-design", "spare"), says("tabs", "/tabs/0/id", "main")),
        writes(Editor, bare("play"), Says("run", "/playing", json!(true))),
        writes(Editor, bare("pause"), Says("run", "/playing", json!(false))),
        writes(Editor, bare("step"), Says("frame", "/steps/0/step", json!(1))),
        writes(Editor, with("restart", "seed", json!(7)), Says("run", "/seed", json!(7))),
        writes(Editor, bare("step-back"), Says("run", "/timeline/ahead", json!(1))),
        writes(Editor, with("seek", "step", json!(0)), Says("frame", "/steps/0/jump", json!(true))),
        writes(Editor, with("repeat", "on", json!(true)), Says("run", "/repeating", json!(true))),
        writes(Editor, breakpoint, says("run", "/breakpoints/0", "on")),
        reads(Spectator, with("recall", "step", json!(9)), Says("past", "/steps/0/step", json!(0))),
        reads(Spectator, with("gaze", "runes", json!(["on"])), Says("gazes", "/gazes", json!([]))),
        writes(Editor, with("speed", "speed", json!(9)), Says("run", "/speed", json!(9))),
        writes(Editor, show(true), Says("run", "/changed", json!(true))),
        writes(Editor, named("checkpoint"), says("history", "/checkpoints/0/name", "Fern")),
        reads(Editor, bare("history"), says("history", "/checkpoints/0/name", "Bare")),
        reads(
            Editor,
            with("preview", "checkpoint", json!(1)),
            says("preview", "/level", "first-light"),
        ),
        writes(Editor, restore, says("edits", "/edits/0/id/stream", "back")),
        writes(Host, forget, Says("history", "/checkpoints", json!([]))),
        writes(Host, named("rename-room"), says("room", "/name", "Fern")),
        writes(
            Host,
            with("list-room", "listed", json!(true)),
            Says("room", "/listed", json!(true)),
        ),
        writes(Host, renew("edit"), says("room", "/type", "room")),
        writes(Host, renew("watch"), says("room", "/type", "room")),
        writes(Host, remove, says("room", "/type", "room")),
        reads(Host, bare("readmit"), says("room", "/type", "room")),
        writes(Host, bare("delete-room"), Closes(4006)),
    ]
}

fn tab(kind: &str, design: &str) -> Value {
    json!({ "type": kind, "level": "first-light", "design": design, "name": "Fern" })
}

fn enter(server: &Server, link: &Link, key: &str) -> Client {
    let mut hello = hello(link);
    hello["key"] = json!(key);
    Client::join_with(server, hello)
}

/// All that the host would find on coming in now, or null if the room is gone.
fn look(server: &Server, link: &Link) -> Value {
    let (mut host, mut hello) = (Client::connect(server), hello(link));
    hello["key"] = json!(HOST_KEY);
    host.send(hello);
    let message = host.socket.read().unwrap();
    if message.is_close() {
        return Value::Null;
    }
    let mut welcome: Value = rmp_serde::from_slice(&message.into_data()).unwrap();
    let mut snapshot = host.next();
    host.send(json!({ "type": "history" }));
    let history = host.expect("history");

    // What changes by itself, or by looking.
    let editors = snapshot["people"]["editors"].as_array().unwrap();
    let names: BTreeSet<_> = editors.iter().map(|it| it["name"].to_string()).collect();
    (welcome["you"], snapshot["people"]) = (Value::Null, json!(names));
    (snapshot["verdict"], snapshot["proving"]) = (Value::Null, Value::Null);
    if snapshot["run"]["playing"] == true {
        snapshot["view"] = Value::Null;
    }
    json!([welcome, snapshot, history])
}

/// Waits until all that the room has taken is durable, since a duplicate is answered in its turn.
fn settle(host: &mut Client) {
    host.edit("first", 1, json!([]));
    host.expect("duplicate");
}

fn try_case(server: &Server, case: &Case, role: Role) {
    let (kind, link) = (&case.message["type"], server.new_room("base", "first-light"));
    println!("{role:?} sends {}", case.message);
    let mut host = enter(server, &link, HOST_KEY);
    if case.message["design"] == "spare" {
        host.send(tab("new-design", "spare"));
        host.send(tab("open-design", "main"));
    }
    host.send(json!({ "type": "checkpoint", "name": "Bare" }));
    host.edit("first", 1, json!([add_rune("on", "spark")]));
    host.send(json!({ "type": "speed", "speed": 1 }));
    host.until("frame", |frame| frame["revision"] == 1);
    host.send(json!({ "type": "restart", "seed": 1 }));
    host.until("run", |run| run["seed"] == 1);
    if kind == "pause" {
        host.send(json!({ "type": "play" }));
    }
    if kind == "step-back" || kind == "seek" {
        host.send(json!({ "type": "step" }));
        host.until("frame", |frame| frame["steps"][0]["step"] == 1);
    }
    settle(&mut host);
    let victim = enter(server, &link, &"d".repeat(32));
    let mut actor = match role {
        Role::Host => enter(server, &link, HOST_KEY),
        Role::Editor => Client::join(server, &link),
        Role::Spectator => Client::join(server, &host.watch_link()),
    };
    assert_eq!(actor.welcome["role"], format!("{role:?}").to_lowercase());
    if kind == "show-failure" && !actor.snapshot["proving"].is_null() {
        actor.expect("verdict");
    }
    if role >= Role::Editor {
        actor.send(json!({ "type": "history" }));
        actor.expect("history");
    }

    let before = look(server, &link);
    let message =
        case.message.to_string().replace("\"$victim\"", &victim.welcome["you"].to_string());
    actor.send(serde_json::from_str(&message).unwrap());
    // Spectators are counted and not named, so their names show nowhere.
    let is_idle = role == Role::Spectator && kind == "rename";
    let is_granted = role >= case.least && !is_idle;
    match &case.answer {
        _ if !is_granted => {
            actor.send(json!({ "type": "ping" }));
            let heard: Vec<_> = std::iter::repeat_with(|| actor.next())
                .take_while(|message| message["type"] != "pong")
                .collect();
            assert!(role != Role::Spectator || !json!(heard).to_string().contains(&link.token));
            let news = ["people", "proving", "verdict", "frame"];
            let kinds = heard.iter().map(|message| message["type"].as_str().unwrap());
            let answers: Vec<_> = kinds.filter(|kind| !news.contains(kind)).collect();
            let refusal = if kind == "edit" { "rejected" } else { "refused" };
            assert_eq!(answers, if is_idle { vec![] } else { vec![refusal] });
            settle(&mut host);
        }
        Answer::Says(kind, pointer, value) => {
            actor.until(kind, |message| message.pointer(pointer) == Some(value));
        }
        Answer::Closes(code) => assert_eq!(actor.closed().0, *code),
    }
    let after = look(server, &link);
    assert_eq!(after != before, is_granted && case.changes, "from {before}\nto {after}");
}

#[test]
fn each_role_is_granted_what_it_may_do_and_changes_nothing_by_asking_for_more() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    for case in cases() {
        for role in [Role::Spectator, Role::Editor, Role::Host] {
            try_case(&server, &case, role);
        }
        if case.message["type"] != "hello" {
            let mut stranger = Client::connect(&server);
            stranger.send(
                serde_json::from_str(&case.message.to_string().replace("\"$victim\"", "1"))
                    .unwrap(),
            );
            assert_eq!(stranger.closed().0, 1008);
        }
    }
    assert!(!server.log().contains("panicked"));
}

/// Another test holds the generated types to the server's.
#[test]
fn every_type_of_message_has_a_case() {
    let types = fs::read_to_string(repository().join("client/src/protocol/generated.ts")).unwrap();
    let (_, rest) = types.split_once("export type ClientMessage =").unwrap();
    let declaration = rest.split("\nexport ").next().unwrap();
    let tags = declaration.split("\"type\": \"").skip(1);
    let declared: BTreeSet<_> = tags.map(|rest| rest.split('"').next().unwrap()).collect();
    let cases = cases();
    let tried = cases.iter().map(|case| case.message["type"].as_str().unwrap()).collect();
    assert_eq!(declared, tried);
}
