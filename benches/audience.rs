//! Spectators for the peers in `benches/peers.py`. It prints a report like `runeloom load --json`.
//!
//! On loopback a server's write pays for waking its reader, so a slower reader would flatter a
//! server. These read as our own bots do: on one thread, with tungstenite and a small buffer.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, UNIX_EPOCH};

use futures_util::{SinkExt, StreamExt, TryStreamExt, stream};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::time::sleep;
use tokio_tungstenite::tungstenite::{Message, protocol::WebSocketConfig};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

const USAGE: &str = "usage: audience colyseus|bun URL ROOMS SPECTATORS_PER_ROOM SECONDS";
const READ_BUFFER: usize = 4 << 10;
const JOINING_AT_ONCE: usize = 16;
/// Long enough for a JavaScript engine to compile its hot path.
const WARM_UP: Duration = Duration::from_secs(3);

/// The first bytes of Colyseus's messages. Bun's ticks begin like Colyseus's.
const JOIN_ROOM: u8 = 10;
const TICK: u8 = 17;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
type Socket = WebSocketStream<TcpStream>;
type Errors = Arc<Mutex<BTreeMap<String, u64>>>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Seat {
    process_id: String,
    room_id: String,
    session_id: String,
}

struct Server {
    address: SocketAddr,
    http: ureq::Agent,
}

impl Server {
    fn at(url: &str) -> Result<Self> {
        let address = url.trim_start_matches("http://").trim_end_matches('/').parse()?;
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .max_idle_connections(JOINING_AT_ONCE)
            .max_idle_connections_per_host(JOINING_AT_ONCE);
        Ok(Self { address, http: config.build().into() })
    }

    async fn connect(&self, path: &str) -> Result<Socket> {
        let stream = TcpStream::connect(self.address).await?;
        stream.set_nodelay(true)?;
        let url = format!("ws://{}/{path}", self.address);
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER);
        Ok(client_async_with_config(url, stream, Some(config)).await?.0)
    }

    async fn reserve(&self, how: &str) -> Result<Seat> {
        let request = self.http.post(format!("http://{}/matchmake/{how}", self.address));
        tokio::task::spawn_blocking(move || {
            let mut answer = request.content_type("application/json").send("{}")?;
            Ok(serde_json::from_slice(&answer.body_mut().read_to_vec()?)?)
        })
        .await?
    }

    async fn take(&self, seat: &Seat) -> Result<Socket> {
        let path = format!("{}/{}?sessionId={}", seat.process_id, seat.room_id, seat.session_id);
        let mut socket = self.connect(&path).await?;
        loop {
            match socket.next().await.ok_or("closed before the join")?? {
                Message::Ping(_) => {}
                Message::Binary(bytes) if bytes.first() == Some(&JOIN_ROOM) => break,
                other => return Err(format!("expected the join, got {other:?}").into()),
            }
        }
        socket.send(Message::binary(vec![JOIN_ROOM])).await?;
        Ok(socket)
    }

    async fn fill_colyseus_room(&self, size: usize) -> Result<Vec<Socket>> {
        let first = self.reserve("create/ticking").await?;
        let creator = self.take(&first).await?;
        let how = format!("joinById/{}", first.room_id);
        let joins =
            stream::iter(1..size).map(|_| async { self.take(&self.reserve(&how).await?).await });
        let mut sockets: Vec<_> = joins.buffer_unordered(JOINING_AT_ONCE).try_collect().await?;
        sockets.push(creator);
        Ok(sockets)
    }

    async fn fill_bun_room(&self, room: usize, size: usize) -> Result<Vec<Socket>> {
        let path = room.to_string();
        let joins = stream::iter(0..size).map(|_| self.connect(&path));
        joins.buffer_unordered(JOINING_AT_ONCE).try_collect().await
    }
}

/// The ticks that one spectator has had.
#[derive(Default)]
struct Tally {
    ticks: AtomicU64,
    bytes: AtomicU64,
}

/// Counts ticks until something goes wrong. Reading is what answers pings.
async fn watch(mut socket: Socket, tally: Arc<Tally>, errors: Errors) {
    let error = loop {
        match socket.next().await {
            Some(Ok(Message::Binary(bytes))) if bytes.first() == Some(&TICK) => {
                tally.ticks.fetch_add(1, Relaxed);
                tally.bytes.fetch_add(bytes.len() as u64, Relaxed);
            }
            Some(Ok(Message::Ping(_))) => {}
            Some(Ok(Message::Close(_))) | None => break "closed by the server".to_owned(),
            Some(Ok(_)) => break "a message that is no tick".to_owned(),
            Some(Err(error)) => break error.to_string(),
        }
    };
    *errors.lock().unwrap().entry(error).or_default() += 1;
}

async fn measure(tallies: &[Arc<Tally>], errors: &Errors, window: Duration) -> Result<Value> {
    for tally in tallies {
        tally.ticks.store(0, Relaxed);
        tally.bytes.store(0, Relaxed);
    }
    let (started, clock) = (UNIX_EPOCH.elapsed()?, Instant::now());
    sleep(window).await;
    let seconds = clock.elapsed().as_secs_f64();

    let ticks = || tallies.iter().map(|tally| tally.ticks.load(Relaxed));
    let frames: u64 = ticks().sum();
    let rate = frames as f64 / tallies.len() as f64 / seconds;
    Ok(json!({
        "started": started.as_secs_f64(),
        "seconds": seconds,
        "spectators": {
            "bots": tallies.len(),
            "bytes": tallies.iter().map(|tally| tally.bytes.load(Relaxed)).sum::<u64>(),
            "frames": frames,
            "frames_per_second": rate,
            "steps_per_second": rate,
            "slowest_steps_per_second": ticks().min().unwrap_or(0) as f64 / seconds,
        },
        "errors": *errors.lock().unwrap(),
    }))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    if arguments.iter().any(|argument| argument == "--bench") {
        println!("`benches/peers.py` runs this one.");
        return Ok(());
    }
    let [peer, url, rooms, size, seconds] = &arguments[..] else { return Err(USAGE.into()) };
    let (server, size) = (Server::at(url)?, size.parse()?);
    let window = Duration::try_from_secs_f64(seconds.parse()?)?;

    let (mut tallies, errors) = (Vec::new(), Errors::default());
    for room in 0..rooms.parse()? {
        let sockets = match peer.as_str() {
            "colyseus" => server.fill_colyseus_room(size).await?,
            "bun" => server.fill_bun_room(room, size).await?,
            _ => return Err(USAGE.into()),
        };
        for socket in sockets {
            let tally = Arc::<Tally>::default();
            tokio::spawn(watch(socket, tally.clone(), errors.clone()));
            tallies.push(tally);
        }
    }
    sleep(WARM_UP).await;

    println!("{}", measure(&tallies, &errors, window).await?);
    if errors.lock().unwrap().is_empty() { Ok(()) } else { Err("spectators were lost".into()) }
}
