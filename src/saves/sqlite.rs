//! The SQLite back end. One thread writes, and writes that arrive together share a sync. Another
//! reads, so that loading a large room holds up no commit.

mod file;
mod tables;
#[cfg(test)]
mod tests;

use std::{
    fs::{self, File, TryLockError},
    io,
    path::Path,
    thread::{self, JoinHandle},
};

pub use file::{DATABASE, copy as copy_database, each_log};
use rusqlite::Connection;
use tokio::sync::{mpsc, oneshot};

use super::{
    SetupError,
    storage::{Log, Named, Reply, Storage, StorageError, Write},
};
use crate::model::RoomId;

/// How many jobs may wait for a thread, and so the most in one transaction.
const QUEUE: usize = 256;

type Reading = Box<dyn FnOnce(&Connection) + Send>;

struct Writing {
    room: RoomId,
    write: Write,
    attached: Vec<Named>,
    answer: oneshot::Sender<Result<(), StorageError>>,
}

pub struct Sqlite {
    // Dropped in this order. The last connection to close tidies up, if it may write.
    reader: Worker<Reading>,
    writer: Worker<Writing>,
    _lock: File,
}

struct Worker<Job> {
    // Dropped in this order: closing the queue is what ends the thread.
    jobs: mpsc::Sender<Job>,
    _thread: Joined,
}

/// Waits for the thread, so that the database is closed before its lock is given up.
struct Joined(Option<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        // A panic there has been reported already, and every caller has had an error.
        let _ = self.0.take().map(JoinHandle::join);
    }
}

impl<Job: Send + 'static> Worker<Job> {
    fn start(
        name: &str,
        database: Connection,
        work: fn(Connection, mpsc::Receiver<Job>),
    ) -> io::Result<Self> {
        let (jobs, queue) = mpsc::channel(QUEUE);
        let thread =
            thread::Builder::new().name(name.into()).spawn(move || work(database, queue))?;
        Ok(Self { jobs, _thread: Joined(Some(thread)) })
    }

    async fn ask<T>(
        &self,
        job: impl FnOnce(oneshot::Sender<Result<T, StorageError>>) -> Job,
    ) -> Result<T, StorageError> {
        let stopped = || StorageError::Failed("the database's thread has stopped".into());
        let (answer, reply) = oneshot::channel();
        self.jobs.send(job(answer)).await.map_err(|_| stopped())?;
        reply.await.map_err(|_| stopped())?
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
        let writer = Worker::start("saves", file::FILE.open_to_write(folder)?, write_all)?;
        let reader = Worker::start("loads", file::FILE.open_to_read(folder)?, read_all)?;
        Ok(Self { reader, writer, _lock: lock })
    }

    fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Reply<'_, T> {
        Box::pin(self.reader.ask(|answer| {
            Box::new(|database: &Connection| drop(answer.send(query(database).map_err(failed))))
        }))
    }
}

impl Storage for Sqlite {
    fn load<'a>(&'a self, room: &'a RoomId) -> Reply<'a, Log> {
        let room = room.clone();
        self.read(move |database| tables::load(database, &room))
    }

    fn write<'a>(&'a self, room: &'a RoomId, write: Write, attached: Vec<Named>) -> Reply<'a, ()> {
        Box::pin(self.writer.ask(|answer| Writing { room: room.clone(), write, attached, answer }))
    }

    fn attachment<'a>(&'a self, room: &'a RoomId, name: &'a str) -> Reply<'a, Option<Vec<u8>>> {
        let (room, name) = (room.clone(), name.to_owned());
        self.read(move |database| tables::attachment(database, &room, &name))
    }

    fn attachments<'a>(&'a self, name: &'a str, limit: usize) -> Reply<'a, Vec<(RoomId, Vec<u8>)>> {
        let name = name.to_owned();
        self.read(move |database| tables::attachments(database, &name, limit))
    }

    fn count(&self) -> Reply<'_, usize> {
        self.read(tables::count)
    }

    #[cfg(test)]
    fn set_aside<'a>(&'a self, room: &'a RoomId) -> Reply<'a, Vec<super::storage::Numbered>> {
        let room = room.clone();
        self.read(move |database| tables::set_aside(database, &room))
    }
}

fn failed(error: rusqlite::Error) -> StorageError {
    StorageError::Failed(error.to_string())
}

fn read_all(database: Connection, mut queue: mpsc::Receiver<Reading>) {
    while let Some(read) = queue.blocking_recv() {
        read(&database);
    }
}

fn write_all(mut database: Connection, mut queue: mpsc::Receiver<Writing>) {
    let (mut jobs, mut log_holds_a_deleted_room) = (Vec::new(), false);
    while queue.blocking_recv_many(&mut jobs, QUEUE) > 0 {
        let results = match commit(&mut database, &jobs) {
            Ok(results) => results,
            Err(error) if jobs.len() == 1 => vec![Err(failed(error))],
            // One room's write, too large for the disk or on a damaged page, must not fail another's.
            Err(_) => jobs.chunks(1).map(|job| commit_alone(&mut database, job)).collect(),
        };
        log_holds_a_deleted_room |= jobs.iter().any(|job| matches!(job.write, Write::Delete));
        if log_holds_a_deleted_room {
            log_holds_a_deleted_room = !file::empty_log(&database).unwrap_or(false);
        }
        for (job, result) in jobs.drain(..).zip(results) {
            // An answer that can't be sent was for a caller who no longer waits.
            let _ = job.answer.send(result);
        }
    }
}

fn commit_alone(database: &mut Connection, job: &[Writing]) -> Result<(), StorageError> {
    commit(database, job).map_err(failed)?.remove(0)
}

fn commit(
    database: &mut Connection,
    jobs: &[Writing],
) -> rusqlite::Result<Vec<Result<(), StorageError>>> {
    let transaction = database.transaction()?;
    let mut results = Vec::new();
    for Writing { room, write, attached, .. } in jobs {
        let fitted = tables::write(&transaction, room, write, attached)?;
        results.push(if fitted { Ok(()) } else { Err(StorageError::Conflict) });
    }
    transaction.commit()?;
    Ok(results)
}
