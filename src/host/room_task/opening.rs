//! Brings a room into memory, and puts its run away when it leaves.

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::OwnedSemaphorePermit,
    task::spawn_blocking,
    time::{Instant, timeout},
};
use tracing::{error, warn};

use super::{
    RoomTask,
    disk::{Disk, card_attachment},
};
use crate::{
    host::{Host, audience::Audience},
    model::RoomId,
    protocol::{CloseCode, Farewell},
    room::{Document, Event, Opening, Room, showcase_id},
    saves::{Attachment, Journal, NOTICE, OpenError},
    world::World,
};

/// The name of the attachment that says where the run was.
const RUN: &str = "run";
/// How long a room that is leaving waits for that to be stored.
const LAST_BOOKMARK: Duration = Duration::from_secs(5);
/// How long a full server waits for an empty room to give up its place.
const EVICTION: Duration = Duration::from_millis(500);

impl RoomTask {
    pub(super) async fn open(host: Arc<Host>, id: RoomId) -> Result<Self, Farewell> {
        let stopping = host.stopping.subscribe();
        let shown = host.worlds.all().find(|world| showcase_id(world.id()) == id);
        let (world, place, saved) = match shown {
            Some(world) => (world.id().clone(), None, None),
            None => {
                let place = find_place(&host).await?;
                let (journal, document) = load(&host, &id).await?;
                (document.world.clone(), Some(place), Some((journal, document)))
            }
        };
        let Some(mut editions) = host.worlds.follow(&world) else {
            let reason = format!("this server does not host the room's world, `{world}`");
            return Err(Farewell::new(CloseCode::CannotOpen, reason));
        };
        let edition = editions.borrow_and_update().clone();
        let opening = || Opening {
            base: host.base.clone(),
            limits: host.limits.clone(),
            seed: rand::random(),
            now: host.last_slot().into_std(),
        };
        let (mut room, disk) = match saved {
            None => (Room::showcase(edition, opening())?, None),
            Some((journal, document)) => {
                let older = older_world(&host, &document, &edition.world).await;
                let bookmark = match journal.attachment(RUN).await {
                    Ok(bookmark) => bookmark,
                    Err(cause) if cause.is_newer() => {
                        return Err(Farewell::new(CloseCode::CannotOpen, cause));
                    }
                    Err(cause) => {
                        warn!("the run of room {id} starts afresh: {cause}");
                        None
                    }
                };
                let mut room = Room::open(id.clone(), document, edition, older, opening());
                if let Some(bookmark) = bookmark {
                    room.resume(bookmark, Instant::now().into_std());
                }
                match journal.attachment(NOTICE).await {
                    Ok(notice) => notice.into_iter().for_each(|text| room.post_notice(text)),
                    Err(cause) => warn!("room {id} opens without its notice: {cause}"),
                }
                (room, Some(Disk::new(host.clone(), id.clone(), journal)))
            }
        };
        let mut broken_solutions = host.broken_solutions[&world].subscribe();
        let warnings = broken_solutions.borrow_and_update().clone();
        room.handle(Event::BrokenSolutions(warnings), Instant::now().into_std());
        Ok(Self {
            audience: Audience::new(host.metrics.clone()),
            host,
            id,
            room,
            disk,
            editions,
            broken_solutions,
            proof: None,
            stopping,
            reported: None,
            _place: place,
        })
    }

    pub(super) async fn store_bookmark(&mut self) {
        let Some(disk) = &self.disk else { return };
        let mut attachments = vec![Attachment::new(RUN, &self.room.bookmark())];
        attachments.extend(self.room.has_host_had_notice().then(|| Attachment::removed(NOTICE)));
        let storing = disk.journal.attach(attachments);
        let cause = match timeout(LAST_BOOKMARK, storing).await {
            Ok(Ok(())) => return,
            Ok(Err(cause)) => cause.to_string(),
            Err(_) => "the disk did not answer in time".into(),
        };
        warn!("where the run of room {} stands was not saved: {cause}", self.id);
    }
}

async fn find_place(host: &Host) -> Result<OwnedSemaphorePermit, Farewell> {
    if let Ok(place) = host.places.clone().try_acquire_owned() {
        return Ok(place);
    }
    host.crowded.notify_one();
    let freed = timeout(EVICTION, host.places.clone().acquire_owned()).await;
    freed.ok().and_then(Result::ok).ok_or_else(|| {
        let most = host.limits.open_rooms;
        Farewell::new(CloseCode::Busy, format!("this server is full: {most} rooms are open"))
    })
}

async fn load(host: &Host, id: &RoomId) -> Result<(Journal, Document), Farewell> {
    let opened = Journal::open(host.storage.clone(), id.clone()).await.map_err(|cause| {
        let code = match cause {
            OpenError::Missing => {
                host.directory.report(id, None);
                return Farewell::new(CloseCode::NoRoom, cause);
            }
            OpenError::Record(..) => CloseCode::CannotOpen,
            // A disk that fails now may answer later.
            OpenError::Storage(_) => CloseCode::Failed,
        };
        error!("room {id} can't be opened: {cause}");
        Farewell::new(code, format!("the room can't be opened: {cause}"))
    })?;
    if let (journal, document, Some(recovery)) = &opened {
        error!("room {id}: {recovery}");
        // The card may have come of a change that was set aside.
        if let Err(cause) = journal.attach(vec![card_attachment(document.card())]).await {
            warn!("the lobby's card of room {id} may be out of date: {cause}");
        }
    }
    Ok((opened.0, opened.1))
}

/// The last world that had the room's level, if `latest` lacks it.
async fn older_world(host: &Arc<Host>, document: &Document, latest: &World) -> Option<Arc<World>> {
    if latest.level(document.level()).is_some() {
        return None;
    }
    let (host, id, level) = (host.clone(), document.world.clone(), document.level().clone());
    spawn_blocking(move || host.worlds.last_with_level(&id, &level)).await.ok()?
}
