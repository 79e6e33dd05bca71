//! One WebSocket, from its hello to its close.

use std::{convert::Infallible, sync::Arc, time::Duration};

use bytes::Bytes;
use tokio::{sync::Semaphore, time::timeout};

use super::{
    Admission,
    door::Pass,
    reader::{End, Reader},
    wire::{Notice, Stream, Wire},
};
use crate::{
    host::{Counted, Outlet, Seat},
    protocol::{self, CloseCode, Farewell, Limits, MAX_SMALL_MESSAGE},
};

/// How long a client has to take its close frame.
const LINGER: Duration = Duration::from_secs(5);

/// Decoding takes many times a message's size in memory, so large ones take turns.
static LARGE_DECODES: Semaphore = Semaphore::const_new(2);

/// `unread` is whatever followed the HTTP request.
pub async fn serve<S: Stream>(
    stream: S,
    unread: Bytes,
    admission: Arc<Admission>,
    forwarded: Option<Pass>,
) {
    let wire = Wire::new(stream);
    let _counted = Counted::new(&admission.front.host.metrics.connections);
    match admission.pass.refusal.or(forwarded.as_ref().and_then(|pass| pass.refusal)) {
        // A browser's WebSocket shows its page a close frame's reason, but nothing of a 503.
        Some(reason) => wire.close(&Farewell::new(CloseCode::Busy, reason)),
        None => attend(&wire, unread, &admission).await,
    }
    let _ = timeout(LINGER, wire.finish()).await;
}

async fn attend<S: Stream>(wire: &Arc<Wire<S>>, unread: Bytes, admission: &Admission) {
    let mut reader = Reader::new(wire.clone(), unread, admission.front.clone());
    let limits = &admission.front.host.limits;
    // Boxed, so that a connection doesn't carry the space for it all its life.
    let (end, seat) = match Box::pin(greet(&mut reader, wire, admission)).await {
        Ok(seat) => (converse(&mut reader, wire, &seat, limits).await, Some(seat)),
        Err(end) => (end, None),
    };
    drop(reader);
    if let Some(farewell) = end {
        wire.close(&farewell);
    }
    if let Some(seat) = seat {
        Box::pin(seat.leave()).await;
    }
}

async fn greet<S: Stream>(
    reader: &mut Reader<S>,
    wire: &Arc<Wire<S>>,
    admission: &Admission,
) -> Result<Seat, End> {
    let host = &admission.front.host;
    let first = async {
        loop {
            if let Some(bytes) = reader.next().await? {
                return Ok::<_, End>(bytes);
            }
        }
    };
    let bytes = tokio::select! {
        first = timeout(host.limits.handshake, first) => {
            first.map_err(|_| Farewell::new(CloseCode::Silent, "no hello came in time"))??
        }
        () = admission.stopping() => return Err(Some(Farewell::stopping())),
    };
    let seat =
        host.join(protocol::decode_hello(&bytes, host.limits.nesting)?, wire.clone()).await?;
    reader.meter().is_editor = seat.role.may_edit();
    reader.shrink();
    Ok(seat)
}

async fn converse<S: Stream>(
    reader: &mut Reader<S>,
    wire: &Wire<S>,
    seat: &Seat,
    limits: &Limits,
) -> End {
    let writing = async {
        while wire.attend().await == Notice::CaughtUp {
            Box::pin(seat.caught_up()).await;
        }
    };
    tokio::select! {
        Err(end) = listen(reader, wire, seat, limits) => end,
        () = writing => None,
    }
}

async fn listen<S: Stream>(
    reader: &mut Reader<S>,
    wire: &Wire<S>,
    seat: &Seat,
    limits: &Limits,
) -> Result<Infallible, End> {
    let mut pinged = false;
    loop {
        match timeout(limits.heartbeat, reader.next()).await {
            Ok(message) => {
                pinged = false;
                if let Some(bytes) = message? {
                    let most = reader.meter().largest_message();
                    Box::pin(pass_on(bytes, most, limits.nesting, seat)).await?;
                    reader.shrink();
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

async fn pass_on(bytes: Bytes, most: usize, nesting: usize, seat: &Seat) -> Result<(), Farewell> {
    let is_large = bytes.len() > MAX_SMALL_MESSAGE;
    let decode = move || protocol::decode(&bytes, most, nesting);
    let message = if is_large {
        let _turn = LARGE_DECODES.acquire().await;
        // A large paste takes long enough to delay another room's tick.
        tokio::task::spawn_blocking(decode).await.map_err(|_| Farewell::stopping())??
    } else {
        decode()?
    };
    seat.ask(message).await;
    Ok(())
}
