//! A connection's one writer, which its room and tungstenite share.
//!
//! Everything written is whole frames, so the two can't interleave within one. The room writes
//! straight to the stream when nothing is waiting. What the stream doesn't take at once is queued,
//! and the connection's task finishes it.

use std::{
    any::Any,
    collections::VecDeque,
    future::poll_fn,
    io,
    pin::{Pin, pin},
    slice,
    sync::Arc,
    task::{Context, Poll, Waker, ready},
};

use bytes::{Buf, Bytes};
use parking_lot::Mutex;
use prefetch_index::prefetch_index;
use socket2::SockRef;
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
    task::unconstrained,
};

use crate::{
    host::Outlet,
    protocol::{Farewell, Packet},
};

/// A client with this much waiting is behind. The packet that is being written doesn't count, or
/// a large snapshot would itself call for the next.
const MAX_BACKLOG: usize = 512 << 10;
/// So is one with this many packets waiting, since a tiny one costs far more than its bytes.
const MAX_QUEUED: usize = 4_096;
/// The most bytes of pongs that may wait for a client that pings and doesn't read.
const MAX_CONTROL_BACKLOG: usize = 16 << 10;
/// The first bytes of frames that are not fragmented.
const CLOSE: u8 = 0x88;
const PING: u8 = 0x89;

/// A socket, or anything that wraps one.
pub trait Stream: AsyncRead + AsyncWrite + Unpin + Send + 'static {}

impl<S: AsyncRead + AsyncWrite + Unpin + Send + 'static> Stream for S {}

pub struct Wire<S>(Mutex<State<S>>);

#[derive(Clone, Copy, PartialEq)]
enum Flow {
    /// Waits for the room to start it.
    Waiting,
    Live,
    /// Has missed a packet, and is sending what it had queued.
    Behind,
    /// Has queued its close frame, or can't be written to.
    Closed,
}

/// What a connection's task has to act on.
#[derive(Debug, PartialEq)]
pub enum Notice {
    CaughtUp,
    Closed,
}

struct State<S> {
    stream: S,
    flow: Flow,
    queue: VecDeque<Bytes>,
    /// Bytes in `queue` after its first entry.
    backlog: usize,
    /// Bytes that tungstenite has written since the queue was last empty.
    control_backlog: usize,
    /// Whether the stream may hold bytes of its own, as TLS does.
    unflushed: bool,
    task: Waker,
}

impl<S: Stream> State<S> {
    fn push(&mut self, frames: &Bytes) {
        if self.unflushed {
            // The task is already waiting for the stream to take more.
            self.backlog += if self.queue.is_empty() { 0 } else { frames.len() };
            return self.queue.push_back(frames.clone());
        }
        let sent = self.send_at_once(frames);
        if sent == frames.len() {
            return;
        }
        self.queue.push_back(frames.slice(sent..));
        // Tokio makes a task yield after about a hundred writes, which would hand the rest of a
        // broadcast to the connections' own tasks.
        let attempt = unconstrained(poll_fn(|cx| self.poll_drain(cx)));
        let attempt = pin!(attempt).poll(&mut Context::from_waker(Waker::noop()));
        if attempt.is_pending() || self.flow == Flow::Closed {
            self.task.wake_by_ref();
        }
    }

    /// A plain socket takes nearly every write whole, with no need of the queue or of Tokio's record
    /// of it, each a miss in the cache. A failure is left for the usual way to meet again.
    fn send_at_once(&self, frames: &[u8]) -> usize {
        let socket = (&self.stream as &dyn Any).downcast_ref::<TcpStream>();
        socket.and_then(|socket| SockRef::from(socket).send(frames).ok()).unwrap_or(0)
    }

    /// Ready when all is written, or never will be.
    fn poll_drain(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        self.unflushed |= !self.queue.is_empty();
        if self.unflushed && ready!(self.poll_write_queue(cx)).is_err() {
            (self.flow, self.queue) = (Flow::Closed, VecDeque::new());
        }
        (self.unflushed, self.backlog, self.control_backlog) = (false, 0, 0);
        self.queue.shrink_to(4);
        Poll::Ready(())
    }

