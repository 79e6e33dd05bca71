//! The name of a player with no account, which goes along when their key is carried to a device.

use rusqlite::OptionalExtension;

use super::{
    Store, StoreError,
    accounts::{owner_of, owns_anything},
};
use crate::identity::PlayerId;

pub(super) const SCHEMA: &str =
    "CREATE TABLE nicknames (owner BLOB PRIMARY KEY, name TEXT NOT NULL) STRICT, WITHOUT ROWID;";

pub(super) const HAND_OVER: &[&str] = &[
    "UPDATE OR IGNORE nicknames SET owner = ?2 WHERE owner = ?1",
    "DELETE FROM nicknames WHERE owner = ?1",
];

impl Store {
    pub async fn nickname(&self, player: PlayerId) -> Result<Option<String>, StoreError> {
        self.read(move |database| {
            let query = "SELECT name FROM nicknames WHERE owner = ?1";
            database.query_row(query, [owner_of(database, player)?], |row| row.get(0)).optional()
        })
        .await
    }

    /// Only for a key that owns something, which bounds the table.
    pub async fn set_nickname(&self, player: PlayerId, name: String) -> Result<(), StoreError> {
        self.write(move |database| {
            let owner = owner_of(database, player)?;
            if owns_anything(database, owner)? {
                database.execute("REPLACE INTO nicknames VALUES (?1, ?2)", (owner, name))?;
            }
            Ok(())
        })
        .await
    }
}
