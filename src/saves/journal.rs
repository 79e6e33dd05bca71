//! One room's log: a whole document, then the changes made to it since.

use std::{borrow::Cow, sync::Arc};

use super::{
    Storage, StorageError,
    record::{Record, RecordError},
};
use crate::{
    model::RoomId,
    room::{Change, Document},
};

/// Changes are folded into a checkpoint once they outweigh both this and the last one.
const MIN_FOLD: usize = 64 << 10;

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
    whole_bytes: usize,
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
        storage.append(room, 0, Record::Whole(Cow::Borrowed(document)).encode(room, 1)).await
    }

    /// Reads a room whole, or not at all. It never writes.
    pub async fn open(
        storage: Arc<dyn Storage>,
        room: RoomId,
    ) -> Result<(Self, Document), OpenError> {
        let records = storage.load(&room).await?;
        let replaying = tokio::task::spawn_blocking(move || {
            let ((first, whole), changes) = records.split_first().ok_or(OpenError::Missing)?;
            let mut document = read_whole(&room, *first, whole)
                .map_err(|error| OpenError::Record(*first, error))?;
            let mut sequence = *first;
            // A gap in the numbers shows as a wrong checksum.
            for (_, bytes) in changes {
                sequence += 1;
                replay(&mut document, &room, sequence, bytes)
                    .map_err(|error| OpenError::Record(sequence, error))?;
            }
            let whole_bytes = whole.len();
            let change_bytes = changes.iter().map(|(_, bytes)| bytes.len()).sum();
            Ok((
                Self { storage, room, sequence, whole_bytes, change_bytes, appending: 0 },
                document,
            ))
        });
        replaying.await.map_err(|error| StorageError::Failed(error.to_string()))?
    }

    /// Starts the next record. Call [`Self::appended`] if it succeeds, before starting another.
    pub fn append(
        &mut self,
        changes: &[Change],
    ) -> impl Future<Output = Result<(), StorageError>> + use<> {
        let (storage, room, expected) = (self.storage.clone(), self.room.clone(), self.sequence);
        let bytes = Record::Changes(changes.into()).encode(&room, expected + 1);
        self.appending = bytes.len();
        async move { storage.append(&room, expected, bytes).await }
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
        if self.change_bytes < self.whole_bytes.max(MIN_FOLD) {
            return None;
        }
        let (storage, room, through) = (self.storage.clone(), self.room.clone(), self.sequence);
        let bytes = Record::Whole(Cow::Borrowed(document)).encode(&room, through);
        (self.whole_bytes, self.change_bytes) = (bytes.len(), 0);
        Some(async move { storage.checkpoint(&room, through, bytes).await })
    }
}

fn read_whole(room: &RoomId, sequence: u64, bytes: &[u8]) -> Result<Document, RecordError> {
    match Record::decode(room, sequence, bytes)? {
        Record::Whole(document) if document.is_sound() => Ok(document.into_owned()),
        _ => Err(RecordError::Damaged("it does not hold a whole room".into())),
    }
}

fn replay(
    document: &mut Document,
    room: &RoomId,
    sequence: u64,
    bytes: &[u8],
) -> Result<(), RecordError> {
    let Record::Changes(changes) = Record::decode(room, sequence, bytes)? else {
        return Err(RecordError::Damaged("it does not hold changes".into()));
    };
    let applied = changes.iter().try_for_each(|change| document.apply(change));
    applied.map_err(|misfit| RecordError::Damaged(misfit.to_string()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{
        identity::{Access, PlayerId, Secret},
        saves::Memory,
        world::{Stage, World},
    };

    async fn new_room() -> (Arc<Memory>, RoomId) {
        let (storage, room) = (Arc::new(Memory::default()), "room".parse().unwrap());
        let access = Access::new(PlayerId::of(&Secret::random()).unwrap());
        let stage = Stage::new(World::base(), &"crossing".parse().unwrap()).unwrap();
        let document = Document::new("Glade".into(), &stage, access);
        Journal::create(&*storage, &room, &document).await.unwrap();
        (storage, room)
    }

    fn edit(seq: u32) -> Change {
        let rune = json!({ "kind": "chance", "at": [seq, 0], "settings": { "odds": [1, 3] } });
        let ops = json!([
            { "op": "add-rune", "id": format!("r{}", seq % 50), "rune": rune },
            { "op": "paint", "at": [seq % 9, 1], "tile": { "kind": "wall" } },
        ]);
        let id = json!({ "stream": "s", "seq": seq });
        let edit = json!({ "id": id, "level": "crossing", "design": "main", "ops": ops });
        Change::Edit(serde_json::from_value(edit).unwrap())
    }

    #[tokio::test]
    async fn a_long_log_is_folded_and_opens_as_the_same_room() {
        let (storage, room) = new_room().await;
        let (mut journal, mut document) =
            Journal::open(storage.clone(), room.clone()).await.unwrap();
        for seq in 1..=1_000 {
            journal.append(&[edit(seq)]).await.unwrap();
            journal.appended();
            document.apply(&edit(seq)).unwrap();
            if let Some(checkpoint) = journal.checkpoint(&document) {
                checkpoint.await.unwrap();
            }
        }
        assert!(storage.load(&room).await.unwrap().len() < 500);
        assert_eq!(Journal::open(storage, room).await.unwrap().1, document);
    }

    #[tokio::test]
    async fn a_damaged_room_is_refused_and_left_as_it_is() {
        let (storage, room) = new_room().await;
        storage.append(&room, 1, vec![1; 40]).await.unwrap();
        let before = storage.load(&room).await;
        let error = Journal::open(storage.clone(), room.clone()).await.err().unwrap();
        assert_eq!(error.to_string(), "record 2 of its saves is damaged: its checksum is wrong");
        assert_eq!(storage.load(&room).await, before);
    }
}