    fn poll_write_queue(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        while let Some(first) = self.queue.front_mut() {
            match ready!(Pin::new(&mut self.stream).poll_write(cx, first))? {
                0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                written => first.advance(written),
            }
            if first.is_empty() {
                self.queue.pop_front();
                self.backlog -= self.queue.front().map_or(0, Bytes::len);
            }
        }
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn push_control(&mut self, frame: Bytes) {
        if self.flow != Flow::Closed {
            if frame.first() == Some(&CLOSE) {
                self.flow = Flow::Closed;
                self.task.wake_by_ref();
            }
            self.control_backlog += frame.len();
            self.push(&frame);
        }
    }
}

impl<S: Stream> Wire<S> {
    pub fn new(stream: S) -> Arc<Self> {
        Arc::new(Self(Mutex::new(State {
            stream,
            flow: Flow::Waiting,
            queue: VecDeque::new(),
            backlog: 0,
            control_backlog: 0,
            unflushed: false,
            task: Waker::noop().clone(),
        })))
    }

    /// Finishes short writes until there is something to act on. It is safe to cancel.
    pub fn attend(&self) -> impl Future<Output = Notice> {
        poll_fn(|cx| {
            let mut state = self.0.lock();
            state.task.clone_from(cx.waker());
            let drained = state.poll_drain(cx).is_ready();
            match state.flow {
                Flow::Closed => Poll::Ready(Notice::Closed),
                Flow::Behind if drained => {
                    state.flow = Flow::Waiting;
                    Poll::Ready(Notice::CaughtUp)
                }
                _ => Poll::Pending,
            }
        })
    }

    pub fn ping(&self) {
        self.0.lock().push_control(Bytes::from_static(&[PING, 0]));
    }

    /// Sends what is queued and ends the stream, for as long as the caller cares to wait. It reads
    /// to the end, since closing a socket with unread bytes resets it and loses the close frame.
    pub async fn finish(&self) {
        self.0.lock().flow = Flow::Closed;
        let writing = async {
            poll_fn(|cx| self.0.lock().poll_drain(cx)).await;
            poll_fn(|cx| Pin::new(&mut self.0.lock().stream).poll_shutdown(cx)).await
        };
        let reading = poll_fn(|cx| {
            let mut scratch = [0; 4096];
            loop {
                let mut unwanted = ReadBuf::new(&mut scratch);
                let read = ready!(Pin::new(&mut self.0.lock().stream).poll_read(cx, &mut unwanted));
                if read.is_err() || unwanted.filled().is_empty() {
                    return Poll::Ready(());
                }
            }
        });
        let _ = tokio::join!(writing, reading);
    }
}

impl<S: Stream> Outlet for Wire<S> {
    fn start(&self, packet: &Packet) {
        let mut state = self.0.lock();
        if state.flow == Flow::Waiting {
            state.flow = Flow::Live;
            state.push(&packet.bytes);
        }
    }

    fn send(&self, packet: &Packet) -> bool {
        let mut state = self.0.lock();
        match state.flow {
            Flow::Live if state.backlog >= MAX_BACKLOG || state.queue.len() >= MAX_QUEUED => {
                state.flow = Flow::Behind
            }
            Flow::Live => state.push(&packet.bytes),
            Flow::Waiting | Flow::Behind | Flow::Closed => {}
        }
        state.flow != Flow::Behind
    }

    fn prefetch(&self) {
        prefetch_index(slice::from_ref(self), 0);
    }

    fn close(&self, farewell: &Farewell) {
        let (code, reason) = ((farewell.code as u16).to_be_bytes(), farewell.reason().as_bytes());
        let header = [CLOSE, (code.len() + reason.len()) as u8];
        self.0.lock().push_control([&header, &code, reason].concat().into());
    }
}

/// The wire as tungstenite's stream. Each write is taken whole, and so is one whole frame.
pub struct Shared<S>(pub Arc<Wire<S>>);

impl<S: Stream> AsyncRead for Shared<S> {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0.0.lock().stream).poll_read(cx, buffer)
    }
}

impl<S: Stream> AsyncWrite for Shared<S> {
    fn poll_write(
        self: Pin<&mut Self>,
        _: &mut Context<'_>,
        frame: &[u8],
    ) -> Poll<io::Result<usize>> {
        let mut state = self.0.0.lock();
        if state.control_backlog >= MAX_CONTROL_BACKLOG {
            return Poll::Ready(Err(io::Error::other("the client pings but does not read")));
        }
        state.push_control(Bytes::copy_from_slice(frame));
        Poll::Ready(Ok(frame.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

#[cfg(test)]
mod tests;
