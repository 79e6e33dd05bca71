//! A native client, which knows a server only by its protocol. Connecting, decoding and following
//! the run are apart, so that a caller pays only for what it uses.

mod atlas;
mod connection;
mod follow;
mod link;
pub mod load;
mod scene;
mod web;

pub use atlas::Chart;
pub use connection::{Dialer, decode, understand};
pub use follow::{News, follow};
pub use link::Address;
pub use scene::Scene;
pub use web::{Web, blocking};

/// No message names a token.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("that is not a link to a server or a room: {0}")]
    Link(&'static str),
    #[error("can't reach {server}: {cause}")]
    Unreachable { server: String, cause: String },
    #[error("the connection was lost: {0}")]
    Lost(String),
    #[error("the server closed the connection: {reason}")]
    Closed { code: u16, reason: String },
    #[error("the server sent a message that can't be read: {0}")]
    Unreadable(String),
    #[error("can't fetch {what}: {cause}")]
    Fetch { what: String, cause: String },
    #[error("this server's lobby shows no sandbox; give the link to a room")]
    NoSandbox,
    #[error("the server refused: {0}")]
    Refused(String),
}

impl Error {
    /// Whether trying again would end the same way.
    pub fn is_final(&self) -> bool {
        match self {
            Self::Link(_) | Self::Unreadable(_) | Self::NoSandbox | Self::Refused(_) => true,
            Self::Closed { code, .. } => crate::protocol::CloseCode::is_final(*code),
            Self::Unreachable { .. } | Self::Lost(_) | Self::Fetch { .. } => false,
        }
    }
}
