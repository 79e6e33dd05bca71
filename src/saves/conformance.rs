//! What every back end must do.

use futures_util::future::join_all;

use super::{
    Fault, Memory, Sqlite, Storage,
    StorageError::{self, Conflict},
    storage::{Log, Named, Write},
};
use crate::model::RoomId;

/// One room of a back end, whose records and attachments are one byte each.
struct Room<'a>(&'a dyn Storage, RoomId);

type Written = Result<(), StorageError>;

impl<'a> Room<'a> {
    async fn new(storage: &'a dyn Storage, id: &str) -> Self {
        let room = Self(storage, id.parse().unwrap());
        room.begin(0, 10).await.unwrap();
        room
    }

    async fn write(&self, write: Write, attached: &[(&str, Option<u8>)]) -> Written {
        let named = |&(name, byte): &(&str, Option<u8>)| -> Named {
            (name.into(), byte.map(|it| vec![it]))
        };
        self.0.write(&self.1, write, attached.iter().map(named).collect()).await
    }

    async fn begin(&self, expected: u64, byte: u8) -> Written {
        self.write(Write::Begin { expected, bytes: vec![byte] }, &[]).await
    }

    async fn append(&self, expected: u64, byte: u8) -> Written {
        self.write(Write::Append { expected, bytes: vec![byte] }, &[]).await
    }

    async fn checkpoint(&self, through: u64, byte: u8) -> Written {
        self.write(Write::Checkpoint { through, bytes: vec![byte] }, &[]).await
    }

    async fn attachment(&self, name: &str) -> Option<u8> {
        self.0.attachment(&self.1, name).await.unwrap().map(|bytes| bytes[0])
    }

    async fn holds(&self, records: &[(u64, u8)], checkpoint: (u64, u8)) {
        let numbered = |&(sequence, byte): &(u64, u8)| (sequence, vec![byte]);
        let (records, checkpoint) =
            (records.iter().map(numbered).collect(), Some(numbered(&checkpoint)));
        assert_eq!(self.0.load(&self.1).await, Ok(Log { records, checkpoint }));
    }
}

async fn appends_go_only_to_the_end(storage: &dyn Storage) {
    let absent = Room(storage, "absent".parse().unwrap());
    assert_eq!(absent.append(0, 9).await, Err(Conflict));
    assert_eq!(absent.begin(1, 9).await, Err(Conflict));
    assert_eq!(storage.load(&absent.1).await, Ok(Log::default()));

    let room = Room::new(storage, "appends").await;
    assert_eq!(room.begin(0, 9).await, Err(Conflict));
    room.append(1, 2).await.unwrap();
    for wrong in [0, 1, 3] {
        assert_eq!(room.append(wrong, 9).await, Err(Conflict));
    }
    room.holds(&[(1, 10), (2, 2)], (1, 10)).await;
    for (expected, bytes) in [(2, vec![]), (3, vec![7; 1 << 20])] {
        room.write(Write::Append { expected, bytes: bytes.clone() }, &[]).await.unwrap();
        assert_eq!(storage.load(&room.1).await.unwrap().records.pop(), Some((expected + 1, bytes)));
    }
}

async fn a_checkpoint_keeps_the_generation_before_it(storage: &dyn Storage) {
    let room = Room::new(storage, "checkpoints").await;
    for expected in 1..4 {
        room.append(expected, expected as u8 + 1).await.unwrap();
    }
    room.checkpoint(3, 30).await.unwrap();
    for wrong in [0, 2, 3, 5] {
        assert_eq!(room.checkpoint(wrong, 9).await, Err(Conflict));
    }
    room.holds(&[(1, 10), (2, 2), (3, 3), (4, 4)], (3, 30)).await;
    room.checkpoint(4, 40).await.unwrap();
    room.append(4, 5).await.unwrap();
    room.holds(&[(3, 30), (4, 4), (5, 5)], (4, 40)).await;
}

async fn beginning_again_keeps_the_old_log_aside(storage: &dyn Storage) {
    let room = Room::new(storage, "aside").await;
    room.write(Write::Append { expected: 1, bytes: vec![2] }, &[("a", Some(1))]).await.unwrap();
    assert_eq!(room.begin(1, 9).await, Err(Conflict));
    assert_eq!(storage.set_aside(&room.1).await, Ok(vec![]));
    room.begin(2, 30).await.unwrap();
    room.holds(&[(3, 30)], (3, 30)).await;
    assert_eq!(room.attachment("a").await, Some(1));
    let aside = vec![(1, vec![10]), (2, vec![2]), (1, vec![10])];
    assert_eq!(storage.set_aside(&room.1).await, Ok(aside));
}

