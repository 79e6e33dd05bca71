//! Opens the database's file, and copies it.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::Path,
    time::Duration,
};

use rusqlite::{Connection, OpenFlags};
use tracing::warn;

use super::tables::{SCHEMA, VERSION, count, load};
use crate::{model::RoomId, saves::storage::Log};

pub const DATABASE: &str = "rooms.sqlite";
/// The write-ahead log is cut back to this after a burst.
const WAL_BYTES: usize = 4 << 20;

#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("another server is using it; stop that one, or choose another folder with --data")]
    InUse,
    #[error("a newer Runeloom wrote it (schema {0}; this one reads {VERSION})")]
    Newer(u32),
    #[error("{DATABASE}: {0}")]
    Database(#[from] rusqlite::Error),
    #[error("{DATABASE} is damaged: {0}")]
    Damaged(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// It will hold every room's tokens. SQLite gives its side files the same mode.
fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

fn version_of(database: &Connection) -> Result<u32, SetupError> {
    let version = database.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if version > VERSION { Err(SetupError::Newer(version)) } else { Ok(version) }
}

pub fn open_to_write(folder: &Path) -> Result<Connection, SetupError> {
    let path = folder.join(DATABASE);
    if path.exists() {
        move_stale_log(folder)?;
        if path.metadata()?.len() == 0 {
            warn!("{} is empty; if it held rooms, stop and restore a backup", path.display());
        }
        // Closing a connection that may write would fold the write-ahead log into the file.
        if let Ok(Err(newer @ SetupError::Newer(_))) =
            open_to_read(folder).map(|it| version_of(&it))
        {
            return Err(newer);
        }
    } else {
        create_private(&path)?;
    }
    let database = Connection::open(path)?;
    let is_new = version_of(&database)? == 0;
    if is_new {
        database.execute_batch("PRAGMA auto_vacuum = FULL")?;
    }
    // In WAL mode only `FULL` syncs at each commit, and on macOS only `fullfsync` reaches the disk.
    database.execute_batch(&format!(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
         PRAGMA secure_delete = ON; PRAGMA journal_size_limit = {WAL_BYTES};"
    ))?;
    if is_new {
        database
            .execute_batch(&format!("BEGIN; {SCHEMA} PRAGMA user_version = {VERSION}; COMMIT;"))?;
    }
    Ok(database)
}

pub fn open_to_read(folder: &Path) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Connection::open_with_flags(folder.join(DATABASE), flags)
}

/// A backup has never had a write-ahead log, as its header says. One beside it was left by the
/// database that it replaced, and SQLite would play that over it.
fn move_stale_log(folder: &Path) -> io::Result<()> {
    const WRITE_FORMAT: usize = 18;
    const ROLLBACK_JOURNAL: u8 = 1;
    let (log, mut header) = (folder.join(format!("{DATABASE}-wal")), Vec::new());
    File::open(folder.join(DATABASE))?.take(100).read_to_end(&mut header)?;
    if header.get(WRITE_FORMAT) == Some(&ROLLBACK_JOURNAL) && log.exists() {
        warn!("{DATABASE}-wal belongs to an earlier database, and is now {DATABASE}-wal.stale");
        fs::rename(&log, log.with_added_extension("stale"))?;
    }
    Ok(())
}

/// Copies the write-ahead log into the file and empties it, unless a reader is in the way.
pub fn empty_log(database: &Connection) -> rusqlite::Result<bool> {
    database.busy_timeout(Duration::ZERO)?;
    let blocked = database.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
    database.busy_timeout(Duration::from_secs(5))?;
    blocked.map(|blocked: bool| !blocked)
}

/// Copies the database in `from` as of one moment, whoever is writing to it, into the folder `to`.
/// The copy is checked and synced. Gives how many rooms it holds.
pub fn copy(from: &Path, to: &Path) -> Result<usize, SetupError> {
    move_stale_log(from)?;
    let (source, path) = (open_to_read(from)?, std::path::absolute(to.join(DATABASE))?);
    version_of(&source)?;
    let file = create_private(&path)?;
    source.execute("VACUUM INTO CAST(?1 AS TEXT)", [path.as_os_str().as_encoded_bytes()])?;
    let copy = open_to_read(to)?;
    let verdict: String = copy.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    if verdict != "ok" {
        return Err(SetupError::Damaged(verdict));
    }
    file.sync_all()?;
    Ok(count(&copy)?)
}

/// Reads the database in `folder` one room at a time.
pub fn each_log(folder: &Path, mut visit: impl FnMut(&RoomId, &Log)) -> Result<(), SetupError> {
    let database = open_to_read(folder)?;
    let mut rooms =
        database.prepare("SELECT room FROM records UNION SELECT room FROM checkpoints")?;
    let rooms: Vec<String> = rooms.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    for room in rooms.iter().filter_map(|room| room.parse::<RoomId>().ok()) {
        visit(&room, &load(&database, &room)?);
    }
    Ok(())
}
