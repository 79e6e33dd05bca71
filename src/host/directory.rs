//! The rooms that the lobby lists. Their cards are read from storage once, and from then on each
//! room reports its own changes.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use parking_lot::Mutex;
use tokio::sync::OnceCell;
use tracing::warn;

use super::Host;
use crate::{model::RoomId, protocol::ListedRoom, room::Card, saves::Attachment};

/// The name of a card's attachment.
pub const CARD: &str = "card";
const MAX_SHOWN: usize = 100;

#[derive(Clone, PartialEq)]
pub struct Listing {
    pub card: Card,
    /// Editors, and spectators.
    pub head_count: (u32, u32),
}

#[derive(Default)]
pub struct Directory {
    is_read: OnceCell<()>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    listings: BTreeMap<RoomId, Listing>,
    /// While storage is being read: rooms that have reported since, and so know better.
    reported: Option<BTreeSet<RoomId>>,
}

impl Directory {
    /// `listing` must be durable.
    pub fn report(&self, room: &RoomId, listing: Option<Listing>) {
        let mut state = self.state.lock();
        if let Some(reported) = &mut state.reported {
            reported.insert(room.clone());
        }
        match listing {
            Some(listing) => state.listings.insert(room.clone(), listing),
            None => state.listings.remove(room),
        };
    }

    pub fn vacate(&self, room: &RoomId) {
        self.state.lock().listings.entry(room.clone()).and_modify(|it| it.head_count = (0, 0));
    }
}

impl Host {
    /// The busiest first. While storage can't be read, rooms that were never opened are missing.
    pub async fn listed_rooms(&self) -> Vec<ListedRoom> {
        let directory = &self.directory;
        let read = directory.is_read.get_or_try_init(async || {
            directory.state.lock().reported = Some(BTreeSet::new());
            let cards = Attachment::list(&*self.storage, CARD, self.limits.rooms).await;
            let mut state = directory.state.lock();
            let reported = state.reported.take().unwrap_or_default();
            let cards = cards.map_err(|cause| warn!("the listed rooms can't be read: {cause}"))?;
            for (room, card) in cards.into_iter().filter(|(room, _)| !reported.contains(room)) {
                state.listings.entry(room).or_insert(Listing { card, head_count: (0, 0) });
            }
            Ok::<_, ()>(())
        });
        let _ = read.await;

        let hosted: BTreeSet<_> = self.worlds.all().map(|world| world.id().clone()).collect();
        let state = directory.state.lock();
        let mut all: Vec<_> =
            state.listings.iter().filter(|(_, it)| hosted.contains(&it.card.world)).collect();
        all.sort_by_key(|(_, it)| Reverse(it.head_count.0 + it.head_count.1));
        let show = |(room, listing): (&RoomId, &Listing)| {
            let Card { name, world, level, watch: token, paint } = listing.card.clone();
            let (editors, spectators) = listing.head_count;
            ListedRoom { room: room.clone(), token, name, world, level, editors, spectators, paint }
        };
        all.into_iter().take(MAX_SHOWN).map(show).collect()
    }
}
