//! Room tasks over storage that fails, on a clock that jumps whenever all are waiting.

mod neighbours;

use std::time::Duration;

use serde_json::json;
use tokio::time::{sleep, timeout};

use super::*;
use crate::{
    content::Store,
    identity::Secret,
    protocol::{NewRoom, Packet, RoomMade, ServerMessage, VERSION},
    saves::{Fault, Memory},
};

type Heard = Result<ServerMessage, CloseCode>;

struct Ear(mpsc::UnboundedSender<Heard>);

impl Outlet for Ear {
    fn start(&self, packet: &Packet) {
        self.send(packet);
    }

    fn send(&self, packet: &Packet) -> bool {
        packet.messages().into_iter().for_each(|message| _ = self.0.send(Ok(message)));
        true
    }

    fn close(&self, farewell: &Farewell) {
        let _ = self.0.send(Err(farewell.code));
    }
}

struct Guest {
    seat: Seat,
    heard: mpsc::UnboundedReceiver<Heard>,
    revision: u32,
}

impl Guest {
    /// The next message that is about edits, or the close.
    async fn next(&mut self) -> Heard {
        use ServerMessage::*;
        loop {
            match timeout(Duration::from_secs(60), self.heard.recv()).await.unwrap().unwrap() {
                Ok(Welcome(_) | Frame(_) | Run(_) | People(_) | Proving(_) | Verdict { .. }) => {}
                heard => return heard,
            }
        }
    }

    async fn edit(&self, seq: u32) {
        let id = json!({ "stream": "s", "seq": seq });
        let edit =
            json!({ "type": "edit", "id": id, "level": "crossing", "design": "main", "ops": [] });
        self.seat.ask(serde_json::from_value(edit).unwrap()).await;
    }
}

struct Rig {
    host: Arc<Host>,
    storage: Arc<Memory>,
    hello: Hello,
}

impl Rig {
    async fn new() -> Self {
        Self::with(Limits::default()).await
    }

    async fn with(limits: Limits) -> Self {
        let (storage, metrics) = (Arc::new(Memory::default()), Arc::new(Metrics::new()));
        let mut worlds = Worlds::new(Store::memory(), metrics.clone(), |_| {});
        worlds.add_built_in().unwrap();
        let pool = pool::tests::odd_pool();
        let gallery = crate::gallery::Store::in_memory();
        let host = Host::with_pool(worlds, storage.clone(), gallery, None, metrics, limits, pool);
        let (key, world) = (Secret::random(), "base".parse().unwrap());
        let wanted = NewRoom { world, level: "crossing".parse().ok(), key: key.clone() };
        let RoomMade { room, token } = host.create_room(wanted).await.unwrap();
        let hello = Hello {
            spectate: false,
            version: VERSION,
            key,
            name: "Ash".into(),
            room,
            token,
            resume: vec![],
            page: None,
            seen: None,
        };
        Self { host, storage, hello }
    }

    /// A rig for another room of the same host.
    async fn neighbour(&self) -> Self {
        let (key, world) = (self.hello.key.clone(), "base".parse().unwrap());
        let wanted = NewRoom { world, level: "crossing".parse().ok(), key };
        let RoomMade { room, token } = self.host.create_room(wanted).await.unwrap();
        let hello = Hello { room, token, ..self.hello.clone() };
        Self { host: self.host.clone(), storage: self.storage.clone(), hello }
    }

    async fn join(&self) -> Result<Guest, CloseCode> {
        let (ear, heard) = mpsc::unbounded_channel();
        let seat = self.host.join(self.hello.clone(), Arc::new(Ear(ear))).await;
        let mut guest = Guest { seat: seat.map_err(|farewell| farewell.code)?, heard, revision: 0 };
        loop {
            if let ServerMessage::Snapshot(snapshot) = guest.next().await? {
                return Ok(Guest { revision: snapshot.revision, ..guest });
            }
        }
    }
}

#[tokio::test(start_paused = true)]
async fn an_edit_outlasts_a_full_disk() {
    let rig = Rig::new().await;
    let mut ash = rig.join().await.unwrap();
    rig.storage.set_fault(Some(Fault::Refuse));
    ash.edit(1).await;
    assert!(matches!(ash.next().await, Ok(ServerMessage::Saving { trouble: Some(_) })));
    sleep(Duration::from_secs(10)).await;
    rig.storage.set_fault(None);
    assert_eq!(ash.next().await, Ok(ServerMessage::Saving { trouble: None }));
    assert!(matches!(ash.next().await, Ok(ServerMessage::Edits { revision: 1, .. })));
}

