//! Every message on the wire. The client's types are generated from these.
//!
//! Socket messages are MessagePack maps with a `type`; unknown fields are ignored. The HTTP API and
//! the files under `derived/` are JSON.

mod api;
mod decode;
mod farewell;
#[cfg(test)]
mod generate;
mod history;
mod inspection;
mod limits;
mod messages;
mod packet;
mod requests;
mod step;

pub use api::*;
pub use decode::*;
pub use farewell::*;
pub use history::*;
pub use inspection::*;
pub use limits::*;
pub use messages::*;
pub use packet::*;
pub use requests::*;
pub use step::*;

/// Sent in the hello. It changes only when an older client could no longer follow.
pub const VERSION: u32 = 1;
