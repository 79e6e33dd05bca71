//! What a back end must do. It sees only bytes.

use futures_util::future::BoxFuture;

use crate::model::RoomId;

/// A record and its place in its room's log, counted from 1.
pub type Numbered = (u64, Vec<u8>);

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

/// A log of records for each room. A write is atomic, and durable by the time that it succeeds.
pub trait Storage: Send + Sync {
    /// The room's records in order, from its last checkpoint on. Empty if there is no such room.
    fn load<'a>(&'a self, room: &'a RoomId) -> Reply<'a, Vec<Numbered>>;

    /// Adds record `expected + 1`, if the last is `expected`. A room that is not there is at 0.
    fn append<'a>(&'a self, room: &'a RoomId, expected: u64, bytes: Vec<u8>) -> Reply<'a, ()>;

    /// Puts `bytes` in the place of record `through`, which must be there, and drops all before it.
    fn checkpoint<'a>(&'a self, room: &'a RoomId, through: u64, bytes: Vec<u8>) -> Reply<'a, ()>;
}
