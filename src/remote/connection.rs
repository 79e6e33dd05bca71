//! One socket to a room.

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use rustls::{ClientConfig, RootCertStore, pki_types::ServerName};
use serde::{Deserialize, de::DeserializeOwned};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
    time::{Instant, Interval, MissedTickBehavior, interval_at, timeout},
};
use tokio_rustls::TlsConnector;
use tokio_tungstenite::{
    WebSocketStream, client_async_with_config,
    tungstenite::{self, Message, protocol::WebSocketConfig},
};

use super::{Error, link::Origin};
use crate::protocol::{ClientMessage, Hello, ServerMessage};

const HANDSHAKE: Duration = Duration::from_secs(20);
/// A server that is silent for the whole of one such period is pinged, and after another, given up.
const SILENCE: Duration = Duration::from_secs(12);
/// Twice what a room may hold, so any snapshot fits.
const MAX_MESSAGE: usize = 64 << 20;
const MAX_NESTING: usize = 64;
/// Tungstenite clears its whole read buffer at each attempt to read.
const READ_BUFFER: usize = 4 << 10;

trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}

impl<S: AsyncRead + AsyncWrite + Unpin + Send> Stream for S {}

/// Opens sockets to one server. Clones share the roots of trust, which are slow to load.
#[derive(Clone)]
pub struct Dialer {
    origin: Arc<Origin>,
    tls: Option<TlsConnector>,
}

impl Dialer {
    pub fn new(origin: Origin) -> Self {
        Self { tls: origin.is_secure.then(connector), origin: Arc::new(origin) }
    }

    /// The welcome, or the reason for its lack, is the first thing to be received.
    pub async fn join(&self, hello: Hello) -> Result<Connection, Error> {
        let socket = timeout(HANDSHAKE, self.open()).await;
        let socket = socket.unwrap_or_else(|_| Err("it did not answer in time".into()));
        let unreachable = |cause| Error::Unreachable { server: self.origin.to_string(), cause };
        let mut watch = interval_at(Instant::now() + SILENCE, SILENCE);
        watch.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut connection =
            Connection { socket: socket.map_err(unreachable)?, watch, silences: 0 };
        connection.send(&ClientMessage::Hello(hello)).await?;
        Ok(connection)
    }

    async fn open(&self) -> Result<WebSocketStream<Box<dyn Stream>>, String> {
        let Origin { host, port, .. } = &*self.origin;
        let tcp = TcpStream::connect((&**host, *port)).await.map_err(|it| it.to_string())?;
        tcp.set_nodelay(true).map_err(|it| it.to_string())?;
        let stream: Box<dyn Stream> = match &self.tls {
            Some(tls) => {
                let name = ServerName::try_from(host.clone()).map_err(|it| it.to_string())?;
                Box::new(tls.connect(name, tcp).await.map_err(|it| it.to_string())?)
            }
            None => Box::new(tcp),
        };
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER)
            .max_message_size(Some(MAX_MESSAGE))
            .max_frame_size(Some(MAX_MESSAGE));
        match client_async_with_config(self.origin.socket_url(), stream, Some(config)).await {
            Ok((socket, _)) => Ok(socket),
            Err(tungstenite::Error::Http(answer)) => {
                let body = String::from_utf8_lossy(answer.body().as_deref().unwrap_or_default());
                let words = body.lines().next().filter(|line| !line.contains('<')).unwrap_or("");
                let cause = format!("its socket answered {}: {words}", answer.status());
                Err(cause.trim_end_matches([':', ' ']).into())
            }
            Err(cause) => Err(cause.to_string()),
        }
    }
}

fn connector() -> TlsConnector {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    #[allow(deprecated, reason = "it has no post-quantum keys, but is light to build")]
    let ring = rustls::crypto::ring::default_provider();
    let config = ClientConfig::builder_with_provider(Arc::new(ring))
        .with_safe_default_protocol_versions()
        .expect("ring has ciphers for the default versions");
    Arc::new(config.with_root_certificates(roots).with_no_client_auth()).into()
}

pub struct Connection {
    socket: WebSocketStream<Box<dyn Stream>>,
    /// One timer for all messages, since setting one for each would cost a crowd of bots dear.
    watch: Interval,
    silences: u8,
}

impl Connection {
    pub async fn send(&mut self, message: &ClientMessage) -> Result<(), Error> {
        let bytes = rmp_serde::to_vec_named(message).expect("a message is plain data");
        self.socket.send(bytes.into()).await.map_err(lost)
    }

    /// Says goodbye, and doesn't wait for an answer.
    pub async fn close(mut self) {
        let _ = timeout(SILENCE, self.socket.close(None)).await;
    }

    /// The next message, for [`decode`]. No message is lost if this is cancelled.
    pub async fn receive(&mut self) -> Result<Bytes, Error> {
        loop {
            let read = tokio::select! {
                biased;
                read = self.socket.next() => read,
                _ = self.watch.tick() => {
                    self.silences += 1;
                    match self.silences {
                        1 => {}
                        2 => self.socket.send(Message::Ping(Bytes::new())).await.map_err(lost)?,
                        _ => return Err(lost("the server has fallen silent")),
                    }
                    continue;
                }
            };
            self.silences = 0;
            match read.ok_or_else(|| lost("the server hung up"))?.map_err(lost)? {
                Message::Binary(bytes) => return Ok(bytes),
                Message::Text(_) => return Err(Error::Unreadable("it is text".into())),
                Message::Close(Some(frame)) => {
                    let (code, reason) = (frame.code.into(), frame.reason.to_string());
                    return Err(Error::Closed { code, reason });
                }
                _ => {}
            }
        }
    }
}

fn lost(cause: impl ToString) -> Error {
    Error::Lost(cause.to_string())
}

/// Into a `ServerMessage`, or into as little of one as the caller cares for.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
    reader.set_max_depth(MAX_NESTING);
    T::deserialize(&mut reader).map_err(|cause| Error::Unreadable(cause.to_string()))
}

/// Passes over what a later server may say, and this client has never heard of.
pub fn understand(bytes: &[u8]) -> Result<Option<ServerMessage>, Error> {
    #[derive(Deserialize)]
    struct Typed {
        r#type: String,
    }
    const NEEDED: &str =
        "welcome room snapshot frame edits rejected refused run people proving verdict chat";
    decode(bytes).map(Some).or_else(|error| {
        let Typed { r#type } = decode(bytes)?;
        if NEEDED.split(' ').any(|needed| needed == r#type) { Err(error) } else { Ok(None) }
    })
}
