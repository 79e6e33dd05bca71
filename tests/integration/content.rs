//! The content store, through its public API and its commands, on a real file system.

mod commands;
mod format;
#[cfg(unix)]
mod scan;
mod store;
#[cfg(unix)]
mod watch;

use runeloom::content::{Snapshot, Store};

fn snapshot(store: &Store, files: &[(&str, &str)]) -> Snapshot {
    let files = files.iter().map(|(path, text)| (path.to_string(), text.to_string().into()));
    Snapshot::empty().with_files(store, files).unwrap()
}

fn paths(snapshot: &Snapshot, under: &str) -> Vec<String> {
    snapshot.files(under).into_iter().map(|(path, _)| path).collect()
}
