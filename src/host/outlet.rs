//! The way from a room to a connection.

use crate::protocol::{Farewell, Packet};

/// A connection, as a room sees it. No method waits.
pub trait Outlet: Send + Sync {
    /// Sends `packet` and opens the way for [`Self::send`]: at first, and after falling behind.
    fn start(&self, packet: &Packet);

    /// Returns false if the client is too far behind. It then misses everything until the next
    /// [`Self::start`], which its connection asks for once it has caught up.
    fn send(&self, packet: &Packet) -> bool;

    /// A hint that a packet is about to be sent.
    fn prefetch(&self) {}

    /// Closes the connection after what has been sent. Only the first farewell counts.
    fn close(&self, farewell: &Farewell);
}
