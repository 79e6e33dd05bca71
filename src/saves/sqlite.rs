//! The SQLite back end. One thread owns the database, and writes that arrive together share a sync.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::Path,
    thread::{self, JoinHandle},
};

use rusqlite::{Connection, params};
use tokio::sync::{mpsc, oneshot};

use super::storage::{Numbered, Reply, Storage, StorageError};
use crate::model::RoomId;

const DATABASE: &str = "rooms.sqlite";
const SCHEMA_VERSION: u32 = 1;
const SCHEMA: &str = "
    CREATE TABLE records (
        room TEXT NOT NULL,
        sequence INTEGER NOT NULL,
        bytes BLOB NOT NULL,
        PRIMARY KEY (room, sequence)
    ) STRICT;";
/// How many jobs may wait, and so the most in one transaction.
const QUEUE: usize = 256;

#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("another server is using it; stop that one, or choose another folder with --data")]
    InUse,
    #[error("a newer Runeloom wrote it (schema {0}; this one reads {SCHEMA_VERSION})")]
    Newer(u32),
    #[error("{DATABASE}: {0}")]
    Database(#[from] rusqlite::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

type Answer<T> = oneshot::Sender<Result<T, StorageError>>;

enum Job {
    Load(RoomId, Answer<Vec<Numbered>>),
    Write(RoomId, Write, Answer<()>),
}

enum Write {
    Append { expected: u64, bytes: Vec<u8> },
    Checkpoint { through: u64, bytes: Vec<u8> },
}

pub struct Sqlite {
    // Dropped in this order: closing the queue is what ends the thread.
    jobs: mpsc::Sender<Job>,
    _thread: Joined,
    _lock: File,
}

/// Waits for the thread, so that the database is closed before its lock is given up.
struct Joined(Option<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        // A panic there has been reported already, and every caller has had an error.
        let _ = self.0.take().map(JoinHandle::join);
    }
}

impl Sqlite {
    /// Opens or makes the database in the data folder, and keeps other servers out of that folder.
    pub fn open(folder: &Path) -> Result<Self, SetupError> {
        fs::create_dir_all(folder)?;
        let lock = File::create(folder.join("lock"))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => SetupError::InUse,
            TryLockError::Error(error) => error.into(),
        })?;
        let database = connect(&folder.join(DATABASE))?;
        let (jobs, queue) = mpsc::channel(QUEUE);
        let thread = thread::Builder::new().name("saves".into()).spawn(|| work(database, queue))?;
        Ok(Self { jobs, _thread: Joined(Some(thread)), _lock: lock })
    }

    async fn ask<T>(&self, job: impl FnOnce(Answer<T>) -> Job) -> Result<T, StorageError> {
        let stopped = || StorageError::Failed("the database's thread has stopped".into());
        let (answer, reply) = oneshot::channel();
        self.jobs.send(job(answer)).await.map_err(|_| stopped())?;
        reply.await.map_err(|_| stopped())?
    }
}

impl Storage for Sqlite {
    fn load<'a>(&'a self, room: &'a RoomId) -> Reply<'a, Vec<Numbered>> {
        Box::pin(self.ask(|answer| Job::Load(room.clone(), answer)))
    }

    fn append<'a>(&'a self, room: &'a RoomId, expected: u64, bytes: Vec<u8>) -> Reply<'a, ()> {
        let write = Write::Append { expected, bytes };
        Box::pin(self.ask(|answer| Job::Write(room.clone(), write, answer)))
    }

    fn checkpoint<'a>(&'a self, room: &'a RoomId, through: u64, bytes: Vec<u8>) -> Reply<'a, ()> {
        let write = Write::Checkpoint { through, bytes };
        Box::pin(self.ask(|answer| Job::Write(room.clone(), write, answer)))
    }
}

