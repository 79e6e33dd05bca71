//! A socket's messages, within its limits.

use std::{
    io,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
};

use bytes::{Buf, Bytes};
use futures_util::{FutureExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Error, Message,
        error::ProtocolError,
        protocol::{Role, WebSocketConfig},
    },
};

use super::{
    Front,
    meter::Meter,
    wire::{Shared, Stream, Wire},
};
use crate::protocol::{self, CloseCode, Farewell};

/// Tungstenite clears its whole read buffer at each attempt to read, and every connection has one.
const READ_BUFFER: usize = 2 << 10;

/// How a conversation ends: with something to say, or with nobody left to say it to.
pub type End = Option<Farewell>;

pub struct Reader<S> {
    /// Always there, but for the moment in which it is replaced.
    socket: Option<WebSocketStream<Metered<S>>>,
}

impl<S: Stream> Reader<S> {
    /// `unread` is whatever followed the HTTP request.
    pub fn new(wire: Arc<Wire<S>>, unread: Bytes, front: Arc<Front>) -> Self {
        // The meter refuses sooner. This only bounds what a header can make tungstenite reserve.
        let most = Some(front.host.limits.message_bytes);
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER)
            .write_buffer_size(0)
            .max_message_size(most)
            .max_frame_size(most);
        let stream = Metered { wire: Shared(wire), unread, meter: Meter::new(front) };
        Self { socket: Some(open(stream, config)) }
    }

    pub fn meter(&mut self) -> &mut Meter {
        &mut self.socket().get_mut().meter
    }

    fn socket(&mut self) -> &mut WebSocketStream<Metered<S>> {
        self.socket.as_mut().expect("it is put back as soon as it is taken")
    }

    /// The next message's bytes, or `None` for a control frame, which tungstenite answers.
    pub async fn next(&mut self) -> Result<Option<Bytes>, End> {
        let read = self.socket().next().await.ok_or(None)?;
        self.meter().handed_out();
        match read {
            Ok(Message::Binary(bytes)) => Ok(Some(bytes)),
            Ok(Message::Text(_)) | Err(Error::Utf8(_)) => {
                Err(Some(Farewell::new(CloseCode::NotBinary, "messages are MessagePack, not text")))
            }
            Ok(_) => Ok(None),
            Err(Error::Capacity(_)) => Err(protocol::too_large(self.meter().largest_message()))?,
            Err(Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => Err(None),
            Err(Error::Protocol(cause)) => Err(Some(Farewell::new(CloseCode::BadFrame, cause))),
            Err(Error::Io(cause)) => Err(cause.downcast::<Offence>().ok().map(|it| it.0)),
            Err(_) => Err(None),
        }
    }

    /// Tungstenite keeps the room that its largest message took, so this starts it afresh. Call it
    /// only after a message: after a control frame, an answer may still be owed.
    pub fn shrink(&mut self) {
        if self.meter().release(READ_BUFFER / 2) {
            self.socket = self.socket.take().map(|old| {
                let config = *old.get_config();
                open(old.into_inner(), config)
            });
        }
    }
}

fn open<S: Stream>(stream: S, config: WebSocketConfig) -> WebSocketStream<S> {
    let opening = WebSocketStream::from_raw_socket(stream, Role::Server, Some(config));
    opening.now_or_never().expect("with no handshake to make, there is nothing to wait for")
}

#[derive(Debug, thiserror::Error)]
#[error("{}", .0.reason())]
struct Offence(Farewell);

struct Metered<S> {
    wire: Shared<S>,
    unread: Bytes,
    meter: Meter,
}

impl<S: Stream> AsyncRead for Metered<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.meter.check().map_err(|farewell| io::Error::other(Offence(farewell)))?;
        let start = buffer.filled().len();
        if self.unread.is_empty() {
            self.unread = Bytes::new();
            ready!(Pin::new(&mut self.wire).poll_read(cx, buffer))?;
        } else {
            let length = self.unread.len().min(buffer.remaining());
            buffer.put_slice(&self.unread[..length]);
            self.unread.advance(length);
        }
        self.meter.count(&buffer.filled()[start..]);
        Poll::Ready(Ok(()))
    }
}

impl<S: Stream> AsyncWrite for Metered<S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        frame: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.wire).poll_write(cx, frame)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.wire).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.wire).poll_shutdown(cx)
    }
}
