//! A room with a clock that jumps, a disk that answers when told to, and peers that keep their mail.

mod company;
mod convergence;
mod debugging;
mod editing;
mod feats;
mod history;
mod limits;
mod making;
mod playing;
mod powers;
mod proving;
mod reloading;
mod sandbox;
mod tabs;
mod timeline;

use std::{collections::BTreeMap, time::Duration};

use serde_json::{Value, json};

use super::*;
use crate::{
    identity::{Access, PlayerId, Role, Secret},
    protocol::{CheckpointId, ClientMessage, CloseCode, Hello, Snapshot, Step, VERSION},
};

const LEVEL: &str = "first-light";

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn edition(world: Arc<World>) -> Edition {
    Edition { world, problems: Arc::new([]) }
}

fn opening(seed: u64, now: Instant) -> Opening {
    Opening { base: None, limits: Limits::default(), seed, now }
}

fn edit(stream: &str, seq: u32, ops: Value) -> Value {
    let id = json!({ "stream": stream, "seq": seq });
    json!({ "type": "edit", "id": id, "level": LEVEL, "design": "main", "ops": ops })
}

fn add(id: &str, kind: &str) -> Value {
    json!({ "op": "add-rune", "id": id, "rune": { "kind": kind, "at": [0, 0] } })
}

/// The design that wins the first level.
fn walk() -> Value {
    let thread = json!({ "from": "on", "output": "out", "to": "go", "input": "in" });
    json!([add("on", "spark"), add("go", "move"), { "op": "add-thread", "thread": thread }])
}

struct Rig {
    room: Room,
    now: Instant,
    host_key: Secret,
    /// What the disk holds, and the save that it has not answered yet.
    disk: Document,
    saving: Option<Vec<Change>>,
    saves: usize,
    /// Checkpoints' bodies, from when their save starts.
    bodies: BTreeMap<CheckpointId, Arc<Body>>,
    /// What the disk has been asked for besides, and has not answered.
    readings: Vec<Reading>,
    is_deleting: bool,
    /// When the wall clock read zero.
    born: Instant,
    openings: u64,
    mail: BTreeMap<PeerId, Vec<ServerMessage>>,
    closed: Vec<(PeerId, CloseCode)>,
    /// The proof that the room waits for, and news of proofs, which is kept apart from the mail.
    proof: Option<Box<ProofJob>>,
    verdicts: Vec<ServerMessage>,
    credits: Vec<Credit>,
}

impl Rig {
    fn new() -> Self {
        Self::on(World::base())
    }

    fn on(world: Arc<World>) -> Self {
        let host_key = Secret::random();
        let access = Access::new(PlayerId::of(&host_key).unwrap());
        let stage = Stage::new(world.clone(), &LEVEL.parse().unwrap()).unwrap();
        let disk = Document::new("Glade".into(), &stage, access);
        let now = Instant::now();
        Self {
            room: Room::open(
                "r".parse().unwrap(),
                disk.clone(),
                edition(world),
                None,
                opening(1, now),
            ),
            now,
            host_key,
            disk,
            saving: None,
            saves: 0,
            bodies: BTreeMap::new(),
            readings: Vec::new(),
            is_deleting: false,
            born: now,
            openings: 1,
            mail: BTreeMap::new(),
            closed: Vec::new(),
            proof: None,
            verdicts: Vec::new(),
            credits: Vec::new(),
        }
    }

    /// Forgets all that is not on the disk.
    fn crash(&mut self, world: Arc<World>) {
        let id = self.room.id.clone();
        self.openings += 1;
        let opening =
            Opening { limits: self.room.limits.clone(), ..opening(self.openings, self.now) };
        self.room = Room::open(id, self.disk.clone(), edition(world), None, opening);
        (self.saving, self.readings, self.mail, self.proof) = Default::default();
    }

    fn hello(&self, role: Role, resume: &[&str]) -> Hello {
        let Access { edit, watch, .. } = self.disk.access.clone();
        Hello {
            spectate: false,
            version: VERSION,
            key: if role == Role::Host { self.host_key.clone() } else { Secret::random() },
            name: "Ash".into(),
            room: self.room.id.clone(),
            token: if role.may_edit() { edit } else { watch },
            page: None,
            seen: None,
            resume: resume.iter().map(|stream| stream.parse().unwrap()).collect(),
        }
    }

    fn enter(&mut self, role: Role, resume: &[&str]) -> PeerId {
        let (peer, given) = self.room.join(&self.hello(role, resume), None, self.now).unwrap();
        assert_eq!(given, role);
        self.deliver();
        peer
    }

    /// Joins, and throws away the news of it.
    fn join(&mut self, role: Role) -> PeerId {
        let peer = self.enter(role, &[]);
        self.wait(ms(100));
        self.mail.values_mut().for_each(Vec::clear);
        peer
    }

