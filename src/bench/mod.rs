//! What the programs in `benches/` run, since they can't reach the crate's insides.

mod headless;
mod sandbox;
mod stage;

pub use headless::headless;
pub use sandbox::sandbox;
