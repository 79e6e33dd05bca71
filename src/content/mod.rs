//! A Merkle store for folders that change while they are served.
//!
//! A [`Snapshot`] is a folder at one moment, named by one root [`Hash`](struct@Hash). Its files'
//! bytes are in a [`Store`]. A [`Scanner`] makes snapshots of a folder on disk, and a [`Watcher`]
//! does so at each save. [`Published`] is the part of a store that a server may hand out, and
//! [`Pull`] updates a folder from such a server.
//!
//! What only moves a store's bytes fails with [`std::io::Error`]. What can also meet a bad tree or a
//! bad server fails with [`Error`], to which `?` converts the other.
//!
//! ```
//! use runeloom::content::{Published, Snapshot, Store};
//!
//! let store = Store::memory();
//! let files = [("art/fox.svg", "<svg/>"), ("notes/secret.txt", "not yet")];
//! let all = Snapshot::empty().with_files(&store, files.map(|(p, b)| (p.into(), b.into())))?;
//!
//! let published = Published::new(store);
//! published.announce("main", &all.without("notes"));
//! let fetch = |path| published.get(all.file(path).unwrap().hash);
//! assert_eq!(fetch("art/fox.svg")?, Some("<svg/>".into()));
//! assert_eq!(fetch("notes/secret.txt")?, None);
//! # Ok::<(), runeloom::content::Error>(())
//! ```

#![warn(missing_docs)]

mod disk;
mod error;
mod events;
mod file;
mod hash;
mod listing;
mod load;
mod mirror;
mod name;
mod parallel;
mod pending;
mod published;
mod pull;
mod scan;
mod scope;
mod snapshot;
mod store;
mod sweep;
mod tree;
mod upkeep;
mod watch;

pub use bytes::Bytes;
pub(crate) use disk::sync_folder;
pub use error::Error;
pub use hash::{Hash, ParseHashError};
pub use listing::MAX_LISTING_BYTES;
pub(crate) use listing::parse as parse_listing;
pub use published::{Published, RECENT_ROOTS};
pub(crate) use pull::web_agent;
pub use pull::{Pull, Pulled};
pub use scan::{Scan, Scanner, Warning};
pub use snapshot::{Change, Object, Snapshot};
pub(crate) use store::Source;
pub use store::Store;
pub use tree::{MAX_DEPTH, MAX_ENTRIES, MAX_SIZE};
pub use upkeep::{Pruned, Verified};
pub use watch::{WatchOptions, Watcher};
