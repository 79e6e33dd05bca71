//! What rooms have to do with the gallery's store. No room waits for it.

use std::time::Duration;

use tokio::time::timeout;
use tracing::warn;

use super::{Host, room_task::Request};
use crate::{
    gallery::{Store, StoreError},
    identity::PlayerId,
    model::RoomId,
    room::{Credit, Document, Event},
};

/// How many writes may wait for the store, from all rooms together.
pub const MAX_ERRANDS: usize = 1_024;
/// How long a newcomer waits to hear whose the room is. After that, their key alone decides.
const PATIENCE: Duration = Duration::from_secs(2);

impl Host {
    /// Whether the room belongs to whoever owns the newcomer's key, if that is known.
    pub(super) async fn is_owner(&self, player: PlayerId, room: &RoomId) -> Option<bool> {
        timeout(PATIENCE, self.gallery.hosts(player, room.clone())).await.ok()?.ok()?
    }

    /// Stores the feat, and then tells the room.
    pub(super) fn credit(&self, room: &RoomId, credit: Credit) {
        let Ok(permit) = self.errands.clone().try_acquire_owned() else {
            let event = Event::Credited(credit, Err("the server is too busy".into()));
            if let Some(inbox) = self.rooms.get(room) {
                let _ = inbox.try_send(Request::Event(event));
            }
            return;
        };
        // Weak, so that only this opening of the room hears of its peers.
        let inbox = self.rooms.get(room).map(|inbox| inbox.downgrade());
        let (store, unfinished) = (self.gallery.clone(), self.stopping.subscribe());
        tokio::spawn(async move {
            let players = credit.editors.iter().map(|(_, player)| *player).collect();
            let stored = store.credit(players, credit.feat.clone()).await;
            drop(unfinished);
            let stored = match stored {
                Ok(true) => Ok(()),
                Ok(false) => Err("this server has no space for more players' progress".into()),
                Err(cause) => Err(cause.to_string()),
            };
            let stored = stored.inspect_err(|cause| warn!("progress is lost: {cause}"));
            if let Some(inbox) = inbox.and_then(|inbox| inbox.upgrade()) {
                let event = Event::Credited(credit, stored);
                let _ = inbox.send(Request::Event(event)).await;
            }
            drop(permit);
        });
    }

    pub(super) fn note_hosted(&self, room: &RoomId, document: &Document) {
        let (room, host, name) = (room.clone(), document.access.founder(), document.name.clone());
        self.errand(|store| async move { store.note_hosted(room, host, name).await });
    }

    pub(super) fn forget_hosted(&self, room: &RoomId) {
        let room = room.clone();
        self.errand(|store| async move { store.forget_hosted(room).await });
    }

    /// For a write that nobody is told of.
    fn errand<F>(&self, write: impl FnOnce(Store) -> F)
    where
        F: Future<Output = Result<(), StoreError>> + Send + 'static,
    {
        let Ok(permit) = self.errands.clone().try_acquire_owned() else { return };
        let (write, unfinished) = (write(self.gallery.clone()), self.stopping.subscribe());
        tokio::spawn(async move {
            if let Err(cause) = write.await {
                warn!("the list of a host's rooms is out of date: {cause}");
            }
            drop((permit, unfinished));
        });
    }
}
