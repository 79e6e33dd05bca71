//! Files that people write, and what we say when they are wrong.

mod diagnostic;
mod report;

pub use diagnostic::*;