#[tokio::test(start_paused = true)]
async fn a_save_that_was_made_but_reported_as_failed_is_not_applied_twice() {
    let rig = Rig::new().await;
    let mut ash = rig.join().await.unwrap();
    rig.storage.set_fault(Some(Fault::LoseReply));
    ash.edit(1).await;
    assert!(matches!(ash.next().await, Ok(ServerMessage::Saving { trouble: Some(_) })));
    rig.storage.set_fault(None);
    assert_eq!(ash.next().await, Err(CloseCode::Failed));

    let mut ash = rig.join().await.unwrap();
    assert_eq!(ash.revision, 1);
    ash.edit(1).await;
    assert!(matches!(ash.next().await, Ok(ServerMessage::Duplicate { .. })));
}

#[tokio::test(start_paused = true)]
async fn a_room_that_fails_to_load_is_not_replaced() {
    let rig = Rig::new().await;
    rig.storage.set_fault(Some(Fault::Refuse));
    assert_eq!(rig.join().await.err(), Some(CloseCode::Failed));
    rig.storage.set_fault(None);
    rig.storage.tamper(&rig.hello.room, |log| (log.records[0].1, log.checkpoint) = (vec![0], None));
    let before = rig.storage.load(&rig.hello.room).await;
    assert_eq!(rig.join().await.err(), Some(CloseCode::CannotOpen));
    assert_eq!(rig.storage.load(&rig.hello.room).await, before);
    assert!(rig.host.rooms.is_empty());
}

#[tokio::test(start_paused = true)]
async fn an_empty_room_unloads_and_a_join_at_that_moment_still_finds_it() {
    let rig = Rig::new().await;
    for seq in 1..=20 {
        let mut ash = rig.join().await.unwrap();
        assert_eq!(ash.revision, seq - 1);
        ash.edit(seq).await;
        ash.next().await.unwrap();
        ash.seat.leave().await;
        sleep(rig.host.limits.idle).await;
    }
    sleep(Duration::from_secs(1)).await;
    assert!(rig.host.rooms.is_empty());
}

#[tokio::test(start_paused = true)]
async fn stopping_waits_for_the_edits_that_were_taken() {
    let rig = Rig::new().await;
    let mut ash = rig.join().await.unwrap();
    rig.storage.set_fault(Some(Fault::Refuse));
    ash.edit(1).await;
    ash.next().await.unwrap();
    rig.storage.set_fault(None);
    rig.host.stop().await;
    assert_eq!(ash.next().await, Ok(ServerMessage::Saving { trouble: None }));
    assert!(matches!(ash.next().await, Ok(ServerMessage::Edits { revision: 1, .. })));
    assert_eq!(ash.next().await, Err(CloseCode::Stopping));
    assert_eq!(rig.join().await.err(), Some(CloseCode::Stopping));
}

#[tokio::test]
async fn a_room_steps_and_saves_while_its_proof_runs_and_a_new_design_cancels_that() {
    use ServerMessage::{Frame, Proving, Verdict};
    let rig = Rig::new().await;
    let mut ash = rig.join().await.unwrap();
    let ask = async |seat: &Seat, message| seat.ask(serde_json::from_value(message).unwrap()).await;
    let edit = |seq: u32, op| {
        let id = json!({ "stream": "s", "seq": seq });
        json!({ "type": "edit", "id": id, "level": "crossing", "design": "main", "ops": [op] })
    };
    let rune = json!({ "kind": "spark", "at": [0, 0] });
    ask(&ash.seat, edit(1, json!({ "op": "add-rune", "id": "endless", "rune": rune }))).await;
    let mut until = async |wanted: fn(&ServerMessage) -> bool| {
        let mut next = async || timeout(Duration::from_secs(60), ash.heard.recv()).await.unwrap();
        while !wanted(&next().await.unwrap().unwrap()) {}
    };
    until(|it| matches!(it, ServerMessage::Edits { .. })).await;
    until(|it| matches!(it, Proving(progress) if progress.found > 0)).await;
    ask(&ash.seat, json!({ "type": "speed", "speed": 100 })).await;
    ask(&ash.seat, json!({ "type": "play" })).await;
    until(|it| {
        assert!(!matches!(it, Verdict { .. }));
        matches!(it, Frame(frame) if frame.steps[0].step > 20)
    })
    .await;
    ask(&ash.seat, edit(2, json!({ "op": "remove-rune", "id": "endless" }))).await;
    until(|it| matches!(it, Verdict { report: Some(_) })).await;
}
