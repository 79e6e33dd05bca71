//! Files that people write, and what we say when they are wrong.

mod animation;
mod code;
mod config;
mod design;
mod design_writer;
mod diagnostic;
mod layout;
mod level;
mod level_writer;
mod media;
mod names;
mod placement;
mod replay;
mod report;
mod text;
mod toml;
mod tutorial;
mod world;

#[cfg(test)]
mod fuzz_tests;
#[cfg(test)]
mod tests;

pub use animation::*;
pub use code::*;
pub use config::{Configured, read_config};
pub use design::*;
pub use design_writer::write_design;
pub use diagnostic::*;
pub use level::*;
pub use media::Medium;
pub use names::*;
pub use replay::*;
pub use text::*;
pub use world::*;

/// The first thing that is wrong with a file.
pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;
