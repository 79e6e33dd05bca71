//! What the programs in `benches/` run, since they can't reach the crate's insides.

mod sandbox;

pub use sandbox::sandbox;