async fn attachments_change_with_their_write_or_not_at_all(storage: &dyn Storage) {
    let (room, other) = (Room::new(storage, "b").await, Room::new(storage, "a").await);
    let append = |expected| Write::Append { expected, bytes: vec![0] };
    room.write(append(1), &[("card", Some(1)), ("run", Some(2))]).await.unwrap();
    assert_eq!(room.write(append(1), &[("card", Some(9)), ("run", None)]).await, Err(Conflict));
    assert_eq!((room.attachment("card").await, room.attachment("run").await), (Some(1), Some(2)));
    room.write(append(2), &[("card", Some(3)), ("run", None), ("never", None)]).await.unwrap();
    assert_eq!((room.attachment("card").await, room.attachment("run").await), (Some(3), None));

    assert_eq!(other.attachment("card").await, None);
    other.write(Write::Attach, &[("card", Some(4))]).await.unwrap();
    let cards = [(other.1.clone(), vec![4]), (room.1.clone(), vec![3])];
    assert_eq!(storage.attachments("card", usize::MAX).await.unwrap(), cards);
    assert_eq!(storage.attachments("card", 1).await.unwrap(), cards[..1]);
}

async fn a_deleted_room_is_gone_and_no_late_write_brings_it_back(storage: &dyn Storage) {
    let others = storage.count().await.unwrap();
    let room = Room::new(storage, "deleted").await;
    room.write(Write::Begin { expected: 1, bytes: vec![2] }, &[("a", Some(1))]).await.unwrap();
    assert_eq!(storage.count().await, Ok(others + 1));
    for _ in 0..2 {
        room.write(Write::Delete, &[]).await.unwrap();
    }
    assert_eq!(room.append(2, 9).await, Err(Conflict));
    assert_eq!(room.checkpoint(2, 9).await, Err(Conflict));
    assert_eq!(room.write(Write::Attach, &[("a", Some(9))]).await, Err(Conflict));
    assert_eq!(storage.load(&room.1).await, Ok(Log::default()));
    assert_eq!(storage.set_aside(&room.1).await, Ok(vec![]));
    assert_eq!(room.attachment("a").await, None);
    assert_eq!(storage.count().await, Ok(others));
}

async fn one_of_many_racing_appends_wins(storage: &dyn Storage) {
    let room = Room::new(storage, "race").await;
    let results = join_all((0..50).map(|writer| room.append(1, writer))).await;
    let winners: Vec<u8> = (0..50).filter(|&writer| results[writer as usize].is_ok()).collect();
    assert_eq!(winners.len(), 1);
    room.holds(&[(1, 10), (2, winners[0])], (1, 10)).await;
}

async fn conforms(storage: &dyn Storage) {
    let bystander = Room::new(storage, "bystander").await;
    appends_go_only_to_the_end(storage).await;
    a_checkpoint_keeps_the_generation_before_it(storage).await;
    beginning_again_keeps_the_old_log_aside(storage).await;
    attachments_change_with_their_write_or_not_at_all(storage).await;
    a_deleted_room_is_gone_and_no_late_write_brings_it_back(storage).await;
    one_of_many_racing_appends_wins(storage).await;
    bystander.holds(&[(1, 10)], (1, 10)).await;
}

#[tokio::test]
async fn memory() {
    conforms(&Memory::default()).await;
}

#[tokio::test]
async fn sqlite() {
    let folder = tempfile::tempdir().unwrap();
    conforms(&Sqlite::open(folder.path()).unwrap()).await;
}

#[tokio::test]
async fn memory_fails_just_the_operation_that_it_is_told_to() {
    for (fault, last) in [(Fault::Refuse, 2), (Fault::LoseReply, 3)] {
        let storage = Memory::default();
        storage.fail_at(2, fault);
        let room = Room::new(&storage, "room").await;
        room.append(1, 2).await.unwrap();
        assert!(matches!(room.append(2, 3).await, Err(StorageError::Failed(_))));
        assert_eq!(storage.load(&room.1).await.unwrap().last(), last);
    }
}
