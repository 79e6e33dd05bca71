//! The nouns of the game: hexes, ids, levels, designs and edits. Plain data that knows nothing else.

mod apply;
mod catalogue;
mod design;
mod diff;
mod edit;
mod hex;
mod ids;
mod level;
mod made;
mod marks;
mod overlay;
mod plan;
mod settings;
mod sheet;
#[cfg(test)]
mod tests;
mod tutorial;
mod writes;

pub use apply::*;
pub use catalogue::*;
pub use design::*;
pub use diff::diff;
pub use edit::*;
pub use hex::*;
pub use ids::*;
pub use level::*;
#[cfg(test)]
pub use marks::Marks;
pub use overlay::*;
pub use plan::*;
pub use settings::*;
pub use sheet::*;
#[cfg(test)]
pub use tests::random_op;
pub use tutorial::*;
#[cfg(test)]
pub use writes::apply_and_invert;
