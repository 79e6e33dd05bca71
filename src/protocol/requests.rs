//! What a client says on the socket.

use serde::{Deserialize, Serialize};

use super::{CheckpointId, NewDesign, PeerId, Presence, Seen, Target};
use crate::{
    identity::Secret,
    model::{DesignId, Edit, LevelId, RoomId, RuneId, StreamId},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum ClientMessage {
    /// First, and only once.
    Hello(Hello),
    Edit(Edit),
    /// Takes the room to another level. What was built for this one is kept.
    Visit {
        level: LevelId,
    },
    /// Takes the room to a new level of its own. A `remix` starts as a copy of the one on show.
    MakeLevel {
        remix: bool,
    },
    NewDesign(NewDesign),
    /// Puts another of the level's designs on everyone's loom, and starts the run again.
    OpenDesign {
        level: LevelId,
        design: DesignId,
    },
    RenameDesign {
        level: LevelId,
        design: DesignId,
        name: String,
    },
    /// Takes a checkpoint of it first.
    DeleteDesign {
        level: LevelId,
        design: DesignId,
    },
    Play,
    Pause,
    /// Pauses, and takes one step.
    Step,
    /// Pauses, and goes back one step.
    StepBack,
    /// Pauses, and goes to the timeline's nearest step.
    Seek {
        step: u64,
    },
    /// Whether a run that ends is followed by another with a fresh seed. Turning it on plays.
    Repeat {
        on: bool,
    },
    /// Sets or clears the breakpoints of some runes.
    Breakpoints {
        runes: Vec<RuneId>,
        on: bool,
    },
    /// Asks for the timeline's steps around this one, and leaves the room's run as it is.
    Recall {
        step: u64,
    },
    /// Asks to be told from now on where these runes look, and no others.
    Gaze {
        runes: Vec<RuneId>,
    },
    /// Back to step 0, with a fresh seed unless one is given.
    Restart {
        #[serde(default)]
        #[cfg_attr(test, ts(optional))]
        seed: Option<u32>,
    },
    /// Steps a second.
    Speed {
        speed: u32,
    },
    /// Changes the sender's own name.
    Rename {
        name: String,
    },
    Presence(Box<Presence>),
    /// Comes back as a `chat` line, or as `unsaid`.
    Chat {
        text: String,
    },
    /// Asks to be told of one thing's state from now on, or with null, to be told no more.
    Inspect {
        target: Option<Target>,
    },
    /// Asks for the verdict's failing run: as steps for the sender, or as the room's own run.
    ShowFailure {
        #[serde(default)]
        everyone: bool,
    },
    /// Answered by `pong`, since a browser can't see WebSocket pings.
    Ping,
    /// Keeps the level's design and overlay as they are now, under a name.
    Checkpoint {
        name: String,
    },
    /// Asks for the list of checkpoints, now and whenever it changes.
    History,
    Preview {
        checkpoint: CheckpointId,
    },
    /// Comes back as one ordinary edit, whose id is `stream` and 1.
    Restore {
        checkpoint: CheckpointId,
        stream: StreamId,
    },
    /// This one and those below are the host's alone.
    ForgetCheckpoint {
        checkpoint: CheckpointId,
    },
    RenameRoom {
        name: String,
    },
    /// Whether the lobby shows the room, with its watch link.
    ListRoom {
        listed: bool,
    },
    RenewLink {
        link: LinkKind,
    },
    /// Bars an editor's key. With `renew`, the edit link is renewed behind them.
    RemovePerson {
        person: PeerId,
        #[serde(default)]
        renew: bool,
    },
    /// Lifts every bar.
    Readmit,
    DeleteRoom,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hello {
    pub version: u32,
    /// The player's own secret: 32 to 64 hex digits that the client made at random, and keeps.
    #[cfg_attr(test, ts(type = "string"))]
    pub key: Secret,
    pub name: String,
    pub room: RoomId,
    /// From the link. It decides the role.
    #[cfg_attr(test, ts(type = "string"))]
    pub token: Secret,
    /// Asks for a spectator's seat, whatever the token would allow.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub spectate: bool,
    /// Streams with edits that were never acknowledged. The snapshot says how far each got.
    #[serde(default)]
    pub resume: Vec<StreamId>,
    /// Names the page. Its earlier connection with this key, if one is left, is closed.
    #[serde(default)]
    #[cfg_attr(test, ts(optional))]
    pub page: Option<StreamId>,
    /// The latest state that the client was shown. The welcome says if the room has lost it.
    #[serde(default)]
    #[cfg_attr(test, ts(optional))]
    pub seen: Option<Seen>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum LinkKind {
    Edit,
    Watch,
}
