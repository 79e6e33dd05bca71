//! Rooms over real sockets, and across restarts.

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::{
    client::{Client, add_rune, hello},
    server::{HOST_KEY, Link, Server, eventually},
    support::Folder,
};

fn with(mut message: Value, field: &str, value: Value) -> Value {
    message[field] = value;
    message
}

#[test]
fn two_friends_weave_a_design_and_a_spectator_sees_it_win() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let link = server.new_room("base", "first-light");
    let mut ash = Client::join_with(&server, with(hello(&link), "key", json!(HOST_KEY)));
    let mut birch = Client::join(&server, &link);
    let mut fern = Client::join(&server, &ash.watch_link());
    let roles = [&ash, &birch, &fern].map(|client| client.welcome["role"].clone());
    assert_eq!(roles, ["host", "editor", "spectator"]);
    assert_eq!(fern.welcome["links"]["edit"], Value::Null);

    ash.edit("a", 1, json!([add_rune("on", "spark")]));
    assert_eq!(birch.expect("edits")["edits"][0]["ops"][0]["id"], "on");
    let thread = json!({ "from": "on", "output": "out", "to": "go", "input": "in" });
    birch.edit("b", 1, json!([add_rune("go", "move"), { "op": "add-thread", "thread": thread }]));
    birch.send(json!({ "type": "speed", "speed": 50 }));
    birch.send(json!({ "type": "play" }));
    let ends = [&mut ash, &mut birch, &mut fern].map(|client| {
        let ending =
            |frame: &Value| frame["steps"].as_array().unwrap().last().unwrap()["ending"].clone();
        ending(&client.until("frame", |frame| !ending(frame).is_null()))
    });
    assert!(ends.iter().all(|ending| ending["outcome"] == "won"), "{ends:?}");

    let figures = ["connections", "rooms", "edits_total", "commit_seconds_count"];
    assert_eq!(figures.map(|name| server.metric(name)), [3.0, 1.0, 2.0, 2.0]);
    let watch = ash.watch_link().token;
    drop((birch, fern));
    ash.until("people", |people| people["spectators"] == 0 && people["editors"][1].is_null());
    eventually("the connections are gone", || server.metric("connections") == 1.0);
    let log = server.log();
    for secret in [&link.token, &watch, HOST_KEY] {
        let as_hex: String = secret.bytes().map(|byte| format!("{byte:02x}")).collect();
        assert!(!log.contains(secret) && !log.contains(&as_hex));
    }
}

#[test]
fn a_signal_stops_the_server_cleanly_and_the_room_is_still_there() {
    let folder = Folder::empty();
    let link = Server::start(&folder, &[]).new_room("base", "first-light");
    for (round, signal) in (0..).zip(["TERM", "INT", "TERM"]) {
        let server = Server::start(&folder, &[]);
        let mut ash = Client::join(&server, &link);
        assert_eq!(ash.snapshot["design"]["runes"].as_object().unwrap().len() as u64, round);
        ash.edit("a", round + 1, json!([add_rune(&format!("r{round}"), "spark")]));
        ash.expect("edits");
        let mut silent = Client::connect(&server);
        let stopping = std::thread::spawn(move || server.stop(signal));
        assert_eq!((ash.closed().0, silent.closed().0), (1012, 1012));
        drop((ash, silent));
        assert_eq!(stopping.join().unwrap(), Some(0));
    }
}

#[test]
fn a_killed_server_loses_no_acknowledged_edit_and_applies_none_twice() {
    let folder = Folder::empty();
    let mut server = Server::start(&folder, &[]);
    let link = server.new_room("base", "first-light");
    let mut acknowledged = 0;
    for round in 1..=4 {
        let mut ash = Client::join_with(&server, with(hello(&link), "resume", json!(["a"])));
        let revision = ash.snapshot["revision"].as_u64().unwrap();
        assert!(revision >= acknowledged);
        assert_eq!(ash.snapshot["applied"]["a"].as_u64().unwrap_or(0), revision);
        assert_eq!(ash.snapshot["design"]["runes"].as_object().unwrap().len() as u64, revision);
        for seq in acknowledged.max(1)..=round * 600 {
            ash.edit("a", seq, json!([add_rune(&format!("r{seq}"), "spark")]));
        }
        let halfway =
            ash.until("edits", |edits| edits["revision"].as_u64() > Some(round * 600 - 300));
        acknowledged = halfway["revision"].as_u64().unwrap();
        drop(server);
        server = Server::start(&folder, &[]);
    }
}

