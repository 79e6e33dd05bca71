//! One WebSocket, from its hello to its close.

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use futures_util::StreamExt;
use tokio::{sync::Semaphore, time::timeout};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Error, Message,
        error::ProtocolError,
        protocol::{Role, WebSocketConfig},
    },
};

use super::{
    Admission,
    wire::{Notice, Shared, Stream, Wire},
};
use crate::{
    host::{Counted, Host, Outlet, Seat},
    protocol::{self, CloseCode, Farewell, MAX_MESSAGE, MAX_SMALL_MESSAGE},
};

const HELLO_TIME: Duration = Duration::from_secs(10);
/// A client that is silent for this long is pinged, and after as long again, dropped.
const HEARTBEAT: Duration = Duration::from_secs(30);
/// How long a client has to take its close frame.
const LINGER: Duration = Duration::from_secs(5);
/// Tungstenite clears its whole read buffer at each attempt to read, and every connection has one.
const READ_BUFFER: usize = 2 << 10;

/// Decoding takes many times a message's size in memory, so large ones take turns.
static LARGE_DECODES: Semaphore = Semaphore::const_new(2);

type Socket<S> = WebSocketStream<Shared<S>>;

/// How a conversation ends: with something to say, or with nobody left to say it to.
type End = Option<Farewell>;

/// `unread` is whatever followed the HTTP request.
pub async fn serve<S: Stream>(stream: S, unread: Vec<u8>, host: Arc<Host>, admission: Admission) {
    let _counted = Counted::new(&host.metrics.connections);
    let wire = Wire::new(stream);
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER)
        .write_buffer_size(0)
        .max_message_size(Some(MAX_MESSAGE))
        .max_frame_size(Some(MAX_MESSAGE));
    let mut socket =
        Socket::from_partially_read(Shared(wire.clone()), unread, Role::Server, Some(config)).await;

    // Boxed, so that a connection doesn't carry the space for it all its life.
    let (end, seat) = match Box::pin(greet(&mut socket, &wire, &host, &admission)).await {
        Ok(seat) => (converse(&mut socket, &wire, &seat).await, Some(seat)),
        Err(end) => (end, None),
    };
    if let Some(farewell) = end {
        wire.close(&farewell);
    }
    if let Some(seat) = seat {
        seat.leave().await;
    }
    let _ = timeout(LINGER, wire.finish()).await;
}

async fn greet<S: Stream>(
    socket: &mut Socket<S>,
    wire: &Arc<Wire<S>>,
    host: &Arc<Host>,
    admission: &Admission,
) -> Result<Seat, End> {
    let first = async {
        loop {
            if let Some(bytes) = read(socket).await? {
                return Ok::<_, End>(bytes);
            }
        }
    };
    let bytes = tokio::select! {
        first = timeout(HELLO_TIME, first) => {
            first.map_err(|_| Farewell::new(CloseCode::Silent, "no hello came in time"))??
        }
        () = admission.stopping() => return Err(Some(Farewell::stopping())),
    };
    Ok(host.join(protocol::decode_hello(&bytes)?, wire.clone()).await?)
}

async fn converse<S: Stream>(socket: &mut Socket<S>, wire: &Wire<S>, seat: &Seat) -> End {
    let writing = async {
        while wire.attend().await == Notice::CaughtUp {
            Box::pin(seat.caught_up()).await;
        }
    };
    tokio::select! {
        Err(end) = listen(socket, wire, seat) => end,
        () = writing => None,
    }
}

async fn listen<S: Stream>(
    socket: &mut Socket<S>,
    wire: &Wire<S>,
    seat: &Seat,
) -> Result<std::convert::Infallible, End> {
    let mut pinged = false;
    loop {
        match timeout(HEARTBEAT, read(socket)).await {
            Ok(message) => {
                pinged = false;
                if let Some(bytes) = message? {
                    Box::pin(pass_on(bytes, seat)).await?;
                }
            }
            Err(_) if pinged => Err(Farewell::new(CloseCode::Silent, "a ping went unanswered"))?,
            Err(_) => {
                pinged = true;
                wire.ping();
            }
        }
    }
}

async fn pass_on(bytes: Bytes, seat: &Seat) -> Result<(), Farewell> {
    let message = if bytes.len() > MAX_SMALL_MESSAGE && seat.role.may_edit() {
        let _turn = LARGE_DECODES.acquire().await;
        // A large paste takes long enough to delay another room's tick.
        let decoding = tokio::task::spawn_blocking(move || protocol::decode(&bytes, MAX_MESSAGE));
        decoding.await.map_err(|_| Farewell::stopping())??
    } else {
        protocol::decode(&bytes, MAX_SMALL_MESSAGE)?
    };
    seat.ask(message).await;
    Ok(())
}

/// The next message's bytes, or `None` for a control frame, which tungstenite answers.
async fn read<S: Stream>(socket: &mut Socket<S>) -> Result<Option<Bytes>, End> {
    match socket.next().await.ok_or(None)? {
        Ok(Message::Binary(bytes)) => Ok(Some(bytes)),
        Ok(Message::Text(_)) | Err(Error::Utf8(_)) => {
            Err(Some(Farewell::new(CloseCode::NotBinary, "messages are MessagePack, not text")))
        }
        Ok(_) => Ok(None),
        Err(Error::Capacity(_)) => Err(Some(protocol::too_large(MAX_MESSAGE))),
        Err(Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => Err(None),
        Err(Error::Protocol(cause)) => Err(Some(Farewell::new(CloseCode::BadFrame, cause))),
        Err(_) => Err(None),
    }
}
