//! A room's spectators, who are written to in rounds.
//!
//! A write costs the same whatever it holds, so a crowd's cost is its number of writes. Broadcasts
//! go into a log, and a round gives each spectator all that they lack in one write, with the steps
//! of several frames in one. A round goes a slice at a time, so that editors never wait for it.

use std::{
    collections::{BTreeMap, VecDeque},
    ops::{
        Bound::{self, Excluded, Unbounded},
        Range,
    },
    time::Duration,
};

use tokio::time::Instant;

use super::Line;
use crate::{
    protocol::{Packet, PeerId, ServerMessage},
    room::FRAME,
};

/// Writes between two looks at whatever else the thread has to do.
pub const SLICE: usize = 128;
/// The most spectators who are sent every frame, which can take most of a core.
const EVERY_FRAME: usize = 6_000;
/// A larger crowd waits a frame for each this many, which leaves the core some room.
const PER_FRAME: usize = 4_000;
/// A frame that is this late is still waited for.
const SLACK: Duration = Duration::from_millis(10);
/// A log this large starts a round at once, and at 16 times the size, the room waits for it.
const HEAVY: usize = 128 << 10;
/// What an entry weighs besides its bytes.
const OVERHEAD: usize = 512;
/// Most of a crowd lack the same entries, so a few packets serve them all.
const PACKETS: usize = 4;

struct Member {
    line: Line,
    /// The number of the first entry that it has not had.
    next: u64,
}

struct Entry {
    messages: Vec<ServerMessage>,
    packet: Packet,
}

#[derive(Default)]
struct Log {
    entries: VecDeque<Entry>,
    /// The number that the next entry will have.
    head: u64,
    weight: usize,
    /// Each holds a range of entries.
    packets: VecDeque<(Range<u64>, Packet)>,
}

impl Log {
    fn push(&mut self, entry: Entry) {
        self.weight += entry.packet.bytes.len() + OVERHEAD;
        self.head += 1;
        self.entries.push_back(entry);
    }

    fn index_of(&self, number: u64) -> usize {
        self.entries.len() - (self.head - number) as usize
    }

    fn forget_before(&mut self, number: u64) {
        for entry in self.entries.drain(..self.index_of(number)) {
            self.weight -= entry.packet.bytes.len() + OVERHEAD;
        }
        self.packets.clear();
    }

    /// Sends a member the entries that it lacks, before the number `end`.
    fn serve(&mut self, member: &mut Member, end: u64) {
        let range = member.next..end.max(member.next);
        member.next = range.end;
        let lacked = self.entries.range(self.index_of(range.start)..self.index_of(range.end));
        if lacked.len() < 2 {
            return lacked.for_each(|entry| member.line.send(&entry.packet));
        }
        let known = self.packets.iter().position(|(held, _)| *held == range);
        if known.is_none() {
            let packet = Packet::new(&merged(lacked.flat_map(|entry| &entry.messages)));
            self.packets.truncate(PACKETS - 1);
            self.packets.push_front((range, packet));
        }
        member.line.send(&self.packets[known.unwrap_or(0)].1);
    }
}

/// Joins frames that have nothing between them on which a step could depend.
fn merged<'a>(messages: impl Iterator<Item = &'a ServerMessage>) -> Vec<ServerMessage> {
    use ServerMessage::{Chat, Frame, People, Presence};
    let mut all: Vec<ServerMessage> = Vec::new();
    for message in messages {
        let last =
            all.iter_mut().rfind(|it| !matches!(it, Presence { .. } | People(_) | Chat { .. }));
        match (last, message) {
            (Some(Frame(old)), Frame(new))
                if (old.root, old.revision) == (new.root, new.revision) =>
            {
                old.steps.extend_from_slice(&new.steps);
            }
            _ => all.push(message.clone()),
        }
    }
    all
}

struct Round {
    began: Instant,
    /// The log's head when it began. Later frames wait, so that one slow round joins none.
    end: u64,
    resume: Bound<PeerId>,
}

/// What has been posted since the last round began.
struct Unsent {
    since: Instant,
    frames: usize,
}

#[derive(Default)]
pub struct Crowd {
    members: BTreeMap<PeerId, Member>,
    log: Log,
    round: Option<Round>,
    unsent: Option<Unsent>,
}

impl Crowd {
    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn has(&self, peer: PeerId) -> bool {
        self.members.contains_key(&peer)
    }

    pub fn add(&mut self, peer: PeerId, line: Line) {
        self.members.insert(peer, Member { line, next: self.log.head });
    }

    /// Gives the way to one member, who has now had all that was posted.
    pub fn line(&mut self, peer: PeerId) -> Option<&Line> {
        let member = self.members.get_mut(&peer)?;
        self.log.serve(member, self.log.head);
        Some(&member.line)
    }

    pub fn remove(&mut self, peer: PeerId) {
        self.members.remove(&peer);
    }

    /// Empties it, and gives the way to each member, who has had all that was posted.
    pub fn disperse(&mut self) -> impl Iterator<Item = Line> {
        let Self { members, mut log, .. } = std::mem::take(self);
        members.into_values().map(move |mut member| {
            log.serve(&mut member, log.head);
            member.line
        })
    }

    /// For a crowd that is about to be sent something at once.
    pub fn prefetch(&self) {
        if self.len() <= SLICE {
            self.members.values().for_each(|member| member.line.0.prefetch());
        }
    }

    /// `packet` holds `messages`. A crowd of one slice is sent it at once.
    pub fn post(&mut self, messages: Vec<ServerMessage>, packet: Packet) {
        if self.members.len() <= SLICE && self.log.entries.is_empty() {
            return self.members.values().for_each(|member| member.line.send(&packet));
        }
        let unsent = self.unsent.get_or_insert_with(|| Unsent { since: Instant::now(), frames: 0 });
        unsent.frames += packet.frames;
        self.log.push(Entry { messages, packet });
    }

    /// When to call [`Self::serve`]. What is not a frame waits for one, and shares its write.
    pub fn deadline(&self) -> Option<Instant> {
        if let Some(round) = &self.round {
            return Some(round.began);
        }
        let Unsent { since, frames: waiting } = self.unsent.as_ref()?;
        let frames = if self.len() <= EVERY_FRAME { 1 } else { self.len().div_ceil(PER_FRAME) };
        let is_due = *waiting >= frames || self.members.len() <= SLICE || self.log.weight >= HEAVY;
        Some(if is_due { *since } else { *since + FRAME * frames as u32 + SLACK })
    }

    /// Whether the room should post no more until [`Self::serve`] has made space.
    pub fn is_swamped(&self) -> bool {
        self.log.weight >= 16 * HEAVY
    }

    /// Writes to one slice, if a round is due or under way. Gives whether it did.
    pub fn serve(&mut self) -> bool {
        let began = Instant::now();
        if self.round.is_none() && self.deadline().is_some_and(|due| due <= began) {
            self.round = Some(Round { began, end: self.log.head, resume: Unbounded });
            self.unsent = None;
        }
        let Some(round) = &mut self.round else { return false };
        let mut rest = self.members.range_mut((round.resume, Unbounded)).peekable();
        for _ in 0..SLICE {
            let Some((peer, member)) = rest.next() else { break };
            rest.peek().into_iter().for_each(|(_, next)| next.line.0.prefetch());
            self.log.serve(member, round.end);
            round.resume = Excluded(*peer);
        }
        if rest.next().is_none() {
            self.log.forget_before(round.end);
            self.round = None;
        }
        true
    }
}
