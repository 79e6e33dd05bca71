//! A server that is killed, stopped, or left without disk space.

pub mod traffic;

use std::{env, thread, time::Duration};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};
use traffic::{LEVEL, Traffic, ops};

use crate::{
    client::Client,
    server::{HOST_KEY, Server},
    support::Folder,
};

const ROUNDS_IN_A_ROOM: u32 = 5;

fn database(folder: &Folder) -> rusqlite::Connection {
    rusqlite::Connection::open(folder.path().join("runeloom-data/rooms.sqlite")).unwrap()
}

/// `tests/crashes` runs more rounds of it.
#[test]
fn kills_amid_traffic_lose_no_acknowledged_edit_and_apply_none_twice() {
    let rounds = env::var("RUNELOOM_KILLS").map_or(ROUNDS_IN_A_ROOM, |it| it.parse().unwrap());
    let (folder, mut random) = (Folder::empty(), Xoshiro256PlusPlus::seed_from_u64(1));
    let (mut server, mut rooms) = (Server::start(&folder, &[]), Vec::new());
    for round in 0..rounds {
        if round % ROUNDS_IN_A_ROOM == 0 {
            rooms.push(Traffic::new(&server));
        }
        let traffic = rooms.last_mut().unwrap();
        traffic.during(server, |server, acknowledgements| {
            acknowledgements(random.random_range(20..100));
            // Spreads the kills over the time from one commit to the next.
            thread::sleep(Duration::from_micros(random.random_range(0..10_000)));
            drop(server);
        });
        server = Server::start(&folder, &[]);
        assert_eq!(traffic.check(&server), Ok(()), "round {round}");
    }
    rooms.iter().for_each(|traffic| assert_eq!(traffic.check(&server), Ok(())));
    drop(server);

    let database = database(&folder);
    let number = |sql| database.query_row(sql, [], |row| row.get::<_, u32>(0)).unwrap() as usize;
    assert_eq!(number("SELECT count(*) FROM checkpoints WHERE sequence > 1"), rooms.len());
    assert_eq!(number("SELECT count(*) FROM set_aside"), 0);
    assert_eq!(
        number("SELECT count(*) FROM pragma_integrity_check WHERE integrity_check != 'ok'"),
        0
    );
    let edits: u64 = rooms.iter().map(Traffic::acknowledged).sum();
    let again: u64 = rooms.iter().flat_map(|it| &it.editors).map(|it| it.duplicates).sum();
    println!(
        "{rounds} kills: {edits} edits acknowledged, {again} of them saved before a kill and sent again after it"
    );
}

#[test]
fn the_check_catches_a_loss_and_an_edit_applied_twice() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let mut traffic = Traffic::new(&server);
    traffic.editors[0].acknowledged = 1;
    assert_eq!(traffic.check(&server), Err("ash-1 was lost".into()));
    let mut ash = Client::join(&server, &traffic.link);
    for (seq, expected) in [(1, Ok(())), (2, Err("ash-1 was applied twice".into()))] {
        ash.edit("ash", seq, ops("ash", 1));
        ash.expect("edits");
        assert_eq!(traffic.check(&server), expected);
    }
}

#[cfg(unix)]
#[test]
fn a_record_damaged_on_disk_is_reported_and_the_room_opens_from_before_it() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let link = server.new_room("base", LEVEL);
    let mut ash = Client::join(&server, &link);
    for seq in 1..=3 {
        ash.edit("ash", seq, ops("ash", seq));
        ash.expect("edits");
    }
    drop(server);
    let damage =
        "UPDATE records SET bytes = substr(bytes, 1, 99) WHERE instr(bytes, CAST('ash-2' AS BLOB))";
    assert_eq!(database(&folder).execute(damage, []), Ok(1));

    let backup = folder.runeloom(["backup", "copy"]);
    assert!(backup.stderr.contains("keep your earlier backups: record"), "{}", backup.stderr);

    let report = "is damaged: its checksum is wrong. It was set aside with the 1 after it";
    let friend = "f".repeat(32);
    for (key, is_told) in [(&*friend, true), (HOST_KEY, true), (HOST_KEY, false)] {
        let server = Server::start(&folder, &[]);
        let mut hello = crate::client::hello(&link);
        hello["key"] = key.into();
        let mut client = Client::join_with(&server, hello);
        assert_eq!(client.snapshot["revision"], 1);
        client.send(json!({ "type": "ping" }));
        let heard = std::iter::from_fn(|| Some(client.next()).filter(|it| it["type"] != "pong"));
        assert_eq!(json!(heard.collect::<Vec<_>>()).to_string().contains(report), is_told);
        if key == friend {
            crate::server::eventually("it is logged", || server.log().contains(report));
        }
        drop(client);
        assert_eq!(server.stop("TERM"), Some(0));
    }
}

