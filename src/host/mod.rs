//! Keeps rooms and worlds running: a task for each open room, a thread for each world on disk, and
//! a pool for proofs.

mod audience;
mod credits;
mod directory;
#[cfg(test)]
mod fault_tests;
mod faults;
mod founding;
mod gallery;
mod metrics;
mod names;
mod outlet;
mod pool;
mod reload;
mod resuming;
mod room_task;
mod solutions;
#[cfg(test)]
mod tests;
mod worlds;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use dashmap::DashMap;
use directory::Directory;
use faults::Faults;
pub use founding::NewRoomError;
pub use gallery::GalleryError;
use gallery::Rescoring;
pub use metrics::{Counted, Metrics};
pub use outlet::Outlet;
use pool::Pool;
use room_task::{Reply, Request};
use tokio::{
    runtime::Handle,
    sync::{Mutex, Notify, Semaphore, mpsc, oneshot, watch},
    time::Instant,
};
pub use worlds::{Worlds, WorldsError};

use crate::{
    format::Diagnostic,
    gallery::Store,
    identity::PlayerId,
    identity::Role,
    model::{RoomId, WorldId},
    protocol::{ClientMessage, CloseCode, Farewell, Hello, Limits, PeerId},
    room::{Event, SLOT},
    saves::Storage,
    world::World,
};

/// How many requests may wait for a room. Past that, its connections stop reading.
const INBOX: usize = 64;
/// How often a request starts over because the room closed under it.
const TRIES: usize = 3;

pub struct Host {
    pub worlds: Worlds,
    /// The server's address for other machines, ending in `/`.
    pub base: Option<String>,
    pub metrics: Arc<Metrics>,
    pub limits: Limits,
    pub gallery: Store,
    /// One for each write to `gallery` that a room may have waiting.
    errands: Arc<Semaphore>,
    faults: Faults,
    pool: Pool,
    rescoring: Rescoring,
    /// For each world, a warning for each solution that a reload has broken.
    broken_solutions: BTreeMap<WorldId, watch::Sender<Arc<[Diagnostic]>>>,
    storage: Arc<dyn Storage>,
    rooms: DashMap<RoomId, mpsc::Sender<Request>>,
    /// One for each room that may be open.
    places: Arc<Semaphore>,
    /// Has an empty room give up its place.
    crowded: Notify,
    /// Held from counting the rooms to storing one more.
    founding: Mutex<()>,
    directory: Directory,
    /// Where rooms run, whichever thread asks for one.
    pub runtime: Handle,
    started: Instant,
    /// Each room holds a receiver until it has stopped.
    stopping: watch::Sender<bool>,
}

impl Host {
    pub fn new(
        worlds: Worlds,
        storage: Arc<dyn Storage>,
        gallery: Store,
        base: Option<String>,
        metrics: Arc<Metrics>,
        limits: Limits,
    ) -> Arc<Self> {
        let pool = Pool::new(metrics.clone());
        Self::with_pool(worlds, storage, gallery, base, metrics, limits, pool)
    }

    fn with_pool(
        worlds: Worlds,
        storage: Arc<dyn Storage>,
        gallery: Store,
        base: Option<String>,
        metrics: Arc<Metrics>,
        limits: Limits,
        pool: Pool,
    ) -> Arc<Self> {
        let no_warnings = |world: Arc<World>| (world.id().clone(), watch::Sender::default());
        let host = Arc::new(Self {
            broken_solutions: worlds.all().map(no_warnings).collect(),
            faults: Faults::new(worlds.report),
            pool,
            rescoring: Rescoring::new(&worlds),
            rooms: DashMap::new(),
            places: Arc::new(Semaphore::new(limits.open_rooms.min(Semaphore::MAX_PERMITS))),
            errands: Arc::new(Semaphore::new(credits::MAX_ERRANDS)),
            crowded: Notify::new(),
            founding: Mutex::new(()),
            directory: Directory::default(),
            runtime: Handle::current(),
            started: Instant::now(),
            stopping: watch::Sender::new(false),
            worlds,
            base,
            metrics,
            limits,
            storage,
            gallery,
        });
        for (id, warnings) in &host.broken_solutions {
            let editions = host.worlds.follow(id).expect("it was just listed");
            let first = editions.borrow().world.clone();
            tokio::spawn(solutions::audit(
                Arc::downgrade(&host),
                first,
                editions,
                warnings.clone(),
            ));
        }
        gallery::keep_scores_proved(&host);
        host
    }

    /// Seats a connection in a room, which is loaded if need be. The welcome comes through `outlet`.
    pub async fn join(
        self: &Arc<Self>,
        hello: Hello,
        outlet: Arc<dyn Outlet>,
    ) -> Result<Seat, Farewell> {
        let is_owner = match PlayerId::of(&hello.key) {
            Ok(player) if !hello.spectate => self.is_owner(player, &hello.room).await,
            _ => None,
        };
        let request =
            |reply| Request::Join(Box::new(hello.clone()), is_owner, outlet.clone(), reply);
        let (room, (peer, role)) = self.ask(&hello.room, request).await?;
        Ok(Seat { room, peer, role })
    }

    /// Gives the room's answer, and the inbox of the task that gave it.
    async fn ask<T>(
        self: &Arc<Self>,
        id: &RoomId,
        request: impl Fn(Reply<T>) -> Request,
    ) -> Result<(mpsc::Sender<Request>, T), Farewell> {
        for _ in 0..TRIES {
            if *self.stopping.borrow() {
                return Err(Farewell::stopping());
            }
            let room = self.inbox_of(id);
            let (reply, answer) = oneshot::channel();
            // If the room has closed, the reply is dropped along with the request.
            let _ = room.send(request(reply)).await;
            if let Ok(answer) = answer.await {
                return answer.map(|answer| (room, answer));
            }
        }
        Err(Farewell::new(CloseCode::Failed, "the room stopped on an error"))
    }

    fn inbox_of(self: &Arc<Self>, id: &RoomId) -> mpsc::Sender<Request> {
        let open = || {
            let (sender, inbox) = mpsc::channel(INBOX);
            self.runtime.spawn(room_task::run(self.clone(), id.clone(), inbox));
            sender
        };
        self.rooms.entry(id.clone()).or_insert_with(open).clone()
    }

    /// The latest moment on the grid that all rooms share.
    fn last_slot(&self) -> Instant {
        let now = Instant::now();
        now - Duration::from_nanos_u128((now - self.started).as_nanos() % SLOT.as_nanos())
    }

    /// Has every room save what it has taken and close its connections, and waits for that.
    pub async fn stop(&self) {
        self.stopping.send_replace(true);
        self.stopping.closed().await;
    }
}

/// A connection's place in a room. It must be given up with [`Seat::leave`].
pub struct Seat {
    room: mpsc::Sender<Request>,
    peer: PeerId,
    pub role: Role,
}

impl Seat {
    /// Waits while the room is busy.
    pub async fn ask(&self, message: ClientMessage) {
        self.tell(Event::Message(self.peer, message)).await;
    }

    pub async fn caught_up(&self) {
        self.tell(Event::CaughtUp(self.peer)).await;
    }

    pub async fn leave(self) {
        self.tell(Event::Left(self.peer)).await;
    }

    async fn tell(&self, event: Event) {
        // A room that has stopped has closed this connection's outlet too.
        let _ = self.room.send(Request::Event(event)).await;
    }
}
