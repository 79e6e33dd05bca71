//! Why the server closes a socket.

/// The code of a WebSocket close frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CloseCode {
    // After these, a client reconnects.
    /// No hello or no pong in time.
    Silent = 1001,
    /// The room stopped on an error, and opens again from its saves.
    Failed = 1011,
    Stopping = 1012,
    Busy = 1013,
    /// Too many messages. A client tries again a few times at most.
    TooFast = 4029,

    // After these, trying again would end the same way.
    BadFrame = 1002,
    NotBinary = 1003,
    Malformed = 1007,
    OutOfTurn = 1008,
    TooLarge = 1009,
    Version = 4000,
    Token = 4001,
    /// The same page has connected again.
    Replaced = 4002,
    Removed = 4003,
    NoRoom = 4004,
    CannotOpen = 4005,
    /// Unlike a room that is merely not here, it will never come back.
    Deleted = 4006,
}

impl CloseCode {
    /// Whether trying again would end the same way. A proxy may send codes of its own.
    pub fn is_final(code: u16) -> bool {
        matches!(code, 1002 | 1003 | 1007..=1009 | 4000..=4006)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Farewell {
    pub code: CloseCode,
    reason: String,
}

impl Farewell {
    /// A close frame holds 125 bytes, and the code takes two.
    const MAX_REASON: usize = 123;

    pub fn new(code: CloseCode, reason: impl ToString) -> Self {
        let mut reason = reason.to_string();
        reason.truncate(reason.floor_char_boundary(Self::MAX_REASON));
        Self { code, reason }
    }

    pub fn stopping() -> Self {
        Self::new(CloseCode::Stopping, "the server is stopping")
    }

    pub fn reason(&self) -> &str {
        &self.reason
    }
}
