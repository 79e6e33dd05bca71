//! Who gets in, and what a connection that misbehaves leaves behind.

use std::{
    io::{Read, Write},
    net::TcpStream,
    process::Command,
};

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::{
    client::{Client, add_rune, hello},
    server::{HOST_KEY, Server, eventually},
    support::Folder,
};

const UPGRADE: &str = "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n\
    Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
/// A frame's first byte.
pub const BINARY: u8 = 0x82;
pub const PING: u8 = 0x89;

/// A client's frame up to its payload, with a mask that changes nothing.
pub fn header(first: u8, length: usize) -> Vec<u8> {
    match length {
        ..126 => vec![first, 0x80 | length as u8, 0, 0, 0, 0],
        _ => [&[first, 0xff][..], &(length as u64).to_be_bytes(), &[0; 4]].concat(),
    }
}

pub fn frame(message: &Value) -> Vec<u8> {
    let payload = rmp_serde::to_vec_named(message).unwrap();
    [header(BINARY, payload.len()), payload].concat()
}

fn upgrade(server: &Server) -> Vec<u8> {
    format!("GET /ws HTTP/1.1\r\nHost: {}\r\n{UPGRADE}\r\n", server.address).into()
}

/// Reads until the server has let go.
fn is_dropped(stream: &mut TcpStream) -> bool {
    let read = stream.read_to_end(&mut Vec::new());
    read.err().is_none_or(|error| error.kind() == std::io::ErrorKind::ConnectionReset)
}

fn crowd(people: &Value) -> (usize, u64) {
    (people["editors"].as_array().unwrap().len(), people["spectators"].as_u64().unwrap())
}

#[test]
fn every_route_checks_the_host_and_the_origin() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &["--allow-host", "Lan.test"]);
    let root = server.get("/content/roots/base").text().trim().to_owned();
    let object = format!("GET /content/objects/{}/{}", &root[..2], &root[2..]);
    let ask = |route: &str, site: &str| server.raw(&format!("{route} HTTP/1.0\r\n{site}\r\n\r\n"));
    let routes = "GET /,GET /watch,GET /ws,GET /api/lobby,POST /api/rooms,POST /api/forks,\
        GET /content/roots/base,GET /metrics,GET /healthz,GET /none";
    for route in routes.split(',').chain([&*object]) {
        let refused = ask(route, "Host: other.test:7878\r\nOrigin: http://other.test:7878");
        assert!(refused.status == 403 && refused.text().contains("--allow-host other.test"));
        assert_eq!(refused.header("content-type") == "application/json", route.contains("/api/"));
        assert_eq!(refused.header("x-content-type-options"), "nosniff");
        for origin in ["http://other.test", "http://lan.test:1", "null"] {
            let status = ask(route, &format!("Host: lan.test\r\nOrigin: {origin}")).status;
            assert_eq!(status, if route == object { 200 } else { 403 }, "{route} from {origin}");
        }
        assert_ne!(ask(route, "Host: LAN.test.:80\r\nOrigin: http://lan.test").status, 403);
    }
    assert_eq!(ask(&object, "Host: lan.test").header("access-control-allow-origin"), "");

    let machine = String::from_utf8(Command::new("uname").arg("-n").output().unwrap().stdout);
    for host in ["localhost", "[::1]:1", machine.unwrap().trim()] {
        assert_eq!(ask("GET /healthz", &format!("Host: {host}")).status, 200, "{host}");
    }
    assert_eq!(ask("GET /", "Accept: */*").status, 400);
    assert_eq!(ask("GET /", "Host: localhost\r\nHost: other.test").status, 400);
    assert_eq!(ask("GET http://other.test/", "Host: localhost").status, 400);
}

#[test]
fn the_fullest_log_has_no_token_and_no_key() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let link = server.new_room("base", "first-light");
    let mut ash = Client::join(&server, &link);
    let watch = ash.watch_link();
    let _fern = Client::join(&server, &watch);
    server.get(&format!("/play?{}", link.token));
    server.post("/api/forks", json!({ "key": HOST_KEY, "room": link.room, "token": watch.token }));
    ash.send(json!({ "type": link.token }));
    ash.closed();
    let log = server.last_words();
    assert!(log.contains("saving and stopping"));
    for secret in [&link.token, &watch.token, HOST_KEY] {
        assert!(!log.contains(secret), "{log}");
    }
}

#[test]
fn a_disconnect_at_any_byte_of_the_handshake_leaves_no_ghost() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let link = server.new_room("base", "first-light");
    let mut ash = Client::join(&server, &link);
    for link in [&link, &ash.watch_link()] {
        let (request, greeting) = (upgrade(&server), frame(&hello(link)));
        let all = [&request[..], &greeting].concat();
        for length in 0..=all.len() {
            server.connect().write_all(&all[..length]).unwrap();
        }
        // These wait for the 101, and the last leaves most of its welcome unread, which resets.
        for length in [0, 1, greeting.len() - 1, greeting.len()] {
            Client::connect(&server).socket.get_mut().write_all(&greeting[..length]).unwrap();
        }
        let mut half_welcomed = Client::connect(&server);
        half_welcomed.send(hello(link));
        half_welcomed.socket.get_mut().read_exact(&mut [0]).unwrap();
        drop((half_welcomed, Client::join(&server, link)));
    }
    eventually("only Ash is connected", || server.metric("connections") == 1.0);
    ash.send(json!({ "type": "rename", "name": "Alone" }));
    ash.until("people", |people| people.to_string().contains("Alone") && crowd(people) == (1, 0));
}

