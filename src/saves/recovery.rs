//! Rebuilds a room from its log, as far as the log is good.

use std::fmt;

use super::{
    OpenError,
    record::{Place, Record, RecordError, damaged},
    storage::{Log, Numbered},
};
use crate::{
    model::RoomId,
    room::{Change, Document},
};

/// What was wrong with a room's saves, and what that cost.
#[derive(Clone, Debug, PartialEq)]
pub struct Recovery {
    pub(super) sequence: u64,
    error: RecordError,
    /// How many records could not be applied.
    lost: u64,
}

impl Recovery {
    /// Whether the room has gone back to an earlier state.
    pub fn is_a_loss(&self) -> bool {
        self.lost > 0
    }
}

impl fmt::Display for Recovery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { sequence, error, lost } = self;
        write!(f, "Record {sequence} of this room's saves {error}. ")?;
        if !self.is_a_loss() {
            return write!(f, "It was set aside, and the other records hold all that it did.");
        }
        match lost {
            1 => write!(f, "It was set aside")?,
            _ => write!(f, "It was set aside with the {} after it", lost - 1)?,
        }
        write!(
            f,
            ", and the room is back at its last good state. If the host had lately renewed a link, \
             removed someone or unlisted the room, they should check that this still holds."
        )
    }
}

/// What opening the room would report, if anything.
pub fn damage_in(room: &RoomId, log: &Log) -> Option<String> {
    match rebuild(room, log) {
        Ok((_, recovery)) => recovery.map(|it| format!("record {} {}", it.sequence, it.error)),
        Err(error) => Some(error.to_string()),
    }
}

pub fn rebuild(room: &RoomId, log: &Log) -> Result<(Document, Option<Recovery>), OpenError> {
    let mut wholes = log.checkpoint.iter().chain(log.records.first());
    // The damage that costs nothing, if there is any.
    let mut flaw = None;
    for (sequence, bytes) in log.checkpoint.iter().chain(&log.records) {
        match Place::Record(room, *sequence).unseal(bytes) {
            Err(newer @ RecordError::Newer(_)) => return Err(OpenError::Record(*sequence, newer)),
            Err(error) => _ = flaw.get_or_insert((*sequence, error)),
            Ok(_) => {}
        }
    }
    let (mut reached, mut document) = loop {
        let Some(whole) = wholes.next() else {
            return Err(flaw.map_or(OpenError::Missing, |(at, error)| OpenError::Record(at, error)));
        };
        match read_whole(room, whole) {
            Ok(document) => break (whole.0, document),
            Err(error) => _ = flaw.get_or_insert((whole.0, error)),
        }
    };
    let checkpoint = log.checkpoint.as_ref().map(|(sequence, _)| *sequence);
    if checkpoint.is_none_or(|checkpoint| checkpoint > log.last()) {
        flaw.get_or_insert((checkpoint.unwrap_or(reached), damaged("a copy of it is missing")));
    }

    let later = &log.records[log.records.partition_point(|(sequence, _)| *sequence <= reached)..];
    for (index, record) in later.iter().enumerate() {
        let sequence = reached.saturating_add(1);
        let applied = if record.0 == sequence {
            read_changes(room, record).and_then(|changes| {
                changes.iter().try_for_each(|change| document.apply(change)).map_err(damaged)
            })
        } else {
            Err(damaged("it is missing"))
        };
        if let Err(error) = applied {
            salvage(&mut document, room, &later[index..]);
            let lost = 1 + later.iter().filter(|record| record.0 > sequence).count() as u64;
            return Ok((document, Some(Recovery { sequence, error, lost })));
        }
        reached = sequence;
    }
    let lost = checkpoint.map_or(0, |checkpoint| checkpoint.saturating_sub(reached));
    Ok((document, flaw.map(|(sequence, error)| Recovery { sequence, error, lost })))
}

/// Going back must not undo what good records say of who may enter, nor drop named versions.
fn salvage(document: &mut Document, room: &RoomId, records: &[Numbered]) {
    let changes = records.iter().filter_map(|record| read_changes(room, record).ok()).flatten();
    for change in changes.filter(stands_alone) {
        // One that doesn't fit speaks of something that is gone.
        let _ = document.apply(&change);
    }
}

fn stands_alone(change: &Change) -> bool {
    use Change::*;
    match change {
        Access(_) | List(_) | Rename(_) | Keep(_) | Forget(_) => true,
        Edit(_) | Reject(_) | Visit(_) | Begin { .. } | Tab(_) | Era(_) => false,
    }
}

fn read_whole(room: &RoomId, (sequence, bytes): &Numbered) -> Result<Document, RecordError> {
    match Place::Record(room, *sequence).decode(bytes)? {
        Record::Whole(document) if document.is_sound() => Ok(*document),
        _ => Err(damaged("it does not hold a whole room")),
    }
}

fn read_changes(room: &RoomId, (sequence, bytes): &Numbered) -> Result<Vec<Change>, RecordError> {
    match Place::Record(room, *sequence).decode(bytes)? {
        Record::Changes(changes) => Ok(changes.into_owned()),
        Record::Whole(_) => Err(damaged("it does not hold changes")),
    }
}
