//! Editors who edit without pause, and the check of a room against what they were told.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread,
};

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::{
    client::{Client, add_rune, hello},
    server::{Link, Server, eventually},
};

pub const LEVEL: &str = "first-light";
/// How many edits each editor has under way.
const WINDOW: u64 = 4;
/// Keeps one sitting within the limit on runes, however slow the test's other threads are.
const MAX_EDITS: u64 = 500;

/// Applied twice, it moves its rune. It is padded, so that every few dozen lead to a compaction.
pub fn ops(stream: &str, seq: u64) -> Value {
    let rune = format!("{stream}-{seq}");
    let mut ops = vec![json!({ "op": "move-rune", "id": "absent".repeat(10), "at": [0, 0] }); 30];
    ops.extend([json!({ "op": "move-rune", "id": rune, "at": [1, 1] }), add_rune(&rune, "spark")]);
    ops.into()
}

pub struct Editor {
    pub stream: String,
    /// Every edit up to this one.
    pub acknowledged: u64,
    /// Edits that were sent again and had been applied, though never acknowledged.
    pub duplicates: u64,
    /// The last era and revision that it was shown.
    pub seen: Value,
}

impl Editor {
    /// Sends again all that was not acknowledged, and goes on until the connection ends.
    fn edit_on(&mut self, mut client: Client, count: &AtomicU64) {
        let (mut sent, last) = (self.acknowledged, self.acknowledged + MAX_EDITS);
        loop {
            while sent < last.min(self.acknowledged + WINDOW) {
                sent += 1;
                let (id, ops) =
                    (json!({ "stream": self.stream, "seq": sent }), ops(&self.stream, sent));
                let edit = json!({ "type": "edit", "id": id, "level": LEVEL, "design": "main", "ops": ops });
                // After a failure, there may still be acknowledgements to read.
                let _ = client.socket.send(rmp_serde::to_vec_named(&edit).unwrap().into());
            }
            let message: Value = match client.socket.read() {
                Ok(Message::Binary(bytes)) => rmp_serde::from_slice(&bytes).unwrap(),
                Ok(Message::Close(_)) | Err(_) => return,
                Ok(_) => continue,
            };
            let before = self.acknowledged;
            self.hear(&message);
            count.fetch_add(self.acknowledged - before, Relaxed);
        }
    }

    fn hear(&mut self, message: &Value) {
        let ids = match message["type"].as_str().unwrap() {
            "edits" => {
                self.seen = json!({ "era": message["era"], "revision": message["revision"] });
                message["edits"].as_array().unwrap().iter().map(|edit| &edit["id"]).collect()
            }
            "duplicate" => {
                self.duplicates += 1;
                vec![&message["id"]]
            }
            "rejected" => panic!("{message}"),
            _ => Vec::new(),
        };
        for id in ids.into_iter().filter(|id| id["stream"] == self.stream) {
            self.acknowledged = self.acknowledged.max(id["seq"].as_u64().unwrap());
        }
    }
}

pub struct Traffic {
    pub link: Link,
    pub editors: Vec<Editor>,
}

impl Traffic {
    pub fn new(server: &Server) -> Self {
        let editor = |stream: &str| Editor {
            stream: stream.into(),
            acknowledged: 0,
            duplicates: 0,
            seen: Value::Null,
        };
        Self {
            link: server.new_room("base", LEVEL),
            editors: ["ash", "elm", "fir", "oak"].map(editor).into(),
        }
    }

    /// Edits while `meanwhile` runs, which must end the server. It is given a way to wait for so
    /// many more acknowledgements.
    pub fn during(&mut self, server: Server, meanwhile: impl FnOnce(Server, &dyn Fn(u64))) {
        let count = AtomicU64::new(0);
        let clients: Vec<_> =
            self.editors.iter().map(|_| Client::join(&server, &self.link)).collect();
        let room = MAX_EDITS * clients.len() as u64;
        thread::scope(|scope| {
            for (editor, client) in self.editors.iter_mut().zip(clients) {
                scope.spawn(|| editor.edit_on(client, &count));
            }
            meanwhile(server, &|more| {
                let wanted = room.min(count.load(Relaxed) + more);
                eventually("edits are acknowledged", || count.load(Relaxed) >= wanted);
            });
        });
    }

    pub fn acknowledged(&self) -> u64 {
        self.editors.iter().map(|editor| editor.acknowledged).sum()
    }

    /// Whether the room holds every acknowledged edit, and none twice.
    pub fn check(&self, server: &Server) -> Result<(), String> {
        let snapshot = Client::join_with(server, hello(&self.link)).snapshot;
        let runes = snapshot["design"]["runes"].as_object().unwrap();
        if let Some((id, _)) = runes.iter().find(|(_, rune)| rune["at"] != json!([0, 0])) {
            return Err(format!("{id} was applied twice"));
        }
        for Editor { stream, acknowledged, .. } in &self.editors {
            let mut ids = (1..=*acknowledged).map(|seq| format!("{stream}-{seq}"));
            if let Some(id) = ids.find(|id| !runes.contains_key(id)) {
                return Err(format!("{id} was lost"));
            }
        }
        let (revision, count) = (&snapshot["revision"], runes.len());
        if *revision == count {
            Ok(())
        } else {
            Err(format!("{revision} edits made {count} runes"))
        }
    }
}
