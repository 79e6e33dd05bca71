//! The connections of one room.

mod crowd;
#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, mem, sync::Arc};

use crowd::{Crowd, SLICE};
use tokio::{task::yield_now, time::Instant};

use super::{Metrics, Outlet};
use crate::{
    identity::Role,
    protocol::{CloseCode, Farewell, Packet, PeerId, ServerMessage},
};

/// An outlet, and where to count what it goes without.
struct Line(Arc<dyn Outlet>, Arc<Metrics>);

impl Line {
    fn send(&self, packet: &Packet) {
        if !self.0.send(packet) {
            self.1.skipped_writes.inc();
            self.1.skipped_frames.inc_by(packet.frames as u64);
        }
    }
}

pub struct Audience {
    editors: BTreeMap<PeerId, Line>,
    crowd: Crowd,
    /// Broadcasts that will go out together, since a write costs the same whatever it holds.
    held: Vec<ServerMessage>,
    metrics: Arc<Metrics>,
}

impl Audience {
    pub fn new(metrics: Arc<Metrics>) -> Self {
        Self { editors: BTreeMap::new(), crowd: Crowd::default(), held: Vec::new(), metrics }
    }

    pub fn add(&mut self, peer: PeerId, role: Role, outlet: Arc<dyn Outlet>) {
        let line = Line(outlet, self.metrics.clone());
        if role.may_edit() {
            self.editors.insert(peer, line);
        } else {
            self.crowd.add(peer, line);
        }
    }

    pub fn remove(&mut self, peer: PeerId) {
        self.editors.remove(&peer);
        self.crowd.remove(peer);
    }

    /// Holds `message` until the next flush, or until anything else is sent.
    pub fn broadcast(&mut self, message: ServerMessage) {
        self.held.push(message);
    }

    /// Editors are written to now, and a crowd in its next round.
    pub async fn flush(&mut self) {
        if !self.held.is_empty() {
            self.editors.values().for_each(|editor| editor.0.prefetch());
            self.crowd.prefetch();
            let (packet, messages) = (Packet::new(&self.held), mem::take(&mut self.held));
            for (index, editor) in self.editors.values().enumerate() {
                editor.send(&packet);
                take_turns(index).await;
            }
            self.crowd.post(messages, packet);
        }
        while self.crowd.is_swamped() && self.crowd.serve() {
            yield_now().await;
        }
    }

    /// Writes to a slice of the crowd if that is due, and gives whether it was.
    pub fn serve_crowd(&mut self) -> bool {
        self.crowd.serve()
    }

    /// When the crowd's next slice is due.
    pub fn deadline(&self) -> Option<Instant> {
        self.crowd.deadline()
    }

    /// The way to a peer who has had every broadcast so far.
    fn line(&mut self, peer: PeerId) -> Option<&Line> {
        self.editors.get(&peer).or_else(|| self.crowd.line(peer))
    }

    pub async fn start(&mut self, peer: PeerId, messages: &[ServerMessage]) {
        self.flush().await;
        if let Some(line) = self.line(peer) {
            line.0.start(&Packet::new(messages));
        }
    }

    pub async fn send(&mut self, peers: &[PeerId], message: ServerMessage) {
        self.flush().await;
        let messages = vec![message];
        let packet = Packet::new(&messages);
        if peers.len() == self.crowd.len() && peers.iter().all(|peer| self.crowd.has(*peer)) {
            return self.crowd.post(messages, packet);
        }
        for (index, peer) in peers.iter().enumerate() {
            self.line(*peer).into_iter().for_each(|line| line.send(&packet));
            take_turns(index).await;
        }
    }

    pub async fn close(&mut self, peer: PeerId, farewell: &Farewell) {
        self.flush().await;
        self.line(peer).into_iter().for_each(|line| line.0.close(farewell));
        self.remove(peer);
    }

    pub fn close_all(&mut self, farewell: &Farewell) {
        let all = mem::take(&mut self.editors).into_values().chain(self.crowd.disperse());
        all.for_each(|line| line.0.close(farewell));
    }
}

/// Lets other tasks have the thread after each slice of writes.
async fn take_turns(writes: usize) {
    if (writes + 1).is_multiple_of(SLICE) {
        yield_now().await;
    }
}

/// Anyone still here saw the room stop on an error or a panic, and should come back.
impl Drop for Audience {
    fn drop(&mut self) {
        self.close_all(&Farewell::new(CloseCode::Failed, "the room stopped on an error"));
    }
}
