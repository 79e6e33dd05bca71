//! The one way in which designs and overlays change.
//!
//! The server puts edits in one order and the last writer wins per property. An operation on
//! something that is gone does nothing, so any edit can be rebased on any other.

use serde::{Deserialize, Serialize};

use super::*;

/// Names an edit for good, so that sending it twice is harmless.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EditId {
    pub stream: StreamId,
    /// Counts up from 1 within the stream.
    pub seq: u32,
}

/// A batch of operations that applies whole or not at all.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Edit {
    pub id: EditId,
    /// The level and design that its author was looking at, which the room may have left since.
    pub level: LevelId,
    pub design: DesignId,
    pub ops: Vec<Op>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "op", rename_all = "kebab-case")]
pub enum Op {
    /// Does nothing if the id is taken.
    AddRune {
        id: RuneId,
        rune: Rune,
    },
    /// Takes its threads with it.
    RemoveRune {
        id: RuneId,
    },
    MoveRune {
        id: RuneId,
        at: Point,
    },
    /// Null goes back to the default.
    SetRune {
        id: RuneId,
        setting: Name,
        value: Option<Value>,
    },
    MuteRune {
        id: RuneId,
        muted: bool,
    },
    /// Null takes the label off.
    LabelRune {
        id: RuneId,
        label: Option<String>,
    },
    /// Does nothing if the id is taken.
    AddNote {
        id: NoteId,
        note: Note,
    },
    MoveNote {
        id: NoteId,
        at: Point,
    },
    WriteNote {
        id: NoteId,
        text: String,
    },
    RemoveNote {
        id: NoteId,
    },
    /// Does nothing unless both runes are there.
    AddThread {
        thread: Thread,
    },
    RemoveThread {
        thread: Thread,
    },
    /// Null wipes the paint off, and the level's own tile shows.
    Paint {
        at: Cell,
        tile: Option<Tile>,
    },
    DropActor {
        id: PlacementId,
        actor: Dropped,
    },
    /// Drops a wisp under the first of `numbers` that no dropped wisp has, if there is one, and on
    /// the first of `cells` where none starts, or else the first. So two at once make two wisps.
    AddWisp {
        claim: Name,
        numbers: Vec<u8>,
        cells: Vec<Cell>,
        facing: Facing,
    },
    /// Takes a wisp or creature away, whether the level or an editor put it there.
    RemoveActor {
        id: PlacementId,
    },
    /// Forgets what was dropped under an id. The level's own of that id shows, unless `hidden`.
    ResetActor {
        id: PlacementId,
        hidden: bool,
    },
    /// Gives a made level's property a value.
    SetLevel {
        to: Property,
    },
    /// Puts a piece on a made level, or replaces it. Null takes it away.
    Place {
        id: PlacementId,
        piece: Option<Piece>,
    },
    /// Leaves a made level its properties.
    ClearOverlay,
    /// Does `back`, but only if what `did` wrote still stands. An added rune stands while it is
    /// exactly as added and has no thread. Once an undo has done nothing, so do the edit's later
    /// ones on that property. Each of the two writes one property, so neither is
    /// `add-wisp`, `remove-actor`, `clear-overlay` or `undo`.
    Undo {
        did: Box<Op>,
        back: Box<Op>,
    },
}

impl Op {
    /// What it does if it does anything: itself, or an undo's `back`.
    pub fn action(&self) -> &Self {
        if let Self::Undo { back, .. } = self { back } else { self }
    }

    /// Whether a run could go differently after it.
    pub fn affects_the_run(&self) -> bool {
        use Op::*;
        if let SetLevel { to } = self.action() {
            return to.affects_the_run();
        }
        !matches!(
            self.action(),
            MoveRune { .. }
                | LabelRune { .. }
                | AddNote { .. }
                | MoveNote { .. }
                | WriteNote { .. }
                | RemoveNote { .. }
        )
    }

    /// Whether it changes the overlay, and not the design.
    pub fn affects_the_map(&self) -> bool {
        use Op::*;
        matches!(
            self.action(),
            Paint { .. }
                | DropActor { .. }
                | AddWisp { .. }
                | RemoveActor { .. }
                | ResetActor { .. }
                | SetLevel { .. }
                | Place { .. }
                | ClearOverlay
        )
    }
}
