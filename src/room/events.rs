//! All that goes into a room, and all that comes out.

use std::{collections::BTreeMap, sync::Arc};

use super::{Body, Card, Change, Credit, Edition, Finding, ProofJob, ProofKey, Reading};
use crate::{
    format::Diagnostic,
    protocol::{CheckpointId, ClientMessage, Farewell, PeerId, Proving, ServerMessage},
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
    /// Answers [`Effect::Delete`] with a cause. After a success there is no room to tell.
    DeletionFailed(String),
    /// Answers an [`Effect::Read`].
    Read(Reading, Result<Box<Body>, String>),
    /// News of the last [`Effect::Prove`], and then its answer.
    Proving(ProofKey, Proving),
    Proved(ProofKey, Arc<Finding>),
    /// A warning for each of the world's solutions that is known not to work.
    BrokenSolutions(Arc<[Diagnostic]>),
    /// Answers an [`Effect::Credit`].
    Credited(Credit, Result<(), String>),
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
    /// Make this durable, all or nothing. No other save starts until this one is answered.
    Save(Save),
    /// Remove all that is stored of the room, and end it. No save is under way, and none starts.
    Delete,
    /// Read a checkpoint's body. Several reads may be under way.
    Read(Reading),
    /// A room asks for one proof at a time.
    Prove(Box<ProofJob>),
    StopProving,
    /// Store a feat. Several may be under way.
    Credit(Credit),
    /// A rule failed, and whoever runs the server should hear of it.
    Fault(Diagnostic),
}

pub struct Save {
    pub changes: Vec<Change>,
    /// Checkpoints' bodies to write, or with `None`, to remove.
    pub bodies: BTreeMap<CheckpointId, Option<Arc<Body>>>,
    /// The room's card or its lack of one, if that has changed.
    pub card: Option<Option<Card>>,
}