#[cfg(unix)]
#[test]
fn after_a_signal_the_run_is_where_it_was() {
    let folder = Folder::empty();
    let mut server = Server::start(&folder, &[]);
    let link = server.new_room("base", "meadow");
    let last_step = |frame: &Value| {
        frame["steps"].as_array().unwrap().last().unwrap()["step"].as_u64().unwrap()
    };
    let cast = |snapshot: &Value| -> Vec<Value> {
        let actors = snapshot["view"]["actors"].as_array().unwrap().iter();
        actors.map(|it| json!([it["kind"], it["at"], it["facing"]])).collect()
    };

    let mut ash = Client::join(&server, &link);
    ash.send(json!({ "type": "speed", "speed": 200 }));
    let shown = last_step(&ash.until("frame", |frame| last_step(frame) > 30));
    assert_eq!(server.stop("TERM"), Some(0));
    assert_eq!(ash.closed().0, 1012);
    server = Server::start(&folder, &[]);
    let mut elm = Client::join(&server, &link);
    assert!(elm.snapshot["view"]["step"].as_u64().unwrap() >= shown);
    let run = &elm.snapshot["run"];
    assert_eq!(
        [&run["playing"], &run["speed"], &run["seed"]],
        [&json!(true), &json!(200), &ash.snapshot["run"]["seed"]]
    );

    elm.expect("frame");
    elm.send(json!({ "type": "pause" }));
    elm.until("run", |run| run["playing"] == false);
    let mut before = Client::join(&server, &link).snapshot;
    assert_eq!(server.stop("INT"), Some(0));
    assert_eq!(elm.closed().0, 1012);
    let after = Client::join(&Server::start(&folder, &[]), &link).snapshot;
    // The timeline is not saved, so it starts where the run came back.
    assert_ne!(before["run"]["timeline"]["first"], before["view"]["step"]);
    before["run"]["timeline"]["first"] = before["view"]["step"].clone();
    assert_eq!((&after["run"], cast(&after)), (&before["run"], cast(&before)));
    for part in ["step", "cells", "status"] {
        assert_eq!(after["view"][part], before["view"][part]);
    }
}

/// No file of the server's may be written past `bytes`, which is how a full disk looks to it.
#[cfg(target_os = "linux")]
fn limit_files(server: &Server, bytes: libc::rlim_t) {
    let limit = libc::rlimit { rlim_cur: bytes, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: it reads `limit`, which outlives the call, and is given nowhere to write.
    let status = unsafe {
        libc::prlimit(server.id() as _, libc::RLIMIT_FSIZE, &limit, std::ptr::null_mut())
    };
    assert_eq!(status, 0);
}

#[cfg(target_os = "linux")]
#[test]
fn on_a_full_disk_editors_are_told_and_all_recovers_when_space_returns() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let mut traffic = Traffic::new(&server);
    let mut ash = Client::join(&server, &traffic.link);
    let fill_the_disk = |traffic: &mut Traffic, ash: &mut Client| {
        // Space runs out part of the way through a commit.
        let log = folder.path().join("runeloom-data/rooms.sqlite-wal");
        limit_files(&server, log.metadata().unwrap().len() + 50_000);
        loop {
            let seq = traffic.editors[0].acknowledged + 1;
            ash.edit("ash", seq, ops("ash", seq));
            let mut answers = std::iter::repeat_with(|| ash.next());
            let answer =
                answers.find(|it| it["type"] == "edits" || it["type"] == "saving").unwrap();
            if answer["type"] == "saving" {
                return assert!(answer["trouble"].is_string());
            }
            traffic.editors[0].acknowledged = seq;
        }
    };

    fill_the_disk(&mut traffic, &mut ash);
    let joined = Client::join(&server, &traffic.link).snapshot;
    assert!(joined["trouble"].is_string());
    assert_eq!(joined["revision"], traffic.acknowledged());
    limit_files(&server, libc::RLIM_INFINITY);
    ash.until("saving", |it| it["trouble"].is_null());
    traffic.editors[0].acknowledged += 1;
    assert_eq!(traffic.check(&server), Ok(()));

    let mut ash = Client::join(&server, &traffic.link);
    fill_the_disk(&mut traffic, &mut ash);
    drop(server);
    assert_eq!(traffic.check(&Server::start(&folder, &[])), Ok(()));
}
