//! What connections cost, counted by the allocator on a server that has one thread.

use std::net::{SocketAddr, TcpStream};

use serde_json::{Value, json};
use tokio::task::spawn_blocking;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use super::*;
use crate::{
    content::Store,
    fuzz,
    host::{Metrics, Worlds},
    protocol::{Limits, VERSION},
    saves::Memory,
};

const KEY: &str = "0123456789abcdef0123456789abcdef";
const CROWD: usize = 128;

/// Joins, sends a message far larger than the read buffer, and waits until that has been read.
fn join(address: SocketAddr, hello: &Value) -> (WebSocket<TcpStream>, Value) {
    let stream = TcpStream::connect(address).unwrap();
    stream.set_nodelay(true).unwrap();
    let (mut socket, _) = tungstenite::client(format!("ws://{address}/ws"), stream).unwrap();
    for message in [hello, &json!({ "type": "ping", "padding": "x".repeat(30_000) })] {
        socket.send(rmp_serde::to_vec_named(message).unwrap().into()).unwrap();
    }
    let mut next = || match socket.read().unwrap() {
        Message::Binary(bytes) => rmp_serde::from_slice::<Value>(&bytes).unwrap(),
        other => panic!("{other:?}"),
    };
    let welcome = next();
    while next()["type"] != "pong" {}
    (socket, welcome)
}

#[tokio::test]
async fn a_spectator_holds_under_8_kib_even_after_a_large_message() {
    let metrics = Arc::new(Metrics::new());
    let mut worlds = Worlds::new(Store::memory(), metrics.clone(), |_| {});
    worlds.add_built_in().unwrap();
    let (storage, gallery) = (Arc::new(Memory::default()), crate::gallery::Store::in_memory());
    let host = Host::new(worlds, storage, gallery, None, metrics, Limits::default());
    let wanted = serde_json::from_value(json!({ "world": "base", "key": KEY })).unwrap();
    let made = host.create_room(wanted).await.unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(serve(
        listener,
        host,
        Handle::current(),
        Options::default(),
        std::future::pending(),
    ));

    let mut hello = json!({
        "type": "hello", "version": VERSION, "key": KEY, "name": "Ash",
        "room": made.room, "token": made.token,
    });
    let crowd = |hello: &Value, size| {
        let hello = hello.clone();
        spawn_blocking(move || (0..size).map(|_| join(address, &hello)).collect::<Vec<_>>())
    };
    let editors = crowd(&hello, 1).await.unwrap();
    hello["token"] = editors[0].1["links"]["watch"].clone();
    let before = fuzz::held();
    let _spectators = crowd(&hello, CROWD).await.unwrap();
    let each = (fuzz::held() - before) / CROWD as isize;
    println!("{each} bytes for each spectator");
    assert!((2 << 10..8 << 10).contains(&each), "{each} bytes");
}
