//! Rooms on disk. [`record`] turns a room into bytes, a [`Storage`] keeps bytes, and a [`Journal`]
//! joins the two for one room.

mod attachment;
#[cfg(test)]
mod conformance;
mod database;
mod journal;
#[cfg(test)]
mod memory;
mod record;
mod recovery;
mod sqlite;
mod storage;
#[cfg(test)]
mod tests;

pub use attachment::{Attachment, AttachmentError};
pub use database::{DatabaseFile, SetupError};
pub use journal::{Journal, NOTICE, OpenError};
#[cfg(test)]
pub use memory::{Fault, Memory};
#[cfg(test)]
pub use record::unpack;
pub use recovery::{Recovery, damage_in};
pub use sqlite::{DATABASE, Sqlite, copy_database, each_log};
pub use storage::{Storage, StorageError};
