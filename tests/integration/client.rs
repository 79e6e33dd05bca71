//! A client that knows the protocol only as `docs/protocol.md` gives it.

use std::{net::TcpStream, time::Instant};

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use crate::server::{Link, PATIENCE, Server};

const GUEST_KEY: &str = "ffffffffffffffffffffffffffffffff";

pub fn hello(link: &Link) -> Value {
    let Link { room, token } = link;
    json!({ "type": "hello", "version": 1, "key": GUEST_KEY, "name": "Ash", "room": room, "token": token })
}

pub fn add_rune(id: &str, kind: &str) -> Value {
    json!({ "op": "add-rune", "id": id, "rune": { "kind": kind, "at": [0, 0] } })
}

pub struct Client {
    pub socket: WebSocket<TcpStream>,
    pub welcome: Value,
    /// The one that it was given on joining.
    pub snapshot: Value,
}

impl Client {
    /// Opens the socket, and says nothing.
    pub fn connect(server: &Server) -> Self {
        let url = format!("ws://{}/ws", server.address);
        let (socket, _) = tungstenite::client(url, server.connect()).unwrap();
        Self { socket, welcome: Value::Null, snapshot: Value::Null }
    }

    pub fn join(server: &Server, link: &Link) -> Self {
        Self::join_with(server, hello(link))
    }

    pub fn join_with(server: &Server, hello: Value) -> Self {
        let mut client = Self::connect(server);
        client.send(hello);
        (client.welcome, client.snapshot) = (client.next(), client.next());
        assert_eq!([&client.welcome["type"], &client.snapshot["type"]], ["welcome", "snapshot"]);
        client
    }

    pub fn watch_link(&self) -> Link {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        Link { room: text(&self.welcome["room"]), token: text(&self.welcome["links"]["watch"]) }
    }

    pub fn send(&mut self, message: Value) {
        self.socket.send(rmp_serde::to_vec_named(&message).unwrap().into()).unwrap();
    }

    /// Edits the design that was open on joining.
    pub fn edit(&mut self, stream: &str, seq: u64, ops: Value) {
        let (level, design) = (&self.snapshot["level"], &self.snapshot["design_id"]);
        let id = json!({ "stream": stream, "seq": seq });
        self.send(
            json!({ "type": "edit", "id": id, "level": level, "design": design, "ops": ops }),
        );
    }

    #[track_caller]
    pub fn next(&mut self) -> Value {
        loop {
            match self.socket.read().unwrap() {
                Message::Binary(bytes) => return rmp_serde::from_slice(&bytes).unwrap(),
                Message::Ping(_) | Message::Pong(_) => {}
                other => panic!("{other:?}"),
            }
        }
    }

    /// Skips to the first message of this `kind` for which `wanted` holds.
    #[track_caller]
    pub fn until(&mut self, kind: &str, mut wanted: impl FnMut(&Value) -> bool) -> Value {
        let began = Instant::now();
        loop {
            let message = self.next();
            if message["type"] == kind && wanted(&message) {
                return message;
            }
            assert!(began.elapsed() < PATIENCE, "gave up waiting for {kind}");
        }
    }

    #[track_caller]
    pub fn expect(&mut self, kind: &str) -> Value {
        self.until(kind, |_| true)
    }

    /// Skips to the close frame, and gives its code and reason.
    #[track_caller]
    pub fn closed(&mut self) -> (u16, String) {
        let began = Instant::now();
        loop {
            assert!(began.elapsed() < PATIENCE, "gave up waiting for the close");
            if let Message::Close(frame) = self.socket.read().unwrap() {
                let frame = frame.unwrap();
                return (frame.code.into(), frame.reason.to_string());
            }
        }
    }
}
