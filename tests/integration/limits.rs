//! Honest use is well within the limits, and each limit refuses with its reason.

use std::{io::Write, thread};

use serde_json::{Value, json};

use crate::{
    client::{Client, add_rune, hello},
    gate::{BINARY, PING, frame, header},
    server::{HOST_KEY, Link, Reply, Server, eventually},
    support::Folder,
};

/// A server with a room. It stops before its folder goes.
fn serve(flags: &str) -> (Server, Link, Folder) {
    let folder = Folder::empty();
    let server = Server::start(&folder, &flags.split_whitespace().collect::<Vec<_>>());
    let link = server.new_room("base", "first-light");
    (server, link, folder)
}

#[track_caller]
fn assert_closed(client: &mut Client, code: u16, cause: &str) {
    let closed = client.closed();
    assert!(closed.0 == code && closed.1.contains(cause), "{closed:?}, not {code} {cause}");
}

#[track_caller]
fn assert_turned_away(server: &Server, link: &Link, cause: &str) {
    let mut client = Client::connect(server);
    client.send(hello(link));
    assert_closed(&mut client, 1013, cause);
}

#[track_caller]
fn assert_fails(reply: &Reply, status: u16, cause: &str) {
    let error = reply.json()["error"].to_string();
    assert!(reply.status == status && error.contains(cause), "{} {error}", reply.status);
}

fn make_room(server: &Server) -> Reply {
    server.post("/api/rooms", json!({ "world": "base", "key": HOST_KEY }))
}

fn fork(server: &Server, link: &Link) -> Reply {
    server.post("/api/forks", json!({ "key": HOST_KEY, "room": link.room, "token": link.token }))
}

fn write(client: &mut Client, bytes: &[u8]) {
    client.socket.get_mut().write_all(bytes).unwrap();
}

fn padded(bytes: usize) -> Value {
    json!({ "type": "ping", "padding": "x".repeat(bytes) })
}

#[test]
fn a_paste_of_5000_runes_with_threads_works_straight_after_the_hello() {
    let (server, link, _folder) = serve("");
    let id = |number: usize| format!("pasted-{number:020}");
    let thread =
        |from, to| json!({ "from": id(from), "output": "out", "to": id(to), "input": "in" });
    let runes = (0..5_000).map(|number| add_rune(&id(number), "not"));
    let threads = (2..5_000).flat_map(|to| [thread(0, to), thread(1, to)]);
    let ops: Vec<_> = runes
        .chain(threads.map(|thread| json!({ "op": "add-thread", "thread": thread })))
        .collect();
    let edit = json!({
        "type": "edit", "id": { "stream": "a", "seq": 1 }, "level": "first-light", "design": "main",
        "ops": ops,
    });
    let mut ash = Client::connect(&server);
    write(&mut ash, &[hello(&link), edit, padded(0)].map(|it| frame(&it)).concat());
    assert_eq!(ash.expect("edits")["revision"], 1);
    let design = &Client::join(&server, &link).snapshot["design"];
    assert_eq!(design["runes"].as_object().unwrap().len(), 5_000);
    assert_eq!(design["threads"].as_array().unwrap().len(), 9_996);
}

#[test]
fn a_flush_of_5000_offline_edits_works() {
    let (server, link, _folder) = serve("");
    let mut ash = Client::join(&server, &link);
    for seq in 1..=5_000 {
        ash.edit("a", seq, json!([{ "op": "move-rune", "id": "x", "at": [seq, 0] }]));
    }
    let last = ash.until("edits", |edits| edits["revision"] == 5_000);
    assert!(!last["edits"].as_array().unwrap().is_empty());
}

#[test]
fn forty_pupils_behind_one_address_each_load_the_page_make_a_room_and_join() {
    let (server, teachers, _folder) = serve("--limit-loopback");
    let pupil = || {
        // A browser keeps six connections open.
        let idle = [(); 6].map(|()| server.connect());
        let page = server.get("/");
        let files = page.text().split('"').filter(|part| part.starts_with("./static/"));
        for path in files.map(|file| &file[1..]).chain(["/play", "/api/lobby"]) {
            assert_eq!(server.get(path).status, 200);
        }
        let own = Client::join(&server, &server.new_room("base", "first-light"));
        assert_eq!(server.object(own.snapshot["root"].as_str().unwrap()).status, 200);
        (idle, own, Client::join(&server, &teachers))
    };
    let _class =
        thread::scope(|scope| [(); 40].map(|()| scope.spawn(pupil)).map(|it| it.join().unwrap()));
    assert_eq!((server.metric("connections"), server.metric("rooms")), (80.0, 41.0));
}

