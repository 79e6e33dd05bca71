//! Gives one room its clock, its storage, its proofs and its sockets.

mod cycle;
mod disk;
mod opening;

use std::{
    ops::ControlFlow::{self, Break, Continue},
    sync::Arc,
    time::SystemTime,
};

pub use disk::read_body;
use disk::{Disk, Done};
use tokio::{
    sync::{OwnedSemaphorePermit, mpsc, oneshot, watch},
    time::Instant,
};
use tracing::{info, warn};

use super::{
    Host, Outlet,
    audience::Audience,
    directory::Listing,
    pool::{Priority, Ticket},
};
use crate::{
    format::Diagnostic,
    identity::{PlayerId, Role, Secret},
    model::{LevelId, RoomId, WorldId},
    protocol::{CheckpointId, CloseCode, Farewell, Hello, PeerId, ServerMessage},
    room::{Document, Edition, Effect, Event, Resumption, Room},
    saves::StorageError,
};

pub type Reply<T> = oneshot::Sender<Result<T, Farewell>>;

pub enum Request {
    /// With whether the newcomer owns the room, if that is known.
    Join(Box<Hello>, Option<bool>, Arc<dyn Outlet>, Reply<(PeerId, Role)>),
    Fork(PlayerId, Option<bool>, Secret, Option<CheckpointId>, Reply<Box<Document>>),
    Resume(PlayerId, WorldId, LevelId, Reply<Resumption>),
    Event(Event),
}

/// A room's entry among the open ones. It goes before the inbox closes, on a panic too, so whoever
/// finds the inbox closed can open the room anew.
struct Open<'a>(&'a Host, &'a RoomId);

impl Drop for Open<'_> {
    fn drop(&mut self) {
        self.0.directory.vacate(self.1);
        self.0.rooms.remove(self.1);
    }
}

pub async fn run(host: Arc<Host>, id: RoomId, mut inbox: mpsc::Receiver<Request>) {
    let open = Open(&host, &id);
    match RoomTask::open(host.clone(), id.clone()).await {
        Ok(task) => task.run(&mut inbox).await,
        Err(farewell) => {
            drop(open);
            inbox.close();
            while let Some(request) = inbox.recv().await {
                match request {
                    Request::Join(.., reply) => _ = reply.send(Err(farewell.clone())),
                    Request::Fork(.., reply) => _ = reply.send(Err(farewell.clone())),
                    Request::Resume(.., reply) => _ = reply.send(Err(farewell.clone())),
                    Request::Event(_) => {}
                }
            }
        }
    }
}

struct RoomTask {
    host: Arc<Host>,
    id: RoomId,
    room: Room,
    /// A showcase has none.
    disk: Option<Disk>,
    audience: Audience,
    editions: watch::Receiver<Edition>,
    broken_solutions: watch::Receiver<Arc<[Diagnostic]>>,
    proof: Option<Ticket>,
    stopping: watch::Receiver<bool>,
    /// What the lobby's directory was last told.
    reported: Option<Listing>,
    /// One of the server's open rooms. A showcase needs none.
    _place: Option<OwnedSemaphorePermit>,
}

impl RoomTask {
    /// Tells the room the wall time, and gives the other. Whatever the room is told next, it ticks.
    fn now(&mut self) -> std::time::Instant {
        let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        self.room.set_wall_time(since_1970.as_secs());
        let now = Instant::now().into_std();
        if let Some(late) = self.room.next_tick().and_then(|due| now.checked_duration_since(due)) {
            self.host.metrics.tick_lateness.observe(late.as_secs_f64());
        }
        now
    }

    fn handle(&mut self, event: Event) {
        let now = self.now();
        self.room.handle(event, now);
    }

