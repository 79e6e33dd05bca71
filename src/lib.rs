//! Runeloom is a live-editing multiplayer sandbox server.
//!
//! The crate is mostly the `runeloom` command. Its one library part is [`content`], a Merkle store
//! for folders that change while they are served.

pub mod content;

#[cfg(feature = "bench")]
#[doc(hidden)]
pub mod bench;
mod cli;
mod embedded;
mod format;
#[cfg(test)]
mod fuzz;
mod gallery;
mod host;
mod identity;
mod machine;
mod model;
mod murphy;
mod pace;
mod protocol;
mod remote;
mod room;
mod rules;
mod saves;
mod server;
mod sim;
mod world;

#[doc(hidden)]
pub use cli::main;
