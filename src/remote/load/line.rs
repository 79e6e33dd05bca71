//! A bot's connection, which tells when each message came.

use std::thread;

use bytes::Bytes;
use tokio::{
    runtime::{self, Handle},
    sync::{mpsc, oneshot},
    time::Instant,
};

use super::{Place, Plan};
use crate::{
    protocol::{ClientMessage, Hello},
    remote::{Dialer, Error, connection::Connection},
};

/// Spectators whose messages take the bots' thread a millisecond or so.
const CROWD: usize = 100;
/// Messages on their way between the threads, for one editor.
const QUEUE: usize = 256;

type Heard = Result<(Bytes, Instant), Error>;

/// A thread for editors' sockets. Among a crowd's, their messages would wait to be read, and the
/// bots' own queue would pass for the server's delay.
pub struct FrontRow {
    runtime: Handle,
    _open: oneshot::Sender<()>,
}

impl FrontRow {
    pub fn open_for(plan: &Plan) -> Option<Self> {
        let rooms = if let Place::New(rooms) = &plan.place { rooms.count } else { 1 };
        if plan.editors == 0 || rooms * plan.spectators <= CROWD {
            return None;
        }
        let (open, closed) = oneshot::channel();
        let own = runtime::Builder::new_current_thread().enable_all().build().ok()?;
        let runtime = own.handle().clone();
        thread::Builder::new().name("editors".into()).spawn(move || own.block_on(closed)).ok()?;
        Some(Self { runtime, _open: open })
    }
}

pub enum Line {
    Direct(Box<Connection>),
    Relayed(mpsc::Sender<ClientMessage>, mpsc::Receiver<Heard>),
}

impl Line {
    pub async fn open(
        dialer: &Dialer,
        hello: Hello,
        via: Option<&FrontRow>,
    ) -> Result<Self, Error> {
        let Some(front_row) = via else {
            return Ok(Self::Direct(dialer.join(hello).await?.into()));
        };
        let ((say, said), (hear, heard)) = (mpsc::channel(QUEUE), mpsc::channel(QUEUE));
        let dialer = dialer.clone();
        front_row.runtime.spawn(async move {
            if let Err(error) = relay(dialer, hello, said, &hear).await {
                let _ = hear.send(Err(error)).await;
            }
        });
        Ok(Self::Relayed(say, heard))
    }

    /// No message is lost if this is cancelled.
    pub async fn receive(&mut self) -> Heard {
        match self {
            Self::Direct(connection) => Ok((connection.receive().await?, Instant::now())),
            Self::Relayed(_, heard) => {
                heard.recv().await.unwrap_or_else(|| Err(Error::Lost("its thread ended".into())))
            }
        }
    }

    pub async fn send(&mut self, message: ClientMessage) -> Result<(), Error> {
        match self {
            Self::Direct(connection) => connection.send(&message).await,
            // If the relay has ended, its reason is there to be received.
            Self::Relayed(say, _) => say.send(message).await.or(Ok(())),
        }
    }

    pub async fn close(self) {
        if let Self::Direct(connection) = self {
            connection.close().await;
        }
    }
}

/// It goes on sending while nobody receives, since the bot may be waiting to send.
async fn relay(
    dialer: Dialer,
    hello: Hello,
    mut said: mpsc::Receiver<ClientMessage>,
    hear: &mpsc::Sender<Heard>,
) -> Result<(), Error> {
    let mut connection = dialer.join(hello).await?;
    loop {
        let listening = async {
            let place = hear.reserve().await.ok()?;
            Some(connection.receive().await.map(|bytes| place.send(Ok((bytes, Instant::now())))))
        };
        let message = tokio::select! {
            message = said.recv() => message,
            Some(passed_on) = listening => {
                passed_on?;
                continue;
            }
        };
        let Some(message) = message else { break };
        connection.send(&message).await?;
    }
    connection.close().await;
    Ok(())
}