    /// What a newcomer would be shown.
    fn look(&mut self) -> Snapshot {
        let peer = self.enter(Role::Spectator, &[]);
        let mail = self.take(peer);
        self.leave(peer);
        let [_, ServerMessage::Snapshot(snapshot)] = &mail[..] else { panic!("{mail:?}") };
        (**snapshot).clone()
    }

    fn leave(&mut self, peer: PeerId) {
        self.mail.remove(&peer);
        self.handle(Event::Left(peer));
    }

    fn handle(&mut self, event: Event) {
        self.room.set_wall_time((self.now - self.born).as_secs());
        self.room.handle(event, self.now);
        self.deliver();
    }

    fn say(&mut self, peer: PeerId, message: Value) {
        self.handle(Event::Message(peer, serde_json::from_value(message).unwrap()));
    }

    fn deliver(&mut self) {
        for effect in self.room.take_effects() {
            let (to, message) = match effect {
                Effect::Send(to, message) => (to, message),
                Effect::Broadcast(
                    news @ (ServerMessage::Proving(_) | ServerMessage::Verdict { .. }),
                ) => {
                    self.verdicts.push(news);
                    continue;
                }
                Effect::Prove(job) => {
                    assert!(self.proof.replace(job).is_none(), "two proofs at once");
                    continue;
                }
                Effect::StopProving => {
                    self.proof = None;
                    continue;
                }
                Effect::Broadcast(message) => (self.mail.keys().copied().collect(), message),
                Effect::Start(peer, messages) => {
                    self.mail.entry(peer).or_default().extend(messages);
                    continue;
                }
                Effect::Close(peer, farewell) => {
                    self.closed.push((peer, farewell.code));
                    continue;
                }
                Effect::Fault(_) => continue,
                Effect::Credit(credit) => {
                    self.credits.push(credit);
                    continue;
                }
                Effect::Read(reading) => {
                    self.readings.push(reading);
                    continue;
                }
                Effect::Delete => {
                    assert!(self.saving.is_none(), "a deletion races a save");
                    self.is_deleting = true;
                    continue;
                }
                Effect::Save(Save { changes, bodies, .. }) => {
                    assert!(!self.is_deleting, "a save races a deletion");
                    for (id, body) in bodies {
                        self.bodies.remove(&id);
                        self.bodies.extend(body.map(|body| (id, body)));
                    }
                    assert_eq!(self.saving.replace(changes), None, "two saves at once");
                    continue;
                }
            };
            for peer in to {
                self.mail.entry(peer).and_modify(|mail| mail.push(message.clone()));
            }
        }
    }

    /// Finishes the save that is under way, if there is one.
    fn sync(&mut self) {
        let Some(changes) = self.saving.take() else { return };
        changes.iter().for_each(|change| self.disk.apply(change).unwrap());
        self.saves += 1;
        self.handle(Event::Saved);
        assert_eq!(*self.room.document(), self.disk);
    }

    /// Answers reads and saves until none is left.
    fn settle(&mut self) {
        for reading in mem::take(&mut self.readings) {
            let body = Box::new((*self.bodies[&reading.checkpoint]).clone());
            self.handle(Event::Read(reading, Ok(body)));
        }
        while !self.room.is_settled() {
            self.sync();
            self.wait(ledger::GROUP);
        }
    }

    fn fail(&mut self) {
        if self.saving.take().is_some() {
            self.handle(Event::SaveFailed("the disk is full".into()));
        }
    }

    fn wait(&mut self, time: Duration) {
        let end = self.now + time;
        while let Some(deadline) = self.room.deadline().filter(|deadline| *deadline <= end) {
            self.now = self.now.max(deadline);
            self.handle(Event::Time);
            assert!(self.room.deadline().is_none_or(|next| next > self.now), "the room spins");
        }
        self.now = end;
    }

    fn take(&mut self, peer: PeerId) -> Vec<ServerMessage> {
        mem::take(self.mail.get_mut(&peer).unwrap())
    }

    /// The `type` of each message that is waiting.
    fn kinds(&mut self, peer: PeerId) -> Vec<String> {
        let kind = |message| json!(message)["type"].as_str().unwrap().to_owned();
        self.take(peer).into_iter().map(kind).collect()
    }

    /// The reason of each refusal and rejection that is waiting.
    fn refusals(&mut self, peer: PeerId) -> Vec<String> {
        let reason = |message| json!(message)["reason"].as_str().map(String::from);
        self.take(peer).into_iter().filter_map(reason).collect()
    }

    fn frames(&mut self, peer: PeerId) -> Vec<Frame> {
        let frame =
            |message| if let ServerMessage::Frame(frame) = message { Some(frame) } else { None };
        self.take(peer).into_iter().filter_map(frame).collect()
    }

    fn steps(&mut self, peer: PeerId) -> Vec<Step> {
        self.frames(peer).into_iter().flat_map(|frame| frame.steps).collect()
    }
}
