//! `runeloom load` against the real server, and through a relay that spoils what it passes on.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{WebSocket, protocol::Role};

use crate::{
    client::Client,
    server::{Server, eventually},
    support::{BINARY, Folder, Ran, shell},
};

fn load(folder: &Folder, url: &str, flags: &str) -> Ran {
    folder.runeloom(["load", url].into_iter().chain(flags.split(' ')))
}

fn url(server: &Server) -> String {
    format!("http://{}/", server.address)
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn stored_rooms(folder: &Folder) -> u32 {
    let saves = rusqlite::Connection::open(folder.path().join("runeloom-data/rooms.sqlite"));
    saves.unwrap().query_row("SELECT count(*) FROM checkpoints", [], |row| row.get(0)).unwrap()
}

#[test]
fn bots_edit_and_watch_in_step_and_leave_no_room_behind() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let flags = "--rooms 2 --editors 3 --spectators 150 --edit-rate 10 --seconds 1 --json";
    let report = json(&load(&folder, &url(&server), flags).succeeds());
    assert_eq!((&report["in_step"], &report["errors"]), (&json!(306), &json!({})));
    assert_eq!(report["edits"]["sent"], report["edits"]["acknowledged"]);
    let sent = report["edits"]["sent"].as_u64().unwrap();
    assert!(sent > 0 && server.metric("edits_total") >= sent as f64);
    for (group, bots) in [("editors", 6), ("spectators", 300)] {
        let group = &report[group];
        assert_eq!(group["bots"], bots);
        assert_eq!(group["edit_delay_ms"]["count"], sent * bots / 2, "each sees its room's edits");
        assert!(group["steps_per_second"].as_f64().unwrap() > 0.0, "{group}");
    }
    assert_eq!(stored_rooms(&folder), 0);
    for timed in ["tick_lateness", "commit"] {
        assert!(server.metric(&format!("{timed}_seconds_count")) > 0.0);
    }
    assert_eq!(server.metric("skipped_frames_total"), 0.0);
}

#[test]
fn bots_play_a_puzzle_over_and_over_while_they_come_and_go() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    folder.write("go.toml", "[runes]\non = { kind = 'spark' }\ngo = { kind = 'move', in = 'on' }");
    let flags = "--level first-light --design go.toml --speed 200 --stay 0.3 --seconds 1";
    let table = load(&folder, &url(&server), flags).succeeds();
    for words in ["12 of 12 bots in step", "a step, to spectators", "No errors."] {
        assert!(table.contains(words), "{table}");
    }
}

#[test]
fn in_a_linked_room_bots_fetch_new_roots_and_take_their_runes_away() {
    let folder = Folder::empty();
    folder.runeloom(["init", "fen"]).succeeds();
    let server = Server::start(&folder, &["serve", "fen"]);
    let link = server.new_room("fen", "meadow");
    let owner = Client::join(&server, &link);
    let edit_link = format!("{}play#{}.{}", url(&server), link.room, link.token);
    let report = thread::scope(|scope| {
        let flags = "--editors 2 --spectators 3 --edit-rate 20 --seconds 2 --json";
        let loading = scope.spawn(|| load(&folder, &edit_link, flags));
        let mut version = 0;
        eventually("the load ends", || {
            if server.metric("reload_seconds_count") >= f64::from(version) {
                version += 1;
                folder.write("fen/assets/note.txt", version.to_string());
                // Only a world's latest roots can be fetched, so they mustn't fly past.
                thread::sleep(Duration::from_millis(250));
            }
            loading.is_finished()
        });
        json(&loading.join().unwrap().succeeds())
    });
    let fetches = report["fetch_delay_ms"]["count"].as_u64().unwrap();
    assert!(fetches >= 5 && report["fetched_objects"].as_u64() >= Some(3 * fetches), "{report}");
    let after = Client::join(&server, &link).snapshot;
    assert!(after["revision"].as_u64() > Some(2));
    assert_eq!(after["design"], owner.snapshot["design"]);

    let watch = owner.watch_link();
    let watch_link = format!("{}watch#{}.{}", url(&server), watch.room, watch.token);
    load(&folder, &watch_link, "--editors 1").fails_with(&["for watching"]);
    for (flags, words) in [("--speed 5", "server's address"), ("--spectators 0", "0 bots")] {
        let ran = load(&folder, &watch_link, flags);
        assert!(ran.status == Some(2) && ran.stderr.contains(words), "{ran:?}");
    }
}

#[test]
fn what_can_not_be_done_is_said_and_leaves_nothing_behind() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &["serve", "--max-rooms", "3", "--max-spectators", "4"]);
    folder.write("bad.toml", "[runes]\ngo = { kind = 'mvoe' }");
    let cases: [(_, &[_]); _] = [
        ("--rooms 5", &["refused", "3"]),
        ("--world fen", &["only worlds are: base"]),
        ("--level nowhere", &["nowhere"]),
        ("--design bad.toml", &["bad.toml:2", "mvoe"]),
    ];
    for (flags, words) in cases {
        load(&folder, &url(&server), flags).fails_with(words);
        assert_eq!(stored_rooms(&folder), 0, "{flags}");
    }
    let ran = load(&folder, &url(&server), "--spectators 6 --seconds 0.1");
    assert!(ran.stdout.contains("limit of spectators, which is 4"), "{}", ran.stdout);
    assert!(ran.stdout.split_whitespace().collect::<String>().contains("bots26seated24"));
    ran.fails_with(&["the bots met"]);
    let at_the_limit = load(&folder, &url(&server), "--spectators 4 --seconds 0.1").succeeds();
    assert!(at_the_limit.contains("6 bots missed nothing"), "{at_the_limit}");
}

