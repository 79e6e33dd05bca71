//! Game state, and one step. It knows no rune, tile or creature by name, and no Luau: behaviour
//! comes through [`Scripts`], and is cached as decision trees.
//!
//! A [`Board`] is a level under one set of rules. A [`Program`] adds a design, and is a list of
//! operations. A [`Runner`] performs them on a [`State`], and takes every draw from [`Dice`], so
//! whoever holds the dice decides whether one branch is followed or all of them.

mod answer;
mod apply;
mod board;
mod call;
mod carry;
mod components;
mod concern;
mod deal;
mod dice;
mod effect;
mod gaze;
mod glance;
mod hook;
mod memory;
mod node;
mod portrait;
mod program;
mod question;
mod reflex;
mod rulebook;
mod runner;
mod sight;
mod state;
mod stepping;
mod survey;
mod terms;
mod think;
mod trees;
mod wiring;

pub use board::*;
pub use carry::*;
pub use components::*;
pub use concern::*;
pub use deal::*;
pub use dice::*;
pub use effect::*;
pub use gaze::*;
pub use hook::*;
pub use memory::*;
pub use portrait::Portrait;
pub use program::*;
pub use question::*;
pub use rulebook::*;
pub use runner::*;
pub use state::*;
pub use terms::*;