#[test]
fn a_large_message_is_refused_on_its_header_alone() {
    let (server, link, _folder) = serve("--max-message-bytes 100000");
    let mut ash = Client::join(&server, &link);
    let watch = ash.watch_link();
    ash.send(padded(99_000));
    ash.expect("pong");
    let fragment = |first| [header(first, 20_000), vec![0; 20_000]].concat();
    for (link, bytes, most) in [
        (None, header(BINARY, 40_000), "32768"),
        (None, header(PING, 40_000), "32768"),
        (Some(&watch), header(BINARY, 4 << 20), "32768"),
        (Some(&watch), [fragment(2), header(PING, 0), header(0, 20_000)].concat(), "32768"),
        (Some(&link), header(BINARY, 100_001), "100000"),
        (Some(&link), header(BINARY, usize::MAX), "100000"),
        (Some(&link), [fragment(2), fragment(0), header(0, 70_000)].concat(), "100000"),
    ] {
        let mut client =
            link.map_or_else(|| Client::connect(&server), |it| Client::join(&server, it));
        write(&mut client, &bytes);
        assert_closed(&mut client, 1009, most);
    }
}

#[test]
fn half_sent_large_messages_are_bounded_together() {
    let (server, link, _folder) = serve("--max-message-bytes 1000000");
    let message = frame(&padded(999_000));
    let mut hoarders: Vec<_> = (0..70).map(|_| Client::join(&server, &link)).collect();
    hoarders.iter_mut().for_each(|client| write(client, &message[..message.len() - 1]));
    let mut watcher = Client::join(&server, &hoarders[0].watch_link());
    watcher.until("people", |people| people["editors"].as_array().unwrap().len() < 70);
    drop(hoarders);
    eventually("they have gone", || server.metric("connections") == 1.0);
    // What a whole message took is given back, or these would be past the bound too.
    let mut senders: Vec<_> = (0..70).map(|_| Client::join(&server, &link)).collect();
    for client in &mut senders {
        write(client, &message);
        client.expect("pong");
    }
}

#[test]
fn nesting_is_limited() {
    let (server, link, _folder) = serve("--max-nesting 8");
    let mut ash = Client::join(&server, &link);
    ash.send(json!({ "type": "ping", "extra": [[[[[[[1]]]]]]] }));
    ash.expect("pong");
    ash.send(json!({ "type": "ping", "extra": [[[[[[[[1]]]]]]]] }));
    assert_closed(&mut ash, 1007, "nesting is over 8");
}

#[test]
fn a_flood_of_any_kind_of_frame_or_of_bytes_is_cut_off() {
    let (server, link, _folder) = serve(
        "--max-message-rate 10 --max-byte-rate 20000 --burst-seconds 10 --max-message-bytes 32768",
    );
    let mut ash = Client::join(&server, &link);
    for (bytes, cause) in [
        (frame(&padded(0)).repeat(1_000), "10 messages a second"),
        (header(PING, 0).repeat(1_000), "10 messages a second"),
        (header(0x8a, 0).repeat(1_000), "10 messages a second"),
        ([header(2, 0), header(0, 0).repeat(1_000)].concat(), "10 messages a second"),
        (frame(&padded(30_000)).repeat(50), "20000 bytes a second"),
    ] {
        let mut client = Client::join(&server, &link);
        write(&mut client, &bytes);
        assert_closed(&mut client, 4029, cause);
    }
    let mut stranger = Client::connect(&server);
    write(&mut stranger, &header(PING, 0).repeat(90));
    assert_closed(&mut stranger, 4029, "10 messages a second");
    write(&mut ash, &frame(&padded(0)).repeat(90));
    (0..90).for_each(|_| drop(ash.expect("pong")));
}

