//! The connections of one room.

use std::{collections::BTreeMap, sync::Arc};

use prometheus_client::metrics::counter::Counter;

use super::Outlet;
use crate::protocol::{CloseCode, Farewell, Packet, PeerId, ServerMessage};

/// A large room lets other tasks have the thread after this many writes.
const WRITES_PER_TURN: usize = 256;

pub struct Audience {
    outlets: BTreeMap<PeerId, Arc<dyn Outlet>>,
    /// Broadcasts that will go out together, since a write costs the same whatever it holds.
    held: Vec<ServerMessage>,
    skipped: Counter,
}

impl Audience {
    pub fn new(skipped: Counter) -> Self {
        Self { outlets: BTreeMap::new(), held: Vec::new(), skipped }
    }

    pub fn add(&mut self, peer: PeerId, outlet: Arc<dyn Outlet>) {
        self.outlets.insert(peer, outlet);
    }

    pub fn remove(&mut self, peer: PeerId) {
        self.outlets.remove(&peer);
    }

    /// Holds `message` until the next flush, or until anything else is sent.
    pub fn broadcast(&mut self, message: ServerMessage) {
        self.held.push(message);
    }

    pub async fn flush(&mut self) {
        if !self.held.is_empty() {
            let packet = Packet::new(&self.held);
            self.held.clear();
            self.write(self.outlets.values(), &packet).await;
        }
    }

    pub async fn start(&mut self, peer: PeerId, messages: &[ServerMessage]) {
        self.flush().await;
        if let Some(outlet) = self.outlets.get(&peer) {
            outlet.start(&Packet::new(messages));
        }
    }

    pub async fn send(&mut self, peers: &[PeerId], message: ServerMessage) {
        self.flush().await;
        let outlets: Vec<_> = peers.iter().filter_map(|peer| self.outlets.get(peer)).collect();
        self.write(outlets.into_iter(), &Packet::new(&[message])).await;
    }

    pub async fn close(&mut self, peer: PeerId, farewell: &Farewell) {
        self.flush().await;
        if let Some(outlet) = self.outlets.remove(&peer) {
            outlet.close(farewell);
        }
    }

    pub fn close_all(&mut self, farewell: &Farewell) {
        while let Some((_, outlet)) = self.outlets.pop_first() {
            outlet.close(farewell);
        }
    }

    async fn write(&self, outlets: impl Iterator<Item = &Arc<dyn Outlet>>, packet: &Packet) {
        for (index, outlet) in outlets.enumerate() {
            if !outlet.send(packet) {
                self.skipped.inc();
            }
            if (index + 1).is_multiple_of(WRITES_PER_TURN) {
                tokio::task::yield_now().await;
            }
        }
    }
}

/// Anyone still here saw the room stop on an error or a panic, and should come back.
impl Drop for Audience {
    fn drop(&mut self) {
        self.close_all(&Farewell::new(CloseCode::Failed, "the room stopped on an error"));
    }
}
