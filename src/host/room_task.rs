//! Gives one room its clock, its storage, its proofs and its sockets.

use std::{future, pin::pin, sync::Arc, time::Duration};

use futures_util::{FutureExt, future::BoxFuture};
use tokio::{
    sync::{mpsc, oneshot, watch},
    task::spawn_blocking,
    time::{Instant, sleep_until},
};
use tracing::{error, info, warn};

use super::{
    Counted, Host, Outlet,
    audience::Audience,
    pool::{News, Priority, Ticket},
};
use crate::{
    format::Diagnostic,
    identity::Role,
    model::RoomId,
    protocol::{CloseCode, Farewell, Hello, PeerId, ServerMessage},
    room::{Document, Edition, Effect, Event, Room, showcase_id},
    saves::{Journal, OpenError, StorageError},
    world::World,
};

/// How long an empty room stays in memory.
pub const IDLE: Duration = Duration::from_secs(300);
/// How long a stopping room waits for its last edits to be saved.
const LAST_SAVE: Duration = Duration::from_secs(10);

pub enum Request {
    Join(Box<Hello>, Arc<dyn Outlet>, oneshot::Sender<Result<(PeerId, Role), Farewell>>),
    Event(Event),
}

/// A room's entry among the open ones. It goes before the inbox closes, on a panic too, so whoever
/// finds the inbox closed can open the room anew.
struct Listed<'a>(&'a Host, &'a RoomId);

impl Drop for Listed<'_> {
    fn drop(&mut self) {
        self.0.rooms.remove(self.1);
    }
}

