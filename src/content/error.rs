use std::{io, path::PathBuf};

use super::Hash;

/// Why a tree could not be scanned, built or loaded.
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
    /// The tree is past one of the format's limits.
    #[error("a tree may have at most {most} {what}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// The limit.
        most: u64,
    },
}
