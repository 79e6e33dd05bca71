use std::{io, path::PathBuf};

use super::Hash;

/// Why a tree could not be scanned, built, loaded or pulled. Its message includes its cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The folder to scan could not be read.
    #[error("can't read {}: {cause}", path.display())]
    #[non_exhaustive]
    Read {
        /// The file or folder on disk.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The store could not be read or written.
    #[error("the content store failed: {0}")]
    Store(io::Error),
    /// A tree can't hold a file at this path.
    #[error("`{}` can't be a path in a tree: {reason}", path.escape_debug())]
    #[non_exhaustive]
    BadPath {
        /// The path as it was given.
        path: String,
        /// What is wrong with it.
        reason: String,
    },
    /// Two paths would be one on some file systems.
    #[error(
        "`{first}` and `{second}` have the same name but for letter case or Unicode form, \
         which many file systems can't tell apart; rename one"
    )]
    #[non_exhaustive]
    Collision {
        /// One path, from the top of the tree.
        first: String,
        /// The other.
        second: String,
    },
    /// An object that should be a folder's listing is not a valid one.
    #[error("{hash} is not a valid listing: {reason}")]
    #[non_exhaustive]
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
        "nothing was removed, since root `{name}` can't be read: {cause}; \
         publish it again, or delete `roots/{name}`"
    )]
    #[non_exhaustive]
    BadRoot {
        /// The root's name.
        name: String,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// The tree is past one of the format's limits.
    #[error("a tree may have at most {most} {what}")]
    #[non_exhaustive]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// The limit.
        most: u64,
    },
    /// A file's length is not what its folder's listing says.
    #[error("`{path}` does not have the {listed} bytes that its listing gives as its size")]
    #[non_exhaustive]
    WrongSize {
        /// Its path from the top of the tree.
        path: String,
        /// The size in the listing.
        listed: u64,
    },
    /// A web server did not give a root or an object.
    #[error("can't fetch {url}: {reason}")]
    #[non_exhaustive]
    Fetch {
        /// What was asked for.
        url: String,
        /// What went wrong.
        reason: String,
    },
    /// A web server has no root of the name that was asked for.
    #[error("can't fetch {url}: there is no such root")]
    #[non_exhaustive]
    NoRoot {
        /// Where it would be.
        url: String,
    },
    /// A pull would overwrite these files, which it did not write or which have changed since.
    #[error(
        "nothing was changed, since that would overwrite what was made or changed here; \
         move away {}",
        some_of(.0)
    )]
    InTheWay(Vec<PathBuf>),
    /// The folder to pull into could not be written.
    #[error("can't update {}: {cause}", path.display())]
    #[non_exhaustive]
    Update {
        /// The file or folder on disk.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::Store(cause)
    }
}

fn some_of(paths: &[PathBuf]) -> String {
    let named: Vec<_> = paths.iter().take(10).map(|path| format!("`{}`", path.display())).collect();
    match paths.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}
