//! What the server says on the socket.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    ChatLine, Checkpoint, Era, Gaze, Inspection, Presence, Preview, Span, Step, Tab, Tally,
};
use crate::{
    content::Hash,
    format::Diagnostic,
    identity::{Role, Secret},
    model::{Design, DesignId, Edit, EditId, LevelId, Overlay, RoomId, RuneId, StreamId, WorldId},
    murphy::{Failure, Report},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum ServerMessage {
    /// Answers the hello. A snapshot follows.
    Welcome(Welcome),
    /// Replaces all that the client knows of the room: on joining, on a change of level or design,
    /// and when it has fallen behind.
    Snapshot(Box<Snapshot>),
    /// Edits that are now durable, in the server's order. To its author, each is the
    /// acknowledgement. `revision` is the room's after the last.
    Edits {
        era: Era,
        revision: u32,
        edits: Vec<Edit>,
    },
    /// The sender's edit had been applied before, and is part of what it has been shown.
    Duplicate {
        id: EditId,
    },
    /// The sender's edit was not applied, and never will be.
    Rejected {
        id: EditId,
        reason: String,
    },
    /// The sender's other request was not carried out.
    Refused {
        reason: String,
    },
    Frame(Frame),
    /// Answers `inspect`, and comes again after each frame that changed it.
    Inspection(Box<Inspection>),
    /// Answers `recall` with a stretch of the run's timeline. The first step has `reset`.
    Past {
        steps: Vec<Step>,
    },
    /// Answers `gaze`, and comes again whenever it changes. A rune that looks nowhere is left out.
    Gazes {
        gazes: Vec<Gaze>,
    },
    Run(Box<RunStatus>),
    People(People),
    /// News of some editors, the receiver perhaps among them.
    Presence {
        editors: Vec<(PeerId, Presence)>,
    },
    /// With `backlog`, these were said before the receiver came, or while it was behind.
    Chat {
        lines: Vec<ChatLine>,
        backlog: bool,
    },
    /// The sender's `chat` was not passed on.
    Unsaid {
        reason: String,
    },
    /// The verdict is stale or missing, and another is on its way.
    Proving(Proving),
    /// Murphy's Law on the design, level and rules as they are now. Null in a sandbox.
    Verdict {
        report: Option<Box<Report>>,
    },
    /// Answers `show-failure`. The first step has `reset`, and of a long run only the end is given.
    FailingRun {
        #[cfg_attr(test, ts(as = "Vec<Step>"))]
        steps: Arc<[Step]>,
    },
    /// What is wrong with the world's files now. With any error, the last good world runs on.
    Problems {
        problems: Vec<Diagnostic>,
    },
    Pong,
    /// One of these has changed, durably.
    Room {
        name: String,
        listed: bool,
        links: Links,
    },
    /// To editors: why nothing is being saved, or null once saves work again.
    Saving {
        trouble: Option<String>,
    },
    /// Something to show.
    Notice {
        text: String,
        /// It tells of a loss or a risk, and is to stay until it is put away.
        lasting: bool,
    },
    /// Answers `history`, newest first, and comes again whenever the list changes.
    History {
        checkpoints: Vec<Checkpoint>,
    },
    Preview(Box<Preview>),
    /// To an editor: this is now stored among their feats.
    Feat(super::Feat),
    /// One of the level's designs has been renamed or deleted.
    Tabs {
        tabs: Vec<Tab>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Welcome {
    pub version: u32,
    pub you: PeerId,
    pub role: Role,
    pub room: RoomId,
    pub name: String,
    pub world: WorldId,
    pub links: Links,
    /// This is the sandbox that the lobby shows, which nobody can edit.
    pub showcase: bool,
    /// The lobby shows the room.
    pub listed: bool,
    /// What the hello had `seen` is no part of the room's past: the server has lost some edits.
    pub rewound: bool,
    pub limits: EditLimits,
}

/// The limits that an editor's client should keep to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EditLimits {
    pub message_bytes: usize,
    /// In one design.
    pub runes: usize,
    /// The least time between two `presence` messages, in milliseconds.
    pub presence_gap: u32,
    /// Characters in one `chat`.
    pub chat_length: usize,
}

/// One connection to a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PeerId(pub u32);

/// How to invite others. A link is `<base>play#<room>.<token>` or `<base>watch#<room>.<token>`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Links {
    /// The server's address for other machines, ending in `/`. Null if it listens on loopback only.
    pub base: Option<String>,
    /// The token for editors. Null for a spectator.
    #[cfg_attr(test, ts(type = "string | null"))]
    pub edit: Option<Secret>,
    /// The token for spectators.
    #[cfg_attr(test, ts(type = "string"))]
    pub watch: Secret,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Snapshot {
    pub root: Hash,
    pub era: Era,
    /// How many edits the room has applied.
    pub revision: u32,
    pub level: LevelId,
    /// The level's designs. `design_id` and `design` are of the open one.
    pub tabs: Vec<Tab>,
    pub design_id: DesignId,
    pub design: Design,
    pub overlay: Overlay,
    /// The names of the room's levels that have no file.
    #[serde(default)]
    pub made: BTreeMap<LevelId, String>,
    /// For this connection's streams, the last edit of each that the snapshot includes.
    pub applied: BTreeMap<StreamId, u32>,
    pub run: RunStatus,
    /// The run as it stands, as one step with `reset`.
    pub view: Step,
    pub people: People,
    pub problems: Vec<Diagnostic>,
    /// The last verdict on this level. It is stale unless `proving` is null.
    pub verdict: Option<Box<Report>>,
    pub proving: Option<Proving>,
    /// Why nothing is being saved. Always null for a spectator.
    pub trouble: Option<String>,
}

/// How far a proof has got. All is zero until it has run for a while.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Proving {
    /// States found, and how many of them have been stepped from.
    pub found: u32,
    pub explored: u32,
    /// Exploring is over.
    pub solving: bool,
}

/// Steps of the run under one root and one revision. A new root is announced by the first frame
/// that carries it: fetch it before drawing anything from that frame on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Frame {
    pub root: Hash,
    pub revision: u32,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RunStatus {
    pub playing: bool,
    /// Steps a second.
    pub speed: u32,
    pub seed: u32,
    /// Its design, level or rules changed on the way, or it was scripted, so it wins nothing.
    pub changed: bool,
    /// The run is this failing one, which an editor is showing to the room.
    pub failure: Option<Failure>,
    /// A rule failed. The run waits until the rules or the design change.
    pub fault: Option<Diagnostic>,
    pub timeline: Span,
    /// When a run ends, another starts with a fresh seed.
    pub repeating: bool,
    pub tally: Tally,
    /// The runes that pause the run when they light. Some may have been removed since.
    pub breakpoints: Vec<RuneId>,
    /// Those that have just paused it.
    pub stopped_by: Vec<RuneId>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct People {
    pub editors: Vec<Person>,
    pub spectators: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Person {
    pub id: PeerId,
    pub name: String,
    pub role: Role,
    /// Their colour, as a hue in degrees. It follows from their key, unless another has one like it.
    pub hue: u16,
}