#[test]
fn a_room_whose_saves_are_damaged_or_whose_world_is_gone_says_so() {
    let folder = Folder::empty();
    folder.runeloom(["init", "fen"]).succeeds();
    let elsewhere = Server::start(&folder, &["fen"]).new_room("fen", "crossing");
    let damaged = Server::start(&folder, &[]).new_room("base", "crossing");
    let database =
        rusqlite::Connection::open(folder.path().join("runeloom-data/rooms.sqlite")).unwrap();
    for table in ["records", "checkpoints"] {
        let damage = format!("UPDATE {table} SET bytes = zeroblob(99) WHERE room = ?1");
        assert_eq!(database.execute(&damage, [&damaged.room]), Ok(1));
    }
    drop(database);

    let server = Server::start(&folder, &[]);
    for (link, cause) in
        [(&elsewhere, "world, `fen`"), (&damaged, "damaged"), (&damaged, "damaged")]
    {
        let mut client = Client::connect(&server);
        client.send(hello(link));
        let (code, reason) = client.closed();
        assert!(code == 4005 && reason.contains(cause), "{code} {reason}");
    }
}

#[test]
fn a_bad_message_closes_that_connection_alone_with_a_reason() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let link = server.new_room("base", "first-light");
    let mut ash = Client::join(&server, &link);
    let packed = |value: Value| Message::from(rmp_serde::to_vec_named(&value).unwrap());
    let greeting = |field, value| packed(with(hello(&link), field, value));
    let (editor, spectator) = (Some(&link), Some(&ash.watch_link()));
    let padded = |bytes| packed(json!({ "type": "play", "padding": "x".repeat(bytes) }));
    let cases: [(Option<&Link>, Message, u16, &str); _] = [
        (None, greeting("version", json!(2)), 4000, "version 1"),
        (None, greeting("token", json!("guess")), 4001, "link"),
        (None, greeting("room", json!("none")), 4004, "no such room"),
        (None, greeting("room", json!("../x")), 1007, "a room's id"),
        (None, greeting("key", json!("short")), 1007, "hex digits"),
        (None, packed(json!({ "type": "play" })), 1008, "hello"),
        (editor, packed(hello(&link)), 1008, "only once"),
        (editor, packed(json!({ "type": "dance" })), 1007, "dance"),
        (editor, packed(json!({ "type": "speed" })), 1007, "missing field `speed`"),
        (editor, Message::from(vec![]), 1007, "malformed"),
        (
            editor,
            Message::from([vec![0x81, 0xa1, b'x'], vec![0x91; 9_000]].concat()),
            1007,
            "depth",
        ),
        (
            editor,
            Message::from(vec![0x81, 0xa1, b'x', 0xdd, 255, 255, 255, 255]),
            1007,
            "malformed",
        ),
        (editor, Message::text("{}"), 1003, "MessagePack"),
        (editor, padded(5 << 20), 1009, "4194304"),
        (spectator, padded(40_000), 1009, "32768"),
    ];
    for (link, message, code, cause) in cases {
        let mut client =
            link.map_or_else(|| Client::connect(&server), |link| Client::join(&server, link));
        client.socket.send(message).unwrap();
        let closed = client.closed();
        assert!(closed.0 == code && closed.1.contains(cause), "{closed:?}, not {code} {cause}");
    }
    let mut unmasked = Client::join(&server, &link);
    std::io::Write::write_all(unmasked.socket.get_mut(), &[0x82, 1, 0]).unwrap();
    assert_eq!(unmasked.closed().0, 1002);

    ash.edit("a", 1, json!([add_rune("on", "spark")]));
    assert_eq!(ash.expect("edits")["revision"], 1);
    assert!(!server.log().contains("panicked"));
}

#[test]
fn a_socket_that_never_says_hello_is_closed() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    assert_eq!(Client::connect(&server).closed(), (1001, "no hello came in time".into()));
}

#[test]
fn a_client_that_stops_reading_delays_nobody_and_skips_to_a_snapshot() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let mut ash = Client::join(&server, &server.new_room("base", "first-light"));
    let mut fern = Client::join(&server, &ash.watch_link());
    let bulk = json!(vec![json!({ "op": "move-rune", "id": "x".repeat(64), "at": [0, 0] }); 5_000]);
    let mut seq = 0;
    while server.metric("skipped_writes_total") == 0.0 {
        seq += 1;
        assert!(seq < 200, "a hundred megabytes are queued for one client");
        ash.edit("a", seq, bulk.clone());
        ash.expect("edits");
    }
    assert_eq!(fern.expect("snapshot")["revision"], seq);
    ash.edit("a", seq + 1, json!([add_rune("on", "spark")]));
    assert_eq!(fern.expect("edits")["revision"], seq + 1);
}