#[test]
fn a_run_that_falls_short_of_its_speed_is_called_out() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &["serve", "--max-frame-work", "1"]);
    let table = load(&folder, &url(&server), "--speed 200 --seconds 1").succeeds();
    assert!(table.contains("NOT HELD") && table.contains("of 200 steps"), "{table}");
}

/// A load that would go on for an hour, once it has begun to measure.
#[cfg(unix)]
fn long_load(server: &Server) -> (Child, impl Iterator<Item = String> + use<>) {
    let mut load = Command::new(BINARY);
    load.args(["load", &url(server), "--seconds", "3600", "--edit-rate", "50", "--json"]);
    let mut load = load.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(load.stderr.take().unwrap()).lines().map(Result::unwrap);
    said.find(|line| line.starts_with("Measuring")).unwrap();
    (load, said)
}

#[cfg(unix)]
fn signal(name: &str, process: u32) {
    shell(Path::new("."), &format!("kill -s {name} {process}"));
}

#[cfg(unix)]
fn report_of(load: Child) -> Value {
    serde_json::from_slice(&load.wait_with_output().unwrap().stdout).unwrap()
}

#[cfg(unix)]
#[test]
fn a_lost_terminal_ends_a_load_tidily_and_a_dead_server_ends_it_early() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let (load, _said) = long_load(&server);
    signal("HUP", load.id());
    assert_eq!((&report_of(load)["in_step"], stored_rooms(&folder)), (&json!(12), 0));

    let (load, _said) = long_load(&server);
    server.stop("KILL");
    let errors = report_of(load)["errors"].to_string();
    assert!(errors.contains("is left on the server"), "{errors}");
}

#[cfg(unix)]
#[test]
fn a_frozen_server_shows_in_the_delays_and_interrupts_get_out_of_waiting_for_it() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let (load, mut said) = long_load(&server);
    signal("STOP", server.id());
    // The stall is what is being measured.
    thread::sleep(Duration::from_secs(1));
    signal("INT", load.id());
    said.find(|line| line.starts_with("Checking")).unwrap();
    signal("INT", load.id());
    let report = report_of(load);
    assert!(report["editors"]["edit_delay_ms"]["max"].as_f64() > Some(100.0), "{report}");
    assert!(report["errors"].to_string().contains("tidying up was interrupted"), "{report}");
    assert_eq!(report["unchecked"], 12);
}

/// Passes HTTP on as it is, and each of the server's socket messages through `spoil`.
fn relay(server: &Server, spoil: fn(&mut Value)) -> String {
    let (listener, behind) = (TcpListener::bind("127.0.0.1:0").unwrap(), server.address);
    let url = format!("http://{}/", listener.local_addr().unwrap());
    let pass_down = move |mut from: BufReader<TcpStream>, to: &mut TcpStream| -> Option<()> {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            from.read_line(&mut head).ok().filter(|read| *read > 0)?;
        }
        to.write_all(head.as_bytes()).ok()?;
        if !head.starts_with("HTTP/1.1 101") {
            return io::copy(&mut from, to).ok().map(drop);
        }
        let mut early = vec![0; from.buffer().len()];
        from.read_exact(&mut early).ok()?;
        let mut up = WebSocket::from_partially_read(from.into_inner(), early, Role::Client, None);
        let mut down = WebSocket::from_raw_socket(to, Role::Server, None);
        loop {
            let mut message = up.read().ok()?;
            if message.is_binary() {
                let mut value = rmp_serde::from_slice(&message.into_data()).unwrap();
                spoil(&mut value);
                message = rmp_serde::to_vec_named(&value).unwrap().into();
            }
            down.send(message).ok()?;
        }
    };
    thread::spawn(move || {
        for mut front in listener.incoming().flatten() {
            let Ok(back) = TcpStream::connect(behind) else { return };
            let (mut from, mut to) = (front.try_clone().unwrap(), back.try_clone().unwrap());
            thread::spawn(move || (io::copy(&mut from, &mut to), to.shutdown(Shutdown::Write)));
            thread::spawn(move || {
                pass_down(BufReader::new(back), &mut front);
                front.shutdown(Shutdown::Both)
            });
        }
    });
    url
}

#[test]
fn bots_notice_a_lost_step_a_lost_edit_and_a_wrong_state() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    fn blank(message: &mut Value, list: &str, field: &str) {
        let items = message.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        items.for_each(|item| item[field] = json!([]));
    }
    let cases: [(fn(&mut Value), _); _] = [
        (|_| {}, None),
        (
            |it| {
                let steps = it.get_mut("steps").and_then(Value::as_array_mut);
                let is_kept = |step: &Value| !step["step"].as_u64().unwrap().is_multiple_of(3);
                steps.into_iter().for_each(|steps| steps.retain(is_kept));
            },
            Some("a step was missed"),
        ),
        (|it| _ = it.get_mut("edits").map(|it| *it = json!([])), Some("an edit was missed")),
        (|it| blank(it, "edits", "ops"), Some("not what the server told a newcomer")),
        (|it| blank(it, "steps", "moves"), Some("not what the server told a newcomer")),
    ];
    thread::scope(|scope| {
        for (spoil, fault) in cases {
            let (url, folder) = (relay(&server, spoil), &folder);
            scope.spawn(move || {
                let ran = load(folder, &url, "--spectators 1 --edit-rate 10 --seconds 1 --json");
                let report = json(&ran.stdout);
                assert_eq!(report["in_step"], if fault.is_some() { 0 } else { 3 }, "{report}");
                assert!(report["errors"].to_string().contains(fault.unwrap_or("{}")), "{report}");
                assert_eq!(ran.status, Some(fault.is_some().into()));
            });
        }
    });
}
