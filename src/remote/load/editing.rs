//! What an editing bot does: it lays a rune of its own, drags it about, and now and then mutes it.

use std::{collections::VecDeque, time::Duration};

use tokio::time::{Instant, Interval, interval_at};

use super::{replica::Replica, venue::Venue};
use crate::model::{Edit, EditId, Op, Point, Rune, RuneId, Settings, StreamId};

/// One edit in this many changes the run. The others only move a stone.
const MUTE_EVERY: u32 = 5;
/// The bots' stones lie in a row above the loom's origin.
const ROW: i32 = -640;
const SPACING: i32 = 96;

pub fn rune_of(tag: u32, editor: usize) -> RuneId {
    format!("load-{tag:08x}-{editor}").parse().expect("it is an id")
}

/// One connection's edits.
pub struct Editing {
    number: usize,
    stream: StreamId,
    last: u32,
    /// Those that await an answer, with the time of each that was sent while measuring.
    unsettled: VecDeque<Option<Instant>>,
    beat: Interval,
}

impl Editing {
    pub fn new(number: usize, gap: Duration) -> Self {
        let stream = format!("{:016x}", rand::random::<u64>()).parse().expect("it is an id");
        let beat = interval_at(Instant::now() + gap.mul_f64(rand::random()), gap);
        Self { number, stream, last: 0, unsettled: VecDeque::new(), beat }
    }

    pub fn stream(&self) -> &StreamId {
        &self.stream
    }

    pub fn unsettled(&self) -> usize {
        self.unsettled.len()
    }

    /// When the measured ones were sent.
    pub fn unanswered(&self) -> impl Iterator<Item = Instant> {
        self.unsettled.iter().flatten().copied()
    }

    /// Edits keep their rate whatever the server does, so a stall shows in every one that it delays.
    pub async fn due(slot: &mut Option<Self>) -> &mut Self {
        let Some(editing) = slot else { return std::future::pending().await };
        editing.beat.tick().await;
        editing
    }

    pub fn next(&mut self, venue: &Venue, replica: &Replica, measured: Option<Instant>) -> Edit {
        self.last = self.last.wrapping_add(1);
        self.unsettled.push_back(measured);
        let id = rune_of(venue.tag, self.number);
        let at = Point(self.number as i32 * SPACING, ROW - (self.last % 16) as i32 * 8);
        let op = match self.last {
            1 => {
                let (kind, settings) = (venue.rune.clone(), Settings::default());
                Op::AddRune { id, rune: Rune { kind, at, settings, muted: false, label: None } }
            }
            last if last % MUTE_EVERY == 0 => Op::MuteRune { id, muted: last % 2 == 1 },
            _ => Op::MoveRune { id, at },
        };
        Edit {
            id: EditId { stream: self.stream.clone(), seq: self.last },
            level: replica.level.clone(),
            design: replica.design.clone(),
            ops: vec![op],
        }
    }

    /// Settles its edits up to `seq`, and gives how many of those were measured.
    pub fn settle(&mut self, seq: u32) -> u64 {
        let settled = self.unsettled.len().saturating_sub(self.last.saturating_sub(seq) as usize);
        self.unsettled.drain(..settled).flatten().count() as u64
    }
}
