//! What outlasts rooms and belongs to players: published levels, scores and progress.

mod accounts;
mod boards;
mod exhibit;
mod hosted;
mod levels;
mod nicknames;
mod packed;
mod progress;
mod refusal;
mod scores;
mod search;
mod store;

pub use accounts::Owner;
pub use boards::Figures;
pub use exhibit::{Basis, Entry, Exhibit, Terms};
pub use refusal::Refusal;
pub use scores::{Score, StaleScore};
pub use store::{FILE, Store, StoreError};
