//! What outlasts rooms and belongs to players: published levels, scores and progress.

mod store;

pub use store::{FILE, Store, StoreError};
