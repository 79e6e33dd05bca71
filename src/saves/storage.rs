//! What a back end must do. It sees only bytes.

use futures_util::future::BoxFuture;

use crate::model::RoomId;

/// A record and its place in its room's log, counted from 1.
pub type Numbered = (u64, Vec<u8>);

/// An attachment's name, and its new bytes or none to remove it.
pub type Named = (String, Option<Vec<u8>>);

pub type Reply<'a, T> = BoxFuture<'a, Result<T, StorageError>>;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum StorageError {
    /// The log is not where the caller thought. Nothing was written.
    #[error("the room's saves have changed since it was loaded")]
    Conflict,
    /// A write that fails so may have been made all the same.
    #[error("{0}")]
    Failed(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Log {
    /// In order, and empty if there is no such room. The first is the checkpoint before last.
    pub records: Vec<Numbered>,
    /// Stands for all the records up to its number.
    pub checkpoint: Option<Numbered>,
}

impl Log {
    /// The number of the last record, or 0.
    pub fn last(&self) -> u64 {
        self.records.last().map_or(0, |(sequence, _)| *sequence)
    }
}

/// Each is a conflict unless the log is as it says.
#[derive(Clone, Debug)]
pub enum Write {
    /// Sets aside the log, whose last record is `expected`, and begins another in which `bytes` is
    /// both record `expected + 1` and the checkpoint. A room that is not there is at 0.
    Begin { expected: u64, bytes: Vec<u8> },
    /// Adds record `expected + 1` after record `expected`, which is the last.
    Append { expected: u64, bytes: Vec<u8> },
    /// Makes `bytes` the checkpoint at record `through`, which is past the present checkpoint.
    /// That one takes the place of the records that it stood for.
    Checkpoint { through: u64, bytes: Vec<u8> },
    /// Changes only attachments, of a room that is there.
    Attach,
    /// Removes all of the room, what was set aside too. It is never a conflict.
    Delete,
}

/// A log of records and some named attachments for each room.
pub trait Storage: Send + Sync {
    fn load<'a>(&'a self, room: &'a RoomId) -> Reply<'a, Log>;

    /// Does all of it or none, and it is durable by the time that this succeeds.
    fn write<'a>(&'a self, room: &'a RoomId, write: Write, attached: Vec<Named>) -> Reply<'a, ()>;

    fn attachment<'a>(&'a self, room: &'a RoomId, name: &'a str) -> Reply<'a, Option<Vec<u8>>>;

    /// The attachments of that name, for the first `limit` rooms that have one, in order of id.
    fn attachments<'a>(&'a self, name: &'a str, limit: usize) -> Reply<'a, Vec<(RoomId, Vec<u8>)>>;

    /// How many rooms there are.
    fn count(&self) -> Reply<'_, usize>;

    /// What [`Write::Begin`] has set aside, oldest first. Only people read it, with SQL.
    #[cfg(test)]
    fn set_aside<'a>(&'a self, room: &'a RoomId) -> Reply<'a, Vec<Numbered>>;
}
