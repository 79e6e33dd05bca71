//! All that goes into a room, and all that comes out.

use std::sync::Arc;

use super::{Change, Edition, Finding, ProofJob, ProofKey};
use crate::{
    format::Diagnostic,
    protocol::{ClientMessage, Farewell, PeerId, Proving, ServerMessage},
};

pub enum Event {
    Message(PeerId, ClientMessage),
    /// The peer missed messages, and is ready for a fresh snapshot.
    CaughtUp(PeerId),
    Left(PeerId),
    Edition(Edition),
    /// Answers the last [`Effect::Save`].
    Saved,
    /// Answers the last [`Effect::Save`] with a cause. The room tries again later.
    SaveFailed(String),
    /// News of the last [`Effect::Prove`], and then its answer.
    Proving(ProofKey, Proving),
    Proved(ProofKey, Arc<Finding>),
    /// A warning for each of the world's solutions that is known not to work.
    BrokenSolutions(Arc<[Diagnostic]>),
    /// The room's deadline has come.
    Time,
}

pub enum Effect {
    /// Starts a peer afresh. It must be sent nothing else before its first `Start`, nor between
    /// missing a message and the next.
    Start(PeerId, Vec<ServerMessage>),
    Send(Vec<PeerId>, ServerMessage),
    Broadcast(ServerMessage),
    /// The peer is no longer in the room.
    Close(PeerId, Farewell),
    /// Make these durable, all or none. No other save starts until this one is answered.
    Save(Vec<Change>),
    /// A room asks for one proof at a time.
    Prove(Box<ProofJob>),
    StopProving,
    /// A rule failed, and whoever runs the server should hear of it.
    Fault(Diagnostic),
}