pub async fn run(host: Arc<Host>, id: RoomId, mut inbox: mpsc::Receiver<Request>) {
    let listed = Listed(&host, &id);
    match RoomTask::open(host.clone(), id.clone()).await {
        Ok(task) => task.run(&mut inbox).await,
        Err(farewell) => {
            drop(listed);
            inbox.close();
            while let Some(request) = inbox.recv().await {
                if let Request::Join(_, _, reply) = request {
                    let _ = reply.send(Err(farewell.clone()));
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
    journal: Option<Journal>,
    audience: Audience,
    editions: watch::Receiver<Edition>,
    broken_solutions: watch::Receiver<Arc<[Diagnostic]>>,
    proof: Option<Ticket>,
    stopping: watch::Receiver<bool>,
    /// The save that is under way, and when it began.
    saving: Option<(BoxFuture<'static, Result<(), StorageError>>, Instant)>,
    failing: bool,
}

impl RoomTask {
    async fn open(host: Arc<Host>, id: RoomId) -> Result<Self, Farewell> {
        let stopping = host.stopping.subscribe();
        let shown = host.worlds.all().find(|world| showcase_id(world.id()) == id);
        let (world, saved) = match shown {
            Some(world) => (world.id().clone(), None),
            None => {
                let (journal, document, _) = load(&host, &id).await?;
                (document.world.clone(), Some((journal, document)))
            }
        };
        let Some(mut editions) = host.worlds.follow(&world) else {
            let reason = format!("this server does not host the room's world, `{world}`");
            return Err(Farewell::new(CloseCode::CannotOpen, reason));
        };
        let edition = editions.borrow_and_update().clone();
        let (journal, document) = saved.unzip();
        let older = match &document {
            Some(document) => older_world(&host, document, &edition.world).await,
            None => None,
        };
        let (base, seed, now) = (host.base.clone(), rand::random(), Instant::now().into_std());
        let mut room = match document {
            Some(document) => Room::open(id.clone(), document, edition, older, base, seed, now),
            None => Room::showcase(edition, base, seed, now)?,
        };
        let mut broken_solutions = host.broken_solutions[&world].subscribe();
        room.handle(Event::BrokenSolutions(broken_solutions.borrow_and_update().clone()), now);
        let audience = Audience::new(host.metrics.skipped_writes.clone());
        Ok(Self {
            host,
            id,
            room,
            journal,
            audience,
            editions,
            broken_solutions,
            proof: None,
            stopping,
            saving: None,
            failing: false,
        })
    }

    async fn run(mut self, inbox: &mut mpsc::Receiver<Request>) {
        let _counted = Counted::new(&self.host.metrics.rooms);
        self.carry_out_effects().await;
        let mut alarm = pin!(sleep_until(Instant::now()));
        let (mut last_request, mut stop_by) = (Instant::now(), None);
        while stop_by.is_none_or(|limit| !self.room.is_settled() && Instant::now() < limit) {
            let deadline = self.room.deadline().map(Instant::from_std);
            let is_idle = self.room.is_empty() && self.room.is_settled();
            let wake = deadline.into_iter().chain(stop_by).min();
            let wake = wake.or(is_idle.then_some(last_request + IDLE));
            if let Some(wake) = wake.filter(|wake| *wake != alarm.deadline()) {
                alarm.as_mut().reset(wake);
            }
            tokio::select! {
                Some(request) = inbox.recv(), if stop_by.is_none() => {
                    last_request = Instant::now();
                    self.serve(request);
                }
                (result, began) = finish(&mut self.saving) => match result {
                    Err(StorageError::Conflict) => {
                        // Most likely a save that was reported as failed had been made after all.
                        return warn!("room {} starts again from its saves", self.id);
                    }
                    result => self.saved(result, began),
                },
                Ok(()) = self.editions.changed() => {
                    let edition = self.editions.borrow_and_update().clone();
                    self.handle(Event::Edition(edition));
                }
                Ok(()) = self.broken_solutions.changed() => {
                    let warnings = self.broken_solutions.borrow_and_update().clone();
                    self.handle(Event::BrokenSolutions(warnings));
                }
                (key, news) = Ticket::news_of(&mut self.proof) => self.handle(match news {
                    News::Proving(progress) => Event::Proving(key, progress),
                    News::Proved(finding) => Event::Proved(key, finding),
                }),
                () = &mut alarm, if wake.is_some() => {
                    if is_idle {
                        return;
                    }
                    self.host.metrics.tick_lateness.observe(alarm.deadline().elapsed().as_secs_f64());
                    self.handle(Event::Time);
                }
                _ = self.stopping.wait_for(|stopping| *stopping).map(drop), if stop_by.is_none() => {
                    stop_by = Some(Instant::now() + LAST_SAVE);
                }
            }
            self.carry_out_effects().await;
        }
        if !self.room.is_settled() {
            warn!("room {} stops with unsaved edits, which were never acknowledged", self.id);
        }
        self.audience.close_all(&Farewell::stopping());
    }

    fn handle(&mut self, event: Event) {
        self.room.handle(event, Instant::now().into_std());
    }

    fn serve(&mut self, request: Request) {
        match request {
            Request::Join(hello, outlet, reply) => {
                let seat = self.room.join(&hello, Instant::now().into_std());
                if let Some(world) = self.room.older_world() {
                    self.host.worlds.republish(world);
                }
                let peer = seat.as_ref().ok().map(|(peer, _)| *peer);
                match (peer, reply.send(seat)) {
                    (Some(peer), Ok(())) => self.audience.add(peer, outlet),
                    (Some(peer), Err(_)) => self.handle(Event::Left(peer)),
                    (None, _) => {}
                }
            }
            Request::Event(event) => {
                if let Event::Left(peer) = event {
                    self.audience.remove(peer);
                }
                self.handle(event);
            }
        }
    }

    fn saved(&mut self, result: Result<(), StorageError>, began: Instant) {
        let was_failing = std::mem::replace(&mut self.failing, result.is_err());
        if let Err(cause) = result {
            self.host.metrics.failed_commits.inc();
            if !was_failing {
                error!("room {} can't be saved, and will keep trying: {cause}", self.id);
            }
            return self.handle(Event::SaveFailed(cause.to_string()));
        }
        if was_failing {
            info!("room {} is being saved again", self.id);
        }
        self.host.metrics.commit_time.observe(began.elapsed().as_secs_f64());
        self.handle(Event::Saved);
        let Some(journal) = &mut self.journal else { return };
        journal.appended();
        if let Some(checkpoint) = journal.checkpoint(self.room.document()) {
            let id = self.id.clone();
            tokio::spawn(async move {
                if let Err(cause) = checkpoint.await {
                    warn!("the saves of room {id} were not compacted: {cause}");
                }
            });
        }
    }

    async fn carry_out_effects(&mut self) {
        for effect in self.room.take_effects() {
            match effect {
                Effect::Start(peer, messages) => self.audience.start(peer, &messages).await,
                Effect::Send(peers, message) => self.audience.send(&peers, message).await,
                Effect::Broadcast(message) => {
                    self.count(&message);
                    self.audience.broadcast(message);
                }
                Effect::Close(peer, farewell) => self.audience.close(peer, &farewell).await,
                Effect::Prove(job) => self.proof = Some(self.host.pool.order(*job, Priority::Room)),
                Effect::StopProving => self.proof = None,
                Effect::Fault(fault) => self.host.faults.show(self.room.world(), &fault),
                Effect::Save(changes) => {
                    let append = self.journal.as_mut().map(|journal| journal.append(&changes, Vec::new()));
                    self.saving = append.map(|append| (append.boxed(), Instant::now()));
                }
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

async fn load(host: &Host, id: &RoomId) -> Result<(Journal, Document, Option<crate::saves::Recovery>), Farewell> {
    Journal::open(host.storage.clone(), id.clone()).await.map_err(|cause| {
        let code = match cause {
            OpenError::Missing => return Farewell::new(CloseCode::NoRoom, cause),
            OpenError::Record(..) => CloseCode::CannotOpen,
            // A disk that fails now may answer later.
            OpenError::Storage(_) => CloseCode::Failed,
        };
        error!("room {id} can't be opened: {cause}");
        Farewell::new(code, format!("the room can't be opened: {cause}"))
    })
}

/// The last world that had the room's level, if `latest` lacks it.
async fn older_world(host: &Arc<Host>, document: &Document, latest: &World) -> Option<Arc<World>> {
    if latest.level(document.level()).is_some() {
        return None;
    }
    let (host, id, level) = (host.clone(), document.world.clone(), document.level().clone());
    spawn_blocking(move || host.worlds.last_with_level(&id, &level)).await.ok()?
}

/// Waits for the work in `slot`, or for ever if there is none. It is safe to cancel.
async fn finish<T>(slot: &mut Option<(BoxFuture<'static, T>, Instant)>) -> (T, Instant) {
    let Some((work, began)) = slot else { return future::pending().await };
    let finished = (work.await, *began);
    *slot = None;
    finished
}
