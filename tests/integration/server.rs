//! A running `runeloom serve`, and plain HTTP to it.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpStream},
    path::Path,
    process::{Child, Command, Stdio},
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::support::{BINARY, Folder, Ran};

/// The ceiling on every wait. It is only reached by a test that fails.
pub const PATIENCE: Duration = Duration::from_secs(60);
pub const HOST_KEY: &str = "0123456789abcdef0123456789abcdef";

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

pub struct Server {
    pub address: SocketAddr,
    process: Child,
    log: Arc<Mutex<String>>,
}

/// A room, and a token for it.
#[derive(Clone)]
pub struct Link {
    pub room: String,
    pub token: String,
}

pub struct Reply {
    pub status: u16,
    head: String,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn header(&self, name: &str) -> &str {
        let value = self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
        value.unwrap_or("")
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

impl Server {
    /// Runs `runeloom ARGS` in `folder`, on a free port of loopback.
    pub fn start(folder: &Folder, args: &[&str]) -> Self {
        let started = Self::try_start(folder, &[args, &["--bind", "127.0.0.1:0"]].concat());
        started.unwrap_or_else(|ran| panic!("no link came:\n{}{}", ran.stdout, ran.stderr))
    }

    /// Runs exactly `runeloom ARGS`, until it prints its link or exits.
    pub fn try_start(folder: &Folder, args: &[&str]) -> Result<Self, Ran> {
        Self::try_start_in(folder.path(), args)
    }

    pub fn try_start_in(dir: &Path, args: &[&str]) -> Result<Self, Ran> {
        Self::try_spawn(
            Command::new(BINARY).args(args).env("RUNELOOM_LOG", "trace").current_dir(dir),
        )
    }

    pub fn try_spawn(command: &mut Command) -> Result<Self, Ran> {
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let log = Arc::new(Mutex::new(String::new()));
        let (stderr, kept) = (BufReader::new(process.stderr.take().unwrap()), log.clone());
        let logger = thread::spawn(move || {
            stderr.lines().for_each(|line| *kept.lock().unwrap() += &(line.unwrap() + "\n"));
        });
        let mut link = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut link).unwrap();
        let address = link.split_once("://").and_then(|(_, rest)| rest.strip_suffix("/\n"));
        let Some(address) = address.and_then(|address| address.parse().ok()) else {
            if !link.is_empty() {
                process.kill().unwrap();
            }
            let status = process.wait().unwrap().code();
            logger.join().unwrap();
            return Err(Ran { status, stdout: link, stderr: log.lock().unwrap().clone() });
        };
        Ok(Self { address, process, log })
    }

    pub fn id(&self) -> u32 {
        self.process.id()
    }

    /// All that it has written to stderr.
    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    /// Stops it, and gives all that it wrote to stderr.
    pub fn last_words(self) -> String {
        let log = self.log.clone();
        self.stop("TERM");
        eventually("the log is read to its end", || Arc::strong_count(&log) == 1);
        log.lock().unwrap().clone()
    }

    /// The bytes of its heap and stacks that are resident.
    #[cfg(target_os = "linux")]
    pub fn memory(&self) -> usize {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        line.trim().trim_end_matches(" kB").parse::<usize>().unwrap() << 10
    }

    /// Sends a signal such as `TERM`, and gives the exit status.
    pub fn stop(mut self, signal: &str) -> Option<i32> {
        let kill = format!("kill -s {signal} {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        eventually("the server exits", || self.process.try_wait().unwrap().is_some());
        self.process.wait().unwrap().code()
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        stream
    }

    /// HTTP/1.0, so that the body is simply all that follows the headers.
    pub fn request(&self, method: &str, path: &str, headers: &[&str], body: &str) -> Reply {
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        let (host, length) = (self.address, body.len());
        let head = format!("{method} {path} HTTP/1.0\r\nHost: {host}\r\nContent-Length: {length}");
        self.raw(&format!("{head}\r\n{headers}\r\n{body}"))
    }

    pub fn raw(&self, request: &str) -> Reply {
        let (mut stream, mut bytes) = (self.connect(), Vec::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_end(&mut bytes).unwrap();
        let split = bytes.windows(4).position(|window| window == b"\r\n\r\n").unwrap();
        let head = String::from_utf8(bytes[..split].to_vec()).unwrap();
        Reply { status: head[9..12].parse().unwrap(), head, body: bytes.split_off(split + 4) }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.request("GET", path, &[], "")
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.request("POST", path, &["Content-Type: application/json"], &body.to_string())
    }

    pub fn object(&self, hash: &str) -> Reply {
        self.get(&format!("/content/objects/{}/{}", &hash[..2], &hash[2..]))
    }

    /// The hash at `path` under `root`, found as a client would find it.
    pub fn find(&self, root: &str, path: &str) -> Option<String> {
        path.split_inclusive('/').try_fold(root.to_owned(), |folder, name| {
            let listing = self.object(&folder);
            assert_eq!(listing.status, 200);
            let line = listing.text().lines().find(|line| line.ends_with(&format!(" {name}")))?;
            Some(line[..64].to_owned())
        })
    }

    /// The editors' link to a new room, whose host has [`HOST_KEY`].
    pub fn new_room(&self, world: &str, level: &str) -> Link {
        let reply =
            self.post("/api/rooms", json!({ "world": world, "level": level, "key": HOST_KEY }));
        assert_eq!(reply.status, 201, "{}", reply.text());
        let field = |name| reply.json()[name].as_str().unwrap().to_owned();
        Link { room: field("room"), token: field("token") }
    }

    pub fn metric(&self, name: &str) -> f64 {
        let (metrics, prefix) = (self.get("/metrics"), format!("runeloom_{name} "));
        metrics.text().lines().find_map(|line| line.strip_prefix(&prefix)).unwrap().parse().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}
