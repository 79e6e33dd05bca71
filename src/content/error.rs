use std::{io, path::PathBuf};

use super::Hash;

/// Why a tree could not be scanned, built, loaded or pulled.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The folder to scan could not be read.
    #[error("can't read {}: {source}", path.display())]
    Read {
        /// The file or folder on disk.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The store could not be read or written.
    #[error("the content store failed: {0}")]
    Store(#[from] io::Error),
    /// A tree can't hold a file at this path.
    #[error("`{}` can't be a path in a tree: {reason}", path.escape_debug())]
    BadPath {
        /// The path as it was given.
        path: String,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// Two paths would be one on some file systems.
    #[error(
        "`{first}` and `{second}` have the same name but for letter case or Unicode form, \
         which many file systems can't tell apart; rename one"
    )]
    Collision {
        /// One path, from the top of the tree.
        first: String,
        /// The other.
        second: String,
    },
    /// An object that should be a folder's listing is not a valid one.
    #[error("{hash} is not a valid listing: {reason}")]
    BadListing {
        /// The object.
        hash: Hash,
        /// What is wrong with it.
        reason: String,
    },
    /// The store lacks an object of the tree.
    #[error("the store has no object {0}")]
    Missing(Hash),
    /// A prune could not tell which objects a root needs.
    #[error(
        "nothing was removed, since root `{name}` can't be read: {source}; \
         publish it again, or delete `roots/{name}`"
    )]
    BadRoot {
        /// The root's name.
        name: String,
        /// What is wrong with it.
        source: Box<Error>,
    },
    /// The tree is past one of the format's limits.
    #[error("a tree may have at most {most} {what}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// The limit.
        most: u64,
    },
    /// A file's length is not what its folder's listing says.
    #[error("`{path}` does not have the {listed} bytes that its listing gives as its size")]
    WrongSize {
        /// Its path from the top of the tree.
        path: String,
        /// The size in the listing.
        listed: u64,
    },
    /// A web server did not give a root or an object.
    #[error("can't fetch {url}: {reason}")]
    Fetch {
        /// What was asked for.
        url: String,
        /// What went wrong.
        reason: String,
    },
    /// A pull would overwrite these files, which it did not write or which have changed since.
    #[error(
        "nothing was changed, since that would overwrite what was made or changed here; \
         move away {}",
        some_of(.0)
    )]
    InTheWay(Vec<PathBuf>),
    /// The folder to pull into could not be written.
    #[error("can't update {}: {source}", path.display())]
    Update {
        /// The file or folder on disk.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
}

fn some_of(paths: &[PathBuf]) -> String {
    let named: Vec<_> = paths.iter().take(10).map(|path| format!("`{}`", path.display())).collect();
    match paths.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}
