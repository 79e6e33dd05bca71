//! What every back end must do.

use futures_util::future::join_all;

use super::{Memory, Sqlite, Storage, StorageError::Conflict};
use crate::model::RoomId;

fn room(id: &str) -> RoomId {
    id.parse().unwrap()
}

async fn appends_go_only_to_the_end(storage: &dyn Storage) {
    let (room, other) = (room("appends"), room("other"));
    assert_eq!(storage.load(&room).await, Ok(vec![]));
    assert_eq!(storage.append(&room, 1, vec![9]).await, Err(Conflict));
    storage.append(&room, 0, vec![]).await.unwrap();
    storage.append(&other, 0, vec![5]).await.unwrap();
    storage.append(&room, 1, vec![0; 1 << 20]).await.unwrap();
    for wrong in [0, 1, 3] {
        assert_eq!(storage.append(&room, wrong, vec![9]).await, Err(Conflict));
    }
    assert_eq!(storage.load(&room).await, Ok(vec![(1, vec![]), (2, vec![0; 1 << 20])]));
    assert_eq!(storage.load(&other).await, Ok(vec![(1, vec![5])]));
}

async fn a_checkpoint_replaces_only_what_it_covers(storage: &dyn Storage) {
    let (room, other) = (room("checkpoints"), room("spared"));
    storage.append(&other, 0, vec![5]).await.unwrap();
    for expected in 0..4 {
        storage.append(&room, expected, vec![expected as u8]).await.unwrap();
    }
    storage.checkpoint(&room, 3, vec![30]).await.unwrap();
    for wrong in [0, 2, 5] {
        assert_eq!(storage.checkpoint(&room, wrong, vec![9]).await, Err(Conflict));
    }
    assert_eq!(storage.load(&room).await, Ok(vec![(3, vec![30]), (4, vec![3])]));
    storage.checkpoint(&room, 4, vec![40]).await.unwrap();
    storage.append(&room, 4, vec![4]).await.unwrap();
    assert_eq!(storage.load(&room).await, Ok(vec![(4, vec![40]), (5, vec![4])]));
    assert_eq!(storage.load(&other).await, Ok(vec![(1, vec![5])]));
}

async fn one_of_many_racing_appends_wins(storage: &dyn Storage) {
    let room = room("race");
    let results = join_all((0..50).map(|writer| storage.append(&room, 0, vec![writer]))).await;
    let winners: Vec<u8> = (0..50).filter(|&writer| results[writer as usize].is_ok()).collect();
    assert_eq!(winners.len(), 1);
    assert_eq!(storage.load(&room).await, Ok(vec![(1, winners)]));
}

async fn conforms(storage: &dyn Storage) {
    appends_go_only_to_the_end(storage).await;
    a_checkpoint_replaces_only_what_it_covers(storage).await;
    one_of_many_racing_appends_wins(storage).await;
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
