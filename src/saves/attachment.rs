//! Named values that are kept with a room but outside its log, so that they load only on demand.

use serde::{Serialize, de::DeserializeOwned};
use tracing::warn;

use super::{
    Storage, StorageError,
    journal::off_the_runtime,
    record::{Place, RecordError, VERSION, pack},
    storage::Named,
};
use crate::model::RoomId;

/// An attachment to write or to remove.
#[derive(Clone, Debug, PartialEq)]
pub struct Attachment {
    name: String,
    body: Option<Vec<u8>>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum AttachmentError {
    #[error("`{0}` in the room's saves {1}")]
    Unreadable(String, RecordError),
    #[error(transparent)]
    Storage(#[from] StorageError),
}

impl AttachmentError {
    /// Whether a newer version wrote it, so that it must be left as it is.
    pub fn is_newer(&self) -> bool {
        matches!(self, Self::Unreadable(_, RecordError::Newer(_)))
    }
}

impl Attachment {
    pub fn new(name: impl Into<String>, value: &impl Serialize) -> Self {
        Self { name: name.into(), body: Some(pack(value)) }
    }

    pub fn removed(name: impl Into<String>) -> Self {
        Self { name: name.into(), body: None }
    }

    /// A room's attachment of that name, if it has one.
    pub async fn read<T: DeserializeOwned + Send + 'static>(
        storage: &dyn Storage,
        room: &RoomId,
        name: &str,
    ) -> Result<Option<T>, AttachmentError> {
        let Some(bytes) = storage.attachment(room, name).await? else { return Ok(None) };
        let (room, name) = (room.clone(), name.to_owned());
        let decoding = off_the_runtime(move || {
            let value = Place::Attachment(&room, &name).decode(&bytes);
            value.map(Some).map_err(|error| AttachmentError::Unreadable(name, error))
        });
        decoding.await?
    }

    /// The attachments of that name, of at most `limit` rooms. One that can't be read is
    /// logged and left out.
    pub async fn list<T: DeserializeOwned + Send + 'static>(
        storage: &dyn Storage,
        name: &str,
        limit: usize,
    ) -> Result<Vec<(RoomId, T)>, StorageError> {
        let (all, name) = (storage.attachments(name, limit).await?, name.to_owned());
        let decode = move |(room, bytes): (RoomId, Vec<u8>)| {
            let value = Place::Attachment(&room, &name).decode(&bytes);
            let value = value.inspect_err(|error| warn!("`{name}` of room {room} {error}"));
            Some((room, value.ok()?))
        };
        off_the_runtime(|| all.into_iter().filter_map(decode).collect()).await
    }
}

pub(super) fn sealed(room: &RoomId, attachments: Vec<Attachment>) -> Vec<Named> {
    let seal = |Attachment { name, body }| {
        let bytes = body.map(|body| Place::Attachment(room, &name).seal(VERSION, &body));
        (name, bytes)
    };
    attachments.into_iter().map(seal).collect()
}