    fn serve(&mut self, request: Request) {
        match request {
            Request::Join(hello, is_owner, outlet, reply) => {
                let now = self.now();
                let seat = self.room.join(&hello, is_owner, now);
                if matches!(seat, Ok((_, Role::Host))) {
                    self.host.note_hosted(&self.id, self.room.document());
                }
                if let Some(world) = self.room.older_world() {
                    self.host.worlds.republish(world);
                }
                match (seat.clone().ok(), reply.send(seat)) {
                    (Some((peer, role)), Ok(())) => self.audience.add(peer, role, outlet),
                    (Some((peer, _)), Err(_)) => self.handle(Event::Left(peer)),
                    (None, _) => {}
                }
            }
            Request::Fork(player, is_owner, token, checkpoint, reply) => {
                let _ =
                    reply.send(self.room.fork(player, is_owner, &token, checkpoint).map(Box::new));
            }
            Request::Resume(player, world, level, reply) => {
                let now = self.now();
                let _ = reply.send(Ok(self.room.carry_on(player, &world, &level, now)));
            }
            Request::Event(event) => {
                if let Event::Left(peer) = event {
                    self.audience.remove(peer);
                }
                self.handle(event);
            }
        }
    }

    /// Breaks if the room is at an end.
    fn finish(&mut self, done: Done) -> ControlFlow<()> {
        match done {
            Done::Save(Ok(()), began) => {
                self.host.metrics.commit_time.observe(began.elapsed().as_secs_f64());
                let name = self.room.document().name.clone();
                self.handle(Event::Saved);
                if name != self.room.document().name {
                    self.host.note_hosted(&self.id, self.room.document());
                }
                self.disk.iter_mut().for_each(|disk| disk.save_succeeded(self.room.document()));
                self.report();
            }
            // Most likely a save that was reported as failed had been made after all.
            Done::Save(Err(StorageError::Conflict), _) => {
                warn!("room {} starts again from its saves", self.id);
                return Break(());
            }
            Done::Save(Err(cause), _) => {
                self.disk.iter_mut().for_each(|disk| disk.save_failed(&cause));
                self.handle(Event::SaveFailed(cause.to_string()));
            }
            Done::Delete(Ok(())) => {
                info!("room {} was deleted by its host", self.id);
                self.host.directory.report(&self.id, None);
                self.host.forget_hosted(&self.id);
                let farewell = Farewell::new(CloseCode::Deleted, "the host has deleted this room");
                self.audience.close_all(&farewell);
                return Break(());
            }
            Done::Delete(Err(cause)) => {
                warn!("room {} could not be deleted: {cause}", self.id);
                self.handle(Event::DeletionFailed(cause.to_string()));
            }
            Done::Read(reading, body) => self.handle(Event::Read(reading, body)),
        }
        Continue(())
    }

    fn listing(&self) -> Option<Listing> {
        let card = self.room.document().card()?;
        Some(Listing { card, head_count: self.room.head_count() })
    }

    fn report(&mut self) {
        let listing = self.listing();
        if listing != self.reported {
            self.reported.clone_from(&listing);
            self.host.directory.report(&self.id, listing);
        }
    }

    async fn carry_out_effects(&mut self) {
        if self.reported.as_ref().is_some_and(|it| it.head_count != self.room.head_count()) {
            self.report();
        }
        for effect in self.room.take_effects() {
            match (effect, &mut self.disk) {
                (Effect::Start(peer, messages), _) => self.audience.start(peer, &messages).await,
                (Effect::Send(peers, message), _) => self.audience.send(&peers, message).await,
                (Effect::Broadcast(message), _) => {
                    self.count(&message);
                    self.audience.broadcast(message);
                }
                (Effect::Close(peer, farewell), _) => self.audience.close(peer, &farewell).await,
                (Effect::Prove(job), _) => {
                    self.proof = Some(self.host.pool.order(*job, Priority::Room));
                }
                (Effect::StopProving, _) => self.proof = None,
                (Effect::Credit(credit), _) => self.host.credit(&self.id, credit),
                (Effect::Fault(fault), _) => self.host.faults.show(self.room.world(), &fault),
                (Effect::Save(save), Some(disk)) => disk.save(save),
                (Effect::Delete, Some(disk)) => disk.delete(),
                (Effect::Read(reading), Some(disk)) => disk.read(reading),
                (Effect::Save(_) | Effect::Delete | Effect::Read(_), None) => {}
            }
        }
        self.audience.flush().await;
    }

    fn count(&self, message: &ServerMessage) {
        match message {
            ServerMessage::Edits { edits, .. } => {
                self.host.metrics.edits.inc_by(edits.len() as u64)
            }
            ServerMessage::Frame(_) => self.host.metrics.frames.inc(),
            _ => 0,
        };
    }
}
