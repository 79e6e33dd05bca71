//! Holds what a socket sends to its limits, by reading the frames' headers as the bytes go by.
//!
//! Tungstenite can't: its limit on size is fixed before the role is known, and it hides fragments.

use std::{
    io::Cursor,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use tokio::time::Instant;
use tokio_tungstenite::tungstenite::protocol::frame::{FrameHeader, coding::OpCode};

use super::Front;
use crate::{
    pace::Pace,
    protocol::{self, CloseCode, Farewell, MAX_SMALL_MESSAGE},
};

const MAX_HEADER: usize = 14;
/// All connections together may hold this many of the largest messages.
const LARGE_MESSAGES: usize = 64;
/// Only editors have offline work to catch up on, so others get this part of the burst.
const LESSER_BURST: u32 = 10;

/// The bytes of large messages that all connections hold.
#[derive(Default)]
pub struct Buffered(AtomicUsize);

pub struct Meter {
    front: Arc<Front>,
    pub is_editor: bool,
    frames: Pace,
    bytes: Pace,
    /// The start of a header whose end has not come yet.
    header: [u8; MAX_HEADER],
    header_length: usize,
    /// Bytes still to come of this frame's payload.
    remaining: u64,
    /// The size of the latest message, as far as its frames have said.
    message: u64,
    is_fragmented: bool,
    /// Messages and control frames that were begun, and are not yet handed out by tungstenite.
    waiting: usize,
    /// The most that has come of any one message since the buffer was new, and of the latest.
    largest: usize,
    received: usize,
}

impl Meter {
    pub fn new(front: Arc<Front>) -> Self {
        let fresh = Pace::default();
        Self {
            front,
            is_editor: false,
            frames: fresh,
            bytes: fresh,
            header: [0; MAX_HEADER],
            header_length: 0,
            remaining: 0,
            message: 0,
            is_fragmented: false,
            waiting: 0,
            largest: 0,
            received: 0,
        }
    }

    pub fn largest_message(&self) -> usize {
        if self.is_editor { self.front.host.limits.message_bytes } else { MAX_SMALL_MESSAGE }
    }

    /// Whether any more may be read. What came before an offence has been dealt with by then.
    pub fn check(&self) -> Result<(), Farewell> {
        let (limits, now, most) = (&self.front.host.limits, Instant::now(), self.largest_message());
        let burst = if self.is_editor { limits.burst } else { limits.burst / LESSER_BURST };
        let too_fast = |rate, what| {
            Farewell::new(CloseCode::TooFast, format!("a client may send {rate} {what} a second"))
        };
        if self.message > most as u64 {
            Err(protocol::too_large(most))
        } else if self.frames.debt(now) > burst.max(Duration::from_secs(1)) {
            Err(too_fast(limits.message_rate, "messages"))
        } else if self.bytes.debt(now) > burst.max(cost(2 * most, limits.byte_rate)) {
            Err(too_fast(limits.byte_rate, "bytes"))
        } else if self.remaining > 0
            && self.received > MAX_SMALL_MESSAGE
            && self.front.buffered.0.load(Relaxed) / LARGE_MESSAGES > limits.message_bytes
        {
            Err(Farewell::new(CloseCode::Busy, "the server is taking in too many large messages"))
        } else {
            Ok(())
        }
    }

    pub fn count(&mut self, mut bytes: &[u8]) {
        let (length, mut frames) = (bytes.len(), 0);
        while let Some((&first, rest)) = bytes.split_first() {
            if self.remaining == 0 {
                frames += usize::from(self.add_to_header(first));
                bytes = rest;
            } else {
                let payload = self.remaining.min(bytes.len() as u64) as usize;
                self.remaining -= payload as u64;
                self.received = (self.received + payload).min(self.message as usize);
                self.set_largest(self.largest.max(self.received));
                bytes = &bytes[payload..];
            }
        }
        let (limits, now) = (&self.front.host.limits, Instant::now());
        self.frames.spend(cost(frames, limits.message_rate), now);
        self.bytes.spend(cost(length, limits.byte_rate), now);
    }

    /// Whether that byte ended the header.
    fn add_to_header(&mut self, byte: u8) -> bool {
        self.header[self.header_length] = byte;
        self.header_length += 1;
        let parsed = FrameHeader::parse(&mut Cursor::new(&self.header[..self.header_length]));
        let Some(parsed) = parsed.transpose() else { return false };
        self.header_length = 0;
        // Tungstenite is about to refuse the same bytes.
        let Ok((header, length)) = parsed else { return true };
        self.remaining = length;
        self.waiting += usize::from(header.is_final);
        if matches!(header.opcode, OpCode::Control(_)) {
            // One that claims to be large is buffered whole before it is refused.
            self.message = self.message.max(length);
        } else {
            if !self.is_fragmented {
                (self.message, self.received) = (0, 0);
            }
            self.message = self.message.saturating_add(length);
            self.is_fragmented = !header.is_final;
        }
        true
    }

    /// Notes that tungstenite has handed out a message or a control frame.
    pub fn handed_out(&mut self) {
        self.waiting = self.waiting.saturating_sub(1);
    }

    /// Whether tungstenite's buffer has grown past `size` and is empty. If so, it must be replaced.
    pub fn release(&mut self, size: usize) -> bool {
        let is_empty = self.waiting == 0 && self.header_length == 0 && !self.is_fragmented;
        let releases = is_empty && self.largest > size;
        if releases {
            (self.message, self.received) = (0, 0);
            self.set_largest(0);
        }
        releases
    }

    fn set_largest(&mut self, largest: usize) {
        let [old, new] = [self.largest, largest].map(|it| it.saturating_sub(MAX_SMALL_MESSAGE));
        if old != new {
            self.front.buffered.0.fetch_add(new.wrapping_sub(old), Relaxed);
        }
        self.largest = largest;
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.set_largest(0);
    }
}

fn cost(amount: usize, rate: usize) -> Duration {
    Duration::from_secs_f64(amount as f64 / rate as f64)
}
