//! A Merkle store for folders.

mod hash;

pub use hash::{Hash, ParseHashError};
