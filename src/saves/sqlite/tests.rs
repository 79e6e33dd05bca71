use super::*;

fn room() -> RoomId {
    "room".parse().unwrap()
}

async fn write(storage: &Sqlite, write: Write) {
    storage.write(&room(), write, Vec::new()).await.unwrap();
}

/// The database and its write-ahead log, end to end.
fn on_disk(folder: &Path) -> Vec<u8> {
    let read = |suffix| fs::read(folder.join(format!("{DATABASE}{suffix}"))).unwrap_or_default();
    [read(""), read("-wal")].concat()
}

/// What a killed server leaves: the files as they are while it runs.
fn copy_files(from: &Path, to: &Path) {
    for name in [DATABASE.to_owned(), format!("{DATABASE}-wal")] {
        fs::copy(from.join(&name), to.join(&name)).unwrap();
    }
}

#[tokio::test]
async fn records_outlive_the_server_and_a_second_server_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let first = Sqlite::open(folder.path()).unwrap();
    write(&first, Write::Begin { expected: 0, bytes: vec![7] }).await;
    assert!(matches!(Sqlite::open(folder.path()), Err(SetupError::InUse)));
    drop(first);
    let log = Sqlite::open(folder.path()).unwrap().load(&room()).await.unwrap();
    assert_eq!(log.records, [(1, vec![7])]);
}

#[test]
fn a_newer_database_is_refused_untouched() {
    let [newer, killed] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let database = Connection::open(newer.path().join(DATABASE)).unwrap();
    database.execute_batch("PRAGMA journal_mode = WAL; PRAGMA user_version = 2").unwrap();
    copy_files(newer.path(), killed.path());
    drop(database);
    for folder in [newer.path(), killed.path()] {
        let before = on_disk(folder);
        assert!(matches!(Sqlite::open(folder), Err(SetupError::Newer { found: 2, .. })));
        assert!(on_disk(folder) == before);
    }
}

#[tokio::test]
async fn the_files_level_off_while_a_room_is_edited() {
    let folder = tempfile::tempdir().unwrap();
    let storage = Sqlite::open(folder.path()).unwrap();
    write(&storage, Write::Begin { expected: 0, bytes: vec![1] }).await;
    // Thirty megabytes go through.
    for expected in 1..=120 {
        write(&storage, Write::Append { expected, bytes: vec![1; 200 << 10] }).await;
        if expected % 4 == 0 {
            write(&storage, Write::Checkpoint { through: expected, bytes: vec![2; 200 << 10] })
                .await;
        }
    }
    let size = on_disk(folder.path()).len();
    assert!(size < 9 << 20, "{size} bytes");
}

#[tokio::test]
async fn a_deleted_room_leaves_no_bytes_behind() {
    let folder = tempfile::tempdir().unwrap();
    let storage = Sqlite::open(folder.path()).unwrap();
    let lingers = || on_disk(folder.path()).windows(6).any(|bytes| bytes == b"secret");
    for (expected, copies) in [(0, 1), (1, 50_000)] {
        let bytes = b"secret".repeat(copies);
        let attached = vec![("card".into(), Some(bytes.clone()))];
        storage.write(&room(), Write::Begin { expected, bytes }, attached).await.unwrap();
    }
    assert!(lingers());
    write(&storage, Write::Delete).await;
    assert!(!lingers());
    assert!(on_disk(folder.path()).len() < 100 << 10);
}

#[tokio::test]
async fn a_backup_put_beside_a_stale_log_opens_as_it_was_taken() {
    let [live, backup, killed] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let storage = Sqlite::open(live.path()).unwrap();
    write(&storage, Write::Begin { expected: 0, bytes: vec![1] }).await;
    file::copy(live.path(), backup.path()).unwrap();
    write(&storage, Write::Append { expected: 1, bytes: vec![2] }).await;
    copy_files(live.path(), killed.path());
    fs::copy(backup.path().join(DATABASE), killed.path().join(DATABASE)).unwrap();
    let log = Sqlite::open(killed.path()).unwrap().load(&room()).await.unwrap();
    assert_eq!(log.records, [(1, vec![1])]);
}
