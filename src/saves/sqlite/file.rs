//! The file that holds the rooms.

use std::{path::Path, time::Duration};

use rusqlite::Connection;

use super::tables::{SCHEMA, VERSION, count, load};
use crate::{
    model::RoomId,
    saves::{DatabaseFile, SetupError, storage::Log},
};

pub const DATABASE: &str = "rooms.sqlite";
pub const FILE: DatabaseFile = DatabaseFile { name: DATABASE, version: VERSION, schema: &[SCHEMA] };

/// Copies the write-ahead log into the file and empties it, unless a reader is in the way.
pub fn empty_log(database: &Connection) -> rusqlite::Result<bool> {
    database.busy_timeout(Duration::ZERO)?;
    let blocked = database.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
    database.busy_timeout(Duration::from_secs(5))?;
    blocked.map(|blocked: bool| !blocked)
}

/// Gives how many rooms the copy holds.
pub fn copy(from: &Path, to: &Path) -> Result<usize, SetupError> {
    count(&FILE.copy(from, to)?).map_err(|it| FILE.failed(it))
}

/// Reads the database in `folder` one room at a time.
pub fn each_log(folder: &Path, mut visit: impl FnMut(&RoomId, &Log)) -> Result<(), SetupError> {
    let database = FILE.open_to_read(folder)?;
    let mut read = || {
        let mut rooms =
            database.prepare("SELECT room FROM records UNION SELECT room FROM checkpoints")?;
        let rooms: Vec<String> =
            rooms.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        for room in rooms.iter().filter_map(|room| room.parse::<RoomId>().ok()) {
            visit(&room, &load(&database, &room)?);
        }
        Ok(())
    };
    read().map_err(|it| FILE.failed(it))
}
