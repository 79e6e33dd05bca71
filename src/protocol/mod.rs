//! Every message on the wire. The client's types are generated from these.
//!
//! Socket messages are MessagePack maps with a `type`; unknown fields are ignored. The HTTP API and
//! the files under `derived/` are JSON.

mod api;
mod chat;
mod debugging;
mod decode;
mod designs;
mod farewell;
mod gallery;
#[cfg(test)]
mod generate;
mod history;
mod inspection;
mod levels;
mod limits;
mod messages;
mod packet;
mod presence;
mod progress;
mod requests;
mod step;

pub use api::*;
pub use chat::*;
pub use debugging::*;
pub use decode::*;
pub use designs::*;
pub use farewell::*;
pub use gallery::*;
#[cfg(test)]
pub use generate::assert_up_to_date;
pub use history::*;
pub use inspection::*;
pub use levels::*;
pub use limits::*;
pub use messages::*;
pub use packet::*;
pub use presence::*;
pub use progress::*;
pub use requests::*;
pub use step::*;

/// Sent in the hello. It changes only when an older client could no longer follow.
pub const VERSION: u32 = 1;