#[test]
fn a_disconnect_while_the_room_loads_lets_it_unload() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &["--idle-seconds", "1"]);
    let mut client = Client::connect(&server);
    client.send(hello(&server.new_room("base", "first-light")));
    drop(client);
    eventually("it has loaded", || server.metric("rooms") == 1.0);
    eventually("it is gone", || server.metric("rooms") + server.metric("connections") == 0.0);
}

#[test]
fn a_stall_at_any_stage_of_the_handshake_is_cut_short() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &["--handshake-seconds", "1"]);
    let request = upgrade(&server);
    let all = [&request[..], &header(BINARY, 100), b"\x81"].concat();
    let streams = [0, 9, request.len(), request.len() + 1, all.len()].map(|length| {
        let mut stream = server.connect();
        stream.write_all(&all[..length]).unwrap();
        stream
    });
    let mut pinging = Client::connect(&server);
    let reason = loop {
        pinging.socket.send(Message::Ping(Vec::new().into())).unwrap();
        match pinging.socket.read().unwrap() {
            Message::Close(frame) => break frame.unwrap().reason,
            // Slow enough to stay within the rate.
            _ => std::thread::sleep(std::time::Duration::from_millis(20)),
        }
    };
    assert_eq!(reason, "no hello came in time");
    assert!(streams.into_iter().all(|mut stream| is_dropped(&mut stream)));
}

#[test]
fn an_old_socket_that_closes_after_a_resume_leaves_the_new_one_seated() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let link = server.new_room("base", "first-light");
    for (seq, page) in [(1, json!("tab")), (2, Value::Null)] {
        let mut greeting = hello(&link);
        (greeting["page"], greeting["resume"]) = (page.clone(), json!(["a"]));
        let mut old = Client::join_with(&server, greeting.clone());
        let mut new = Client::join_with(&server, greeting);
        if !page.is_null() {
            assert_eq!(old.closed().0, 4002);
        }
        drop(old);
        eventually("the old socket is gone", || server.metric("connections") == 1.0);
        new.send(json!({ "type": "rename", "name": "New" }));
        new.until("people", |people| people.to_string().contains("New") && crowd(people) == (1, 0));
        new.edit("a", seq, json!([add_rune(&format!("r{seq}"), "spark")]));
        assert_eq!(new.expect("edits")["revision"], seq);
    }
}

#[test]
fn heartbeats_clear_out_a_dead_peer_and_keep_a_quiet_one() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &["--heartbeat-seconds", "1"]);
    let link = server.new_room("base", "first-light");
    let mut quiet = Client::join(&server, &link);
    let mut dead = Client::join(&server, &link);
    // Reading answers pings.
    quiet.until("people", |people| crowd(people) == (2, 0));
    quiet.until("people", |people| crowd(people) == (1, 0));
    let mut rest = Vec::new();
    dead.socket.get_mut().read_to_end(&mut rest).unwrap();
    assert!(rest.ends_with(b"\x03\xe9a ping went unanswered"));
    quiet.send(json!({ "type": "ping" }));
    quiet.expect("pong");
}

#[test]
#[cfg(target_os = "linux")]
fn clients_that_ask_and_never_read_cost_bounded_memory_and_delay_nobody() {
    let folder = Folder::empty();
    let unlimited = ["--max-message-rate", "1000000000", "--max-byte-rate", "1000000000"];
    let server = Server::start(&folder, &unlimited);
    let link = server.new_room("base", "first-light");
    let mut ash = Client::join(&server, &link);
    let inspect =
        |x| frame(&json!({ "type": "inspect", "target": { "type": "cell", "at": [x, 1] } }));
    let requests = [inspect(1), inspect(2)].concat().repeat(1_000);
    let pings = [header(PING, 125), vec![0; 125]].concat().repeat(1_000);
    let mut seq = 0;
    let mut is_served = || {
        seq += 1;
        ash.edit("a", seq, json!([{ "op": "move-rune", "id": "x", "at": [0, 0] }]));
        assert_eq!(ash.expect("edits")["revision"], seq);
    };

    let mut pinger = Client::join(&server, &link);
    eventually("the pinger is dropped", || {
        is_served();
        let _ = pinger.socket.get_mut().write_all(&pings);
        server.metric("connections") == 1.0
    });

    let mut asker = Client::join(&server, &link);
    let before = server.memory();
    eventually("many answers are skipped", || {
        is_served();
        asker.socket.get_mut().write_all(&requests).unwrap();
        server.metric("skipped_writes_total") > 40_000.0
    });
    let grown = server.memory().saturating_sub(before);
    assert!(grown < 6 << 20, "it grew by {grown} bytes");
    assert_eq!(asker.expect("snapshot")["level"], "first-light");
}

#[test]
fn an_answer_that_nobody_reads_gives_up_its_place() {
    let folder = Folder::empty();
    folder.runeloom(["init", "."]).succeeds();
    let large = vec![7; 24 << 20];
    folder.write("assets/large.bin", &large);
    let server = Server::start(&folder, &["--heartbeat-seconds", "1", "--max-connections", "1"]);
    let hash = blake3::hash(&large).to_hex();
    let mut stalled = server.connect();
    let path = format!("/content/objects/{}/{}", &hash[..2], &hash[2..]);
    write!(stalled, "GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
    eventually("its place is free", || server.get("/api/lobby").status == 200);
    let mut cut = Vec::new();
    let _ = stalled.read_to_end(&mut cut);
    assert!(cut.starts_with(b"HTTP/1.1 200") && cut.len() < large.len());
}
