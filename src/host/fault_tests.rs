//! One room's whole life, again and again, with storage failing at each operation in turn.

use std::{io::Cursor, sync::Arc, time::Duration};

use bytes::Buf;
use serde_json::{Value, json};
use tokio::{
    sync::mpsc,
    time::{sleep, timeout},
};
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;

use super::{Host, Metrics, Outlet, Seat, Worlds, pool};
use crate::{
    content::Store,
    identity::Secret,
    protocol::{Farewell, Limits, NewRoom, Packet, RoomMade, VERSION},
    saves::{Fault, Memory, Storage},
};

const STREAMS: [&str; 2] = ["ash", "elm"];
const EDITS_EACH: u64 = 4;
/// One failure never needs more tries than this.
const TRIES: usize = 3;

type Checked<T = ()> = Result<T, String>;

/// Hears messages, and null for the close.
struct Ear(mpsc::UnboundedSender<Value>);

impl Outlet for Ear {
    fn start(&self, packet: &Packet) {
        self.send(packet);
    }

    fn send(&self, packet: &Packet) -> bool {
        let mut rest = Cursor::new(&packet.bytes);
        while let Some((_, length)) = FrameHeader::parse(&mut rest).unwrap() {
            let _ =
                self.0.send(rmp_serde::from_slice(&rest.copy_to_bytes(length as usize)).unwrap());
        }
        true
    }

    fn close(&self, _: &Farewell) {
        let _ = self.0.send(Value::Null);
    }
}

struct Guest(Seat, mpsc::UnboundedReceiver<Value>);

impl Guest {
    /// Nothing if the connection is closed first.
    async fn until(&mut self, wanted: impl Fn(&Value) -> bool) -> Option<Value> {
        loop {
            let heard =
                timeout(Duration::from_secs(60), self.1.recv()).await.expect("an answer")?;
            if heard.is_null() || wanted(&heard) {
                return Some(heard).filter(|it| !it.is_null());
            }
        }
    }
}

/// Applied twice, it moves its rune. It is large, so that every other one leads to a compaction.
fn edit(stream: &str, seq: u64) -> Value {
    let rune = format!("{stream}-{seq}");
    let mut ops = vec![json!({ "op": "move-rune", "id": "absent".repeat(10), "at": [0, 0] }); 400];
    ops.push(json!({ "op": "move-rune", "id": rune, "at": [1, 1] }));
    ops.push(json!({ "op": "add-rune", "id": rune, "rune": { "kind": "spark", "at": [0, 0] } }));
    let id = json!({ "stream": stream, "seq": seq });
    json!({ "type": "edit", "id": id, "level": "first-light", "design": "main", "ops": ops })
}

struct Life<'a> {
    host: &'a Arc<Host>,
    made: RoomMade,
    acknowledged: Vec<String>,
}

impl<'a> Life<'a> {
    async fn begin(host: &'a Arc<Host>) -> Self {
        for _ in 0..TRIES {
            let (world, level) = ("base".parse().unwrap(), "first-light".parse().ok());
            if let Ok(made) =
                host.create_room(NewRoom { world, level, key: Secret::random() }).await
            {
                return Self { host, made, acknowledged: Vec::new() };
            }
        }
        panic!("no room could be made");
    }

    /// Joins, and checks the room against all that has been acknowledged.
    async fn join(&self) -> Checked<Guest> {
        let RoomMade { room, token } = &self.made;
        let hello = json!({ "version": VERSION, "key": Secret::random(), "name": "Ash", "room": room, "token": token });
        for _ in 0..TRIES {
            let (ear, heard) = mpsc::unbounded_channel();
            let hello = serde_json::from_value(hello.clone()).unwrap();
            let Ok(seat) = self.host.join(hello, Arc::new(Ear(ear))).await else { continue };
            let mut guest = Guest(seat, heard);
            let Some(snapshot) = guest.until(|it| it["type"] == "snapshot").await else { continue };
            let runes = snapshot["design"]["runes"].as_object().unwrap();
            if let Some(lost) = self.acknowledged.iter().find(|id| !runes.contains_key(*id)) {
                return Err(format!("{lost} was lost"));
            }
            if snapshot["revision"] != runes.len()
                || runes.values().any(|it| it["at"] != json!([0, 0]))
            {
                return Err("an edit was applied twice".into());
            }
            return Ok(guest);
        }
        Err("the room does not open".into())
    }

