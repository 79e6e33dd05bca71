//! How much a server takes from its clients. `docs/limits.md` says what happens past each limit.

use std::time::Duration;

use crate::model::{MAX_MAP_SIDE, MAX_RUNES};

#[derive(Clone, Debug, PartialEq)]
pub struct Limits {
    /// The largest message from an editor.
    pub message_bytes: usize,
    /// How many maps and lists a message may have one inside another.
    pub nesting: usize,
    /// Messages a second from one connection, control frames included.
    pub message_rate: usize,
    /// Bytes a second from one connection.
    pub byte_rate: usize,
    /// An editor may send this much time's worth of both rates at once.
    pub burst: Duration,
    /// In one design.
    pub runes: usize,
    pub map_side: u16,
    /// Rooms in storage.
    pub rooms: usize,
    pub open_rooms: usize,
    /// Rooms that one address may make or fork in an hour.
    pub rooms_per_hour: usize,
    /// In one room.
    pub editors: usize,
    /// In one room.
    pub spectators: usize,
    pub connections: usize,
    pub connections_per_address: usize,
    /// Whether the limits on an address hold for this machine's own.
    pub limit_loopback: bool,
    /// For a request to arrive, and again for a socket's hello.
    pub handshake: Duration,
    /// A client that is silent for this long is pinged, and after as long again, dropped.
    pub heartbeat: Duration,
    /// A room's frame takes no further step once it has done this much work.
    pub frame_work: usize,
    /// Until an empty room is unloaded.
    pub idle: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            message_bytes: 4 << 20,
            nesting: 16,
            message_rate: 200,
            byte_rate: 1 << 20,
            burst: Duration::from_secs(60),
            runes: MAX_RUNES,
            map_side: MAX_MAP_SIDE,
            rooms: 100_000,
            open_rooms: 2_000,
            rooms_per_hour: 600,
            editors: 256,
            spectators: 20_000,
            connections: 50_000,
            connections_per_address: 2_000,
            limit_loopback: false,
            handshake: Duration::from_secs(10),
            heartbeat: Duration::from_secs(30),
            frame_work: 50_000,
            idle: Duration::from_secs(300),
        }
    }
}
