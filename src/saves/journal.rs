//! One room's log: a whole document, then the changes made to it since.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use serde::de::DeserializeOwned;
use tokio::task::spawn_blocking;

use super::{
    Attachment, AttachmentError, Recovery, Storage, StorageError,
    attachment::sealed,
    record::{Place, Record, RecordError},
    recovery::rebuild,
    storage::Write,
};
use crate::{
    model::RoomId,
    room::{Change, Document},
};

/// Changes are folded into a checkpoint once they outweigh both this and the last one.
const MIN_FOLD: usize = 64 << 10;
/// The attachment that tells of damage, until the room's host has heard of it.
pub const NOTICE: &str = "notice";

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum OpenError {
    #[error("there is no such room")]
    Missing,
    #[error("record {0} of its saves {1}")]
    Record(u64, RecordError),
    #[error(transparent)]
    Storage(#[from] StorageError),
}

pub struct Journal {
    storage: Arc<dyn Storage>,
    room: RoomId,
    /// The number of the last record that is known to be durable.
    sequence: u64,
    /// The size of the last checkpoint, which the task that encodes it sets.
    whole_bytes: Arc<AtomicUsize>,
    change_bytes: usize,
    /// The size of the record that is being appended.
    appending: usize,
}

impl Journal {
    /// Saves a new room. It fails with a conflict if the id is taken.
    pub async fn create(
        storage: &dyn Storage,
        room: &RoomId,
        document: &Document,
    ) -> Result<(), StorageError> {
        let bytes = encode_whole(room.clone(), 1, document.clone()).await?;
        storage.write(room, Write::Begin { expected: 0, bytes }, Vec::new()).await
    }

    /// Reads a room. It writes only to set a damaged log aside, and then says so.
    pub async fn open(
        storage: Arc<dyn Storage>,
        room: RoomId,
    ) -> Result<(Self, Document, Option<Recovery>), OpenError> {
        let (log, id) = (storage.load(&room).await?, room.clone());
        let (through, whole_bytes) =
            log.checkpoint.as_ref().map_or((0, 0), |it| (it.0, it.1.len()));
        let later = log.records.iter().filter(|(sequence, _)| *sequence > through);
        let mut journal = Self {
            storage,
            room,
            sequence: log.last(),
            whole_bytes: Arc::new(whole_bytes.into()),
            change_bytes: later.map(|(_, bytes)| bytes.len()).sum(),
            appending: 0,
        };
        let (document, recovery) = off_the_runtime(move || rebuild(&id, &log)).await??;
        if let Some(recovery) = &recovery {
            journal.begin_again(&document, recovery).await.map_err(|cause| {
                let damaged = recovery.sequence;
                StorageError::Failed(format!(
                    "record {damaged} is damaged, and can't be set aside: {cause}"
                ))
            })?;
        }
        Ok((journal, document, recovery))
    }

    async fn begin_again(
        &mut self,
        document: &Document,
        recovery: &Recovery,
    ) -> Result<(), StorageError> {
        let expected = self.sequence;
        (self.sequence, self.change_bytes) = (expected.wrapping_add(1), 0);
        let bytes = encode_whole(self.room.clone(), self.sequence, document.clone()).await?;
        self.whole_bytes.store(bytes.len(), Relaxed);
        let notice = Attachment::new(NOTICE, &recovery.to_string());
        self.write(Write::Begin { expected, bytes }, vec![notice]).await
    }

    /// Starts the next record, and with it writes or removes `attachments`. Call
    /// [`Self::appended`] if it succeeds, before starting another.
    pub fn append(
        &mut self,
        changes: &[Change],
        attachments: Vec<Attachment>,
    ) -> impl Future<Output = Result<(), StorageError>> + use<> {
        let expected = self.sequence;
        let bytes =
            Place::Record(&self.room, expected + 1).encode(&Record::Changes(changes.into()));
        self.appending = bytes.len();
        self.write(Write::Append { expected, bytes }, attachments)
    }

    pub fn appended(&mut self) {
        self.sequence += 1;
        self.change_bytes += self.appending;
    }

    /// The write that folds the log into one record, if that is worth it. `document` must be what
    /// the log holds. Appends may go on meanwhile, and nothing is lost if it fails.
    pub fn checkpoint(
        &mut self,
        document: &Document,
    ) -> Option<impl Future<Output = Result<(), StorageError>> + use<>> {
        if self.change_bytes < self.whole_bytes.load(Relaxed).max(MIN_FOLD) {
            return None;
        }
        self.change_bytes = 0;
        let (storage, room, through) = (self.storage.clone(), self.room.clone(), self.sequence);
        let (document, whole_bytes) = (document.clone(), self.whole_bytes.clone());
        Some(async move {
            let bytes = encode_whole(room.clone(), through, document).await?;
            whole_bytes.store(bytes.len(), Relaxed);
            storage.write(&room, Write::Checkpoint { through, bytes }, Vec::new()).await
        })
    }

    /// Writes or removes attachments with no record.
    pub fn attach(
        &self,
        attachments: Vec<Attachment>,
    ) -> impl Future<Output = Result<(), StorageError>> + use<> {
        self.write(Write::Attach, attachments)
    }

    pub fn attachment<T: DeserializeOwned + Send + 'static>(
        &self,
        name: &str,
    ) -> impl Future<Output = Result<Option<T>, AttachmentError>> + use<T> {
        let (storage, room, name) = (self.storage.clone(), self.room.clone(), name.to_owned());
        async move { Attachment::read(&*storage, &room, &name).await }
    }

    /// Removes the room whole. Every later write of this journal is a conflict, but for this one.
    pub fn delete(&self) -> impl Future<Output = Result<(), StorageError>> + use<> {
        self.write(Write::Delete, Vec::new())
    }

    fn write(
        &self,
        write: Write,
        attachments: Vec<Attachment>,
    ) -> impl Future<Output = Result<(), StorageError>> + use<> {
        let (storage, room) = (self.storage.clone(), self.room.clone());
        async move { storage.write(&room, write, sealed(&room, attachments)).await }
    }
}

async fn encode_whole(
    room: RoomId,
    sequence: u64,
    document: Document,
) -> Result<Vec<u8>, StorageError> {
    let whole = Record::Whole(Box::new(document));
    off_the_runtime(move || Place::Record(&room, sequence).encode(&whole)).await
}

/// For work that grows with a room, which would hold up the ticks of others.
pub(super) async fn off_the_runtime<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, StorageError> {
    spawn_blocking(work).await.map_err(|error| StorageError::Failed(error.to_string()))
}