    async fn edit(&mut self, guest: &mut Guest, stream: &str, seq: u64) -> Checked {
        let edit = edit(stream, seq);
        let is_answer = |it: &Value| match it["type"].as_str() {
            Some("edits") => {
                it["edits"].as_array().unwrap().iter().any(|it| it["id"] == edit["id"])
            }
            kind => kind == Some("duplicate") && it["id"] == edit["id"],
        };
        for _ in 0..TRIES {
            guest.0.ask(serde_json::from_value(edit.clone()).unwrap()).await;
            if guest.until(is_answer).await.is_some() {
                self.acknowledged.push(format!("{stream}-{seq}"));
                return Ok(());
            }
            *guest = self.join().await?;
        }
        Err("an edit is never acknowledged".into())
    }

    async fn unload(&self, guests: impl IntoIterator<Item = Guest>) {
        for guest in guests {
            guest.0.leave().await;
        }
        sleep(2 * self.host.limits.idle).await;
        assert!(self.host.rooms.is_empty());
    }

    async fn live(&mut self) -> Checked {
        for sitting in [1..=EDITS_EACH - 1, EDITS_EACH..=EDITS_EACH] {
            let mut guests = [self.join().await?, self.join().await?];
            for seq in sitting {
                for (guest, stream) in guests.iter_mut().zip(STREAMS) {
                    self.edit(guest, stream, seq).await?;
                }
            }
            self.unload(guests).await;
        }
        self.unload([self.join().await?]).await;
        Ok(())
    }
}

fn host() -> (Arc<Host>, Arc<Memory>) {
    let (storage, metrics) = (Arc::new(Memory::default()), Arc::new(Metrics::new()));
    let mut worlds = Worlds::new(Store::memory(), metrics.clone(), |_| {});
    worlds.add_built_in().unwrap();
    let (limits, pool) = (Limits::default(), pool::tests::odd_pool());
    let gallery = crate::gallery::Store::in_memory();
    (Host::with_pool(worlds, storage.clone(), gallery, None, metrics, limits, pool), storage)
}

/// How a life goes with the fault at its first operation, at its second, and so on to its last.
async fn lives(fault: Fault) -> Vec<Checked> {
    let (host, storage) = host();
    let mut results = Vec::new();
    loop {
        let faulty = storage.operations() + results.len();
        storage.fail_at(faulty, fault);
        let mut life = Life::begin(&host).await;
        let result = life.live().await;
        if storage.operations() <= faulty {
            result.unwrap();
            storage.fail_at(0, fault);
            let log = storage.load(&life.made.room).await.unwrap();
            assert!(log.records[0].0 > 1, "the log was not compacted twice");
            return results;
        }
        // A life that ended early has left its guests seated.
        if result.is_err() {
            host.rooms.clear();
        }
        results.push(result);
    }
}

#[tokio::test(start_paused = true)]
async fn no_failure_of_storage_loses_an_acknowledged_edit_or_applies_one_twice() {
    for fault in [Fault::Refuse, Fault::LoseReply] {
        let results = lives(fault).await;
        assert!(results.len() > 2 * EDITS_EACH as usize);
        for (operation, result) in results.into_iter().enumerate() {
            assert_eq!(result, Ok(()), "{fault:?} at operation {operation}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn the_check_catches_each_edit_that_a_lying_disk_drops() {
    let results = lives(Fault::Lie).await;
    for stream in STREAMS {
        for seq in 1..=EDITS_EACH {
            assert!(results.contains(&Err(format!("{stream}-{seq} was lost"))), "{results:?}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_room_whose_run_a_newer_version_saved_is_refused_untouched() {
    let (host, storage) = host();
    let life = Life::begin(&host).await;
    storage.attach_newer(&life.made.room, "run");
    let before = storage.attachment(&life.made.room, "run").await;
    assert_eq!(life.join().await.err().unwrap(), "the room does not open");
    life.unload([]).await;
    assert_eq!(storage.attachment(&life.made.room, "run").await, before);
}