fn connect(path: &Path) -> Result<Connection, SetupError> {
    // It holds every room's tokens. SQLite gives its side files the same mode.
    #[cfg(unix)]
    if !path.exists() {
        std::os::unix::fs::OpenOptionsExt::mode(File::options().create(true).append(true), 0o600)
            .open(path)?;
    }
    let database = Connection::open(path)?;
    let version = database.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if version > SCHEMA_VERSION {
        return Err(SetupError::Newer(version));
    }
    // In WAL mode only `FULL` syncs at each commit, and on macOS only `fullfsync` reaches the disk.
    database.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;",
    )?;
    if version == 0 {
        database.execute_batch(&format!(
            "BEGIN; {SCHEMA} PRAGMA user_version = {SCHEMA_VERSION}; COMMIT;"
        ))?;
    }
    Ok(database)
}

/// An answer that can't be sent was for a caller who no longer waits.
fn work(mut database: Connection, mut queue: mpsc::Receiver<Job>) {
    let failed = |error: rusqlite::Error| StorageError::Failed(error.to_string());
    let mut jobs = Vec::new();
    while queue.blocking_recv_many(&mut jobs, QUEUE) > 0 {
        let (mut writes, mut answers) = (Vec::new(), Vec::new());
        for job in jobs.drain(..) {
            match job {
                Job::Load(room, answer) => {
                    drop(answer.send(load(&database, &room).map_err(failed)))
                }
                Job::Write(room, write, answer) => {
                    writes.push((room, write));
                    answers.push(answer);
                }
            }
        }
        let results = commit(&mut database, &writes)
            .unwrap_or_else(|error| vec![Err(failed(error)); writes.len()]);
        for (answer, result) in answers.into_iter().zip(results) {
            let _ = answer.send(result);
        }
    }
}

fn load(database: &Connection, room: &str) -> rusqlite::Result<Vec<Numbered>> {
    database
        .prepare_cached("SELECT sequence, bytes FROM records WHERE room = ?1 ORDER BY sequence")?
        .query_map([room], |row| Ok((row.get::<_, i64>(0)?.cast_unsigned(), row.get(1)?)))?
        .collect()
}

fn commit(
    database: &mut Connection,
    writes: &[(RoomId, Write)],
) -> rusqlite::Result<Vec<Result<(), StorageError>>> {
    let transaction = database.transaction()?;
    let mut results = Vec::new();
    for (room, write) in writes {
        let fitted = carry_out(&transaction, room, write)?;
        results.push(if fitted { Ok(()) } else { Err(StorageError::Conflict) });
    }
    transaction.commit()?;
    Ok(results)
}

/// Whether the log was where the write expected it.
fn carry_out(database: &Connection, room: &str, write: &Write) -> rusqlite::Result<bool> {
    match write {
        Write::Append { expected, bytes } => {
            let mut insert = database.prepare_cached(
                "INSERT INTO records SELECT ?1, ?2 + 1, ?3
                 WHERE ?2 = coalesce((SELECT max(sequence) FROM records WHERE room = ?1), 0)",
            )?;
            Ok(insert.execute(params![room, expected.cast_signed(), bytes])? == 1)
        }
        Write::Checkpoint { through, bytes } => {
            let through = through.cast_signed();
            let replaced = database
                .prepare_cached("UPDATE records SET bytes = ?3 WHERE room = ?1 AND sequence = ?2")?
                .execute(params![room, through, bytes])?;
            if replaced == 1 {
                database
                    .prepare_cached("DELETE FROM records WHERE room = ?1 AND sequence < ?2")?
                    .execute(params![room, through])?;
            }
            Ok(replaced == 1)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn records_outlive_the_server_and_a_second_server_is_refused() {
        let (folder, room) = (tempfile::tempdir().unwrap(), "room".parse().unwrap());
        let first = Sqlite::open(folder.path()).unwrap();
        first.append(&room, 0, vec![7]).await.unwrap();
        assert!(matches!(Sqlite::open(folder.path()), Err(SetupError::InUse)));
        drop(first);
        assert_eq!(Sqlite::open(folder.path()).unwrap().load(&room).await, Ok(vec![(1, vec![7])]));
    }

    #[test]
    fn a_newer_database_is_refused_untouched() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(DATABASE);
        Connection::open(&path).unwrap().execute_batch("PRAGMA user_version = 2").unwrap();
        let before = fs::read(&path).unwrap();
        assert!(matches!(Sqlite::open(folder.path()), Err(SetupError::Newer(2))));
        assert_eq!(fs::read(&path).unwrap(), before);
    }
}
