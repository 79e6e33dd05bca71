//! The content store, through its public API and its commands, on a real file system.

mod commands;
mod format;
#[cfg(unix)]
pub mod hosts;
mod objects;
#[cfg(unix)]
mod pull;
#[cfg(unix)]
mod scan;
mod store;
mod upkeep;
#[cfg(unix)]
mod watch;

use runeloom::content::{Hash, Snapshot, Store};

fn snapshot(store: &Store, files: &[(&str, &str)]) -> Snapshot {
    let files = files.iter().map(|(path, text)| (path.to_string(), text.to_string().into()));
    Snapshot::empty().with_files(store, files).unwrap()
}

fn object_path(hash: Hash) -> String {
    let hex = hash.to_string();
    format!("objects/{}/{}", &hex[..2], &hex[2..])
}

/// Bytes that don't compress.
fn noise(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    blake3::Hasher::new().finalize_xof().fill(&mut bytes);
    bytes
}

fn paths(snapshot: &Snapshot, under: &str) -> Vec<String> {
    snapshot.files(under).into_iter().map(|(path, _)| path).collect()
}
