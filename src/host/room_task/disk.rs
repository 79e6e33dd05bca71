//! A room's dealings with storage. They go on beside its ticks, which never wait for them.

use std::{future, sync::Arc};

use futures_util::{FutureExt, StreamExt, future::BoxFuture, stream::FuturesUnordered};
use tokio::time::Instant;
use tracing::{error, info, warn};

use crate::{
    host::{Host, directory::CARD},
    model::RoomId,
    protocol::CheckpointId,
    room::{Body, Card, Document, Reading, Save},
    saves::{Attachment, Journal, Storage, StorageError},
};

pub enum Done {
    /// With the time at which it began.
    Save(Result<(), StorageError>, Instant),
    Delete(Result<(), StorageError>),
    Read(Reading, Result<Box<Body>, String>),
}

pub struct Disk {
    host: Arc<Host>,
    room: RoomId,
    pub journal: Journal,
    under_way: FuturesUnordered<BoxFuture<'static, Done>>,
    is_failing: bool,
}

fn name_of(checkpoint: CheckpointId) -> String {
    format!("checkpoint-{}", checkpoint.0)
}

pub fn card_attachment(card: Option<Card>) -> Attachment {
    card.map_or_else(|| Attachment::removed(CARD), |card| Attachment::new(CARD, &card))
}

pub async fn read_body(
    storage: &dyn Storage,
    room: &RoomId,
    checkpoint: CheckpointId,
) -> Result<Box<Body>, String> {
    let body = Attachment::read(storage, room, &name_of(checkpoint)).await;
    body.map_err(|cause| cause.to_string())?.ok_or_else(|| "it is no longer kept".into())
}

impl Disk {
    pub fn new(host: Arc<Host>, room: RoomId, journal: Journal) -> Self {
        Self { host, room, journal, under_way: FuturesUnordered::new(), is_failing: false }
    }

    pub fn save(&mut self, Save { changes, bodies, card }: Save) {
        let bodies = bodies.into_iter().map(|(checkpoint, body)| match body {
            Some(body) => Attachment::new(name_of(checkpoint), &body),
            None => Attachment::removed(name_of(checkpoint)),
        });
        let attachments = bodies.chain(card.map(card_attachment)).collect();
        let (append, began) = (self.journal.append(&changes, attachments), Instant::now());
        self.under_way.push(append.map(move |result| Done::Save(result, began)).boxed());
    }

    pub fn delete(&mut self) {
        self.under_way.push(self.journal.delete().map(Done::Delete).boxed());
    }

    pub fn read(&mut self, reading: Reading) {
        let (storage, room) = (self.host.storage.clone(), self.room.clone());
        self.under_way.push(Box::pin(async move {
            let body = read_body(&*storage, &room, reading.checkpoint).await;
            Done::Read(reading, body)
        }));
    }

    /// Waits for ever if there is no disk, or it has nothing to do. It is safe to cancel.
    pub async fn done(slot: &mut Option<Self>) -> Done {
        if let Some(disk) = slot
            && let Some(done) = disk.under_way.next().await
        {
            return done;
        }
        future::pending().await
    }

    pub fn save_failed(&mut self, cause: &StorageError) {
        self.host.metrics.failed_commits.inc();
        if !std::mem::replace(&mut self.is_failing, true) {
            error!("room {} can't be saved, and will keep trying: {cause}", self.room);
        }
    }

    /// `document` must be what the log now holds.
    pub fn save_succeeded(&mut self, document: &Document) {
        if std::mem::take(&mut self.is_failing) {
            info!("room {} is being saved again", self.room);
        }
        self.journal.appended();
        if let Some(folding) = self.journal.checkpoint(document) {
            let room = self.room.clone();
            tokio::spawn(async move {
                // A conflict means that a later folding came first, or that the room is deleted.
                if let Err(cause @ StorageError::Failed(_)) = folding.await {
                    warn!("the saves of room {room} were not compacted: {cause}");
                }
            });
        }
    }
}
