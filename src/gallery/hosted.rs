//! Whose each room is. A room knows only the key that made it, so it needs this store for nothing
//! but a host who has several keys.

use rusqlite::OptionalExtension;

use super::{Store, StoreError, accounts::owner_of};
use crate::{identity::PlayerId, model::RoomId, protocol::HostedRoom};

const MAX_LISTED: u32 = 100;

pub(super) const SCHEMA: &str = "
    CREATE TABLE hosted (
        room TEXT PRIMARY KEY, owner BLOB NOT NULL,
        name TEXT NOT NULL, visited INTEGER NOT NULL
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX hosted_by_owner ON hosted (owner, visited);";

pub(super) const HAND_OVER: &[&str] = &["UPDATE hosted SET owner = ?2 WHERE owner = ?1"];

impl Store {
    /// Notes a visit by the room's host, or a new name. It never changes a room's owner.
    pub async fn note_hosted(
        &self,
        room: RoomId,
        host: PlayerId,
        name: String,
    ) -> Result<(), StoreError> {
        self.write(move |database| {
            let change = "INSERT INTO hosted VALUES (?1, ?2, ?3, unixepoch())
                ON CONFLICT DO UPDATE SET name = excluded.name, visited = excluded.visited";
            let owner = owner_of(database, host)?;
            database.execute(change, (&*room, owner, name)).map(drop)
        })
        .await
    }

    pub async fn forget_hosted(&self, room: RoomId) -> Result<(), StoreError> {
        let change = "DELETE FROM hosted WHERE room = ?1";
        self.write(move |database| database.execute(change, [&*room]).map(drop)).await
    }

    /// Whether the room is the player's. Nothing if it is not known here.
    pub async fn hosts(&self, player: PlayerId, room: RoomId) -> Result<Option<bool>, StoreError> {
        self.read(move |database| {
            let query = "SELECT owner = ?2 FROM hosted WHERE room = ?1";
            let owner = owner_of(database, player)?;
            database.query_row(query, (&*room, owner), |row| row.get(0)).optional()
        })
        .await
    }

    pub async fn hosted_rooms(&self, player: PlayerId) -> Result<Vec<HostedRoom>, StoreError> {
        self.read(move |database| {
            let mut query = database.prepare(
                "SELECT room, name, visited FROM hosted WHERE owner = ?1
                ORDER BY visited DESC LIMIT ?2",
            )?;
            let rows = query.query_map((owner_of(database, player)?, MAX_LISTED), |row| {
                let (room, name, time): (String, _, i64) = row.try_into()?;
                Ok(room.parse().ok().map(|room| HostedRoom { room, name, time: time as u64 }))
            })?;
            rows.filter_map(Result::transpose).collect()
        })
        .await
    }
}