#[test]
fn a_connection_past_a_limit_is_told_why_and_a_freed_place_is_used() {
    for (flags, cause) in [
        ("--max-connections 2", "the server is full"),
        ("--max-connections-per-address 2 --limit-loopback", "your address has too many"),
    ] {
        let (server, link, _folder) = serve(flags);
        let mut seated = Vec::new();
        // The connection that made the room may hold its place a moment longer.
        eventually("two are seated", || {
            let mut client = Client::connect(&server);
            client.send(hello(&link));
            seated.extend(client.socket.read().unwrap().is_binary().then_some(client));
            seated.len() == 2
        });
        assert_turned_away(&server, &link, cause);
        let reply = server.get("/api/lobby");
        assert_fails(&reply, 503, cause);
        assert_eq!((reply.header("retry-after"), server.get("/healthz").status), ("5", 200));
        seated.pop();
        eventually("there is room", || server.get("/api/lobby").status == 200);
    }
}

#[test]
fn loopback_is_exempt_from_the_limits_on_an_address() {
    let (server, link, _folder) = serve("--max-connections-per-address 1 --max-rooms-per-hour 1");
    let _seated = [(); 2].map(|()| Client::join(&server, &link));
    assert_eq!(make_room(&server).status, 201);
}

#[test]
fn rooms_and_forks_share_an_hourly_quota_that_failures_leave_alone() {
    let (server, link, _folder) = serve("--max-rooms-per-hour 2 --limit-loopback");
    assert_eq!(server.post("/api/rooms", json!({})).status, 422);
    assert_eq!(fork(&server, &link).status, 201);
    for reply in [make_room(&server), fork(&server, &link)] {
        assert_fails(&reply, 429, "2 rooms an hour");
        assert!((1_700..=1_800).contains(&reply.header("retry-after").parse().unwrap()));
    }
    assert_eq!(server.get("/api/lobby").status, 200);
}

#[test]
fn rooms_are_limited_in_storage_and_in_memory() {
    let (server, first, _folder) = serve("--max-rooms 2 --max-open-rooms 1");
    let second = server.new_room("base", "first-light");
    assert_fails(&make_room(&server), 503, "rooms");
    assert_fails(&fork(&server, &first), 503, "rooms");
    let _ash = Client::join(&server, &first);
    assert_turned_away(&server, &second, "rooms");
}

#[test]
fn a_room_limits_its_people_its_runes_and_its_map() {
    let (server, link, _folder) =
        serve("--max-editors 1 --max-spectators 1 --max-runes 1 --max-map-side 8");
    let mut ash = Client::join(&server, &link);
    let _fern = Client::join(&server, &ash.watch_link());
    assert_turned_away(&server, &link, "editor");
    assert_turned_away(&server, &ash.watch_link(), "spectator");
    assert_eq!(ash.welcome["limits"]["runes"], 1);
    ash.edit("a", 1, json!([add_rune("on", "spark"), add_rune("go", "move")]));
    assert!(ash.expect("rejected")["reason"].to_string().contains("1 rune"));
    ash.send(json!({ "type": "visit", "level": "meadow" }));
    assert!(ash.expect("refused")["reason"].to_string().contains('8'));
}

#[test]
fn a_room_past_its_work_takes_fewer_steps_in_a_frame() {
    let most_steps = |flags| {
        let (server, link, _folder) = serve(flags);
        let mut ash = Client::join(&server, &link);
        ash.send(json!({ "type": "speed", "speed": 10_000 }));
        ash.send(json!({ "type": "play" }));
        let mut most = 0;
        ash.until("frame", |frame| {
            let steps = frame["steps"].as_array().unwrap();
            most = steps.iter().filter(|step| step["step"] != 0).count().max(most);
            steps.iter().any(|step| step["step"] == 10)
        });
        most
    };
    assert_eq!(most_steps("--max-frame-work 1"), 1);
    assert!(most_steps("") > 1);
}

#[test]
fn a_bad_limit_or_name_is_bad_usage() {
    let folder = Folder::empty();
    assert!(folder.runeloom(["serve", "--help"]).succeeds().contains("Limits:"));
    for (flag, value, advice) in [
        ("--max-runes", "20001", "from 1 to 20000"),
        ("--max-message-rate", "0", "from 1 to"),
        ("--idle-seconds", "soon", "whole number"),
        ("--allow-host", "http://lan.test:80", "no scheme"),
    ] {
        let ran =
            Server::try_start(&folder, &["--bind", "127.0.0.1:0", flag, value]).err().unwrap();
        assert!(ran.status == Some(2) && ran.stderr.contains(advice), "{ran:?}");
    }
}
