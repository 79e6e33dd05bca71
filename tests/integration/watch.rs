//! `runeloom watch`: the real binary, on pipes and on a terminal.

use std::{
    fs::File,
    io::{BufRead, BufReader, Read},
    net::TcpListener,
    os::fd::FromRawFd,
    process::{Child, Command, Stdio},
    ptr::null_mut,
    sync::{Arc, Mutex},
    thread,
};

use serde_json::{Value, json};

use crate::{
    client::{Client, add_rune, hello},
    content::hosts::Nginx,
    server::{HOST_KEY, Link, Server, eventually},
    support::{BINARY, Folder, shell},
};

const LEVEL: &str = "fen/world/levels/lane.toml";
const LANE: &str = r#"name = "Lane \u001b[31m"
sandbox = true
map = """
# # # # # #
 # @ . . . #
# # # # # #
"""
"#;

/// All that has come out of a pipe or a terminal.
#[derive(Clone, Default)]
struct Heard(Arc<Mutex<Vec<u8>>>);

impl Heard {
    fn from(mut source: impl Read + Send + 'static) -> Self {
        let heard = Self::default();
        let kept = heard.clone();
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = source.read(&mut buffer) {
                kept.0.lock().unwrap().extend(&buffer[..count]);
            }
        });
        heard
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.0.lock().unwrap()).into()
    }

    #[track_caller]
    fn until(&self, words: &str) {
        eventually(&format!("it says {words:?}"), || self.text().contains(words));
    }

    fn whole(&self) -> String {
        eventually("it is read to its end", || Arc::strong_count(&self.0) == 1);
        self.text()
    }
}

struct Watcher {
    process: Child,
    stderr: Heard,
}

impl Watcher {
    fn command(args: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command.arg("watch").args(args).env("TERM", "xterm").env_remove("NO_COLOR");
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn spawn(command: &mut Command) -> Self {
        let mut process = command.spawn().unwrap();
        Self { stderr: Heard::from(process.stderr.take().unwrap()), process }
    }

    fn start(command: &mut Command) -> (Self, Heard) {
        let mut watcher = Self::spawn(command);
        let stdout = Heard::from(watcher.process.stdout.take().unwrap());
        (watcher, stdout)
    }

    fn exit_status(&mut self) -> Option<i32> {
        eventually("it exits", || self.process.try_wait().unwrap().is_some());
        self.process.wait().unwrap().code()
    }

    fn interrupt(&mut self) -> Option<i32> {
        shell(".".as_ref(), &format!("kill -s INT {}", self.process.id()));
        self.exit_status()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

fn url(server: &Server, door: &str, Link { room, token }: &Link) -> String {
    format!("http://{}/{door}#{room}.{token}", server.address)
}

fn host(server: &Server, link: &Link) -> Client {
    let mut hello = hello(link);
    hello["key"] = json!(HOST_KEY);
    Client::join_with(server, hello)
}

#[test]
fn it_draws_a_room_through_steps_paint_saves_and_a_restart_until_it_is_interrupted() {
    let folder = Folder::empty();
    folder.runeloom(["init", "fen"]).succeeds();
    folder.write(LEVEL, LANE);
    let server = Server::start(&folder, &["serve", "fen"]);
    let link = server.new_room("fen", "lane");
    let mut ash = host(&server, &link);
    ash.send(json!({ "type": "pause" }));
    let address = url(&server, "watch", &ash.watch_link());
    let (mut watcher, stdout) = Watcher::start(&mut Watcher::command(&[&address]));
    stdout.until("1 weaving, 1 watching\n# # # # # #\n # @→. . . #\n# # # # # #\n@ Wisp  ");

    let thread = json!({ "from": "on", "output": "out", "to": "go", "input": "in" });
    let tie = json!({ "op": "add-thread", "thread": thread });
    let paint = json!({ "op": "paint", "at": [4, 1], "tile": { "kind": "gem" } });
    ash.edit("s", 1, json!([add_rune("on", "spark"), add_rune("go", "move"), tie, paint]));
    ash.send(json!({ "type": "step" }));
    stdout.until("\n # . @→. * #\n");
    ash.send(json!({ "type": "chat", "text": "two\nlines" }));
    stdout.until("\n<Ash> two lines\n");
    folder.write(LEVEL, LANE.replace("@ . .", "@ . b"));
    stdout.until("\n # . @→b * #\n");

    let bind = server.address.to_string();
    server.stop("TERM");
    watcher.stderr.until("warning: the server closed the connection: the server is stopping");
    let server = Server::try_start(&folder, &["serve", "fen", "--bind", &bind]).unwrap();
    host(&server, &link).send(json!({ "type": "rename-room", "name": "Back again" }));
    stdout.until("Lane \u{fffd}[31m · Back again\n");

    assert_eq!(watcher.interrupt(), Some(0));
    assert!(!stdout.whole().contains('\x1b'));
}

#[test]
fn on_a_terminal_it_draws_in_colour_within_the_screen_and_leaves_it_as_it_was() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let mut size = libc::winsize { ws_row: 12, ws_col: 30, ws_xpixel: 0, ws_ypixel: 0 };
    let (mut near, mut far) = (0, 0);
    // SAFETY: it fills in two new descriptors, and each is then owned by one file.
    let (near, far) = unsafe {
        let opened =
            libc::openpty(&raw mut near, &raw mut far, null_mut(), null_mut(), &raw mut size);
        assert_eq!(opened, 0);
        (File::from_raw_fd(near), File::from_raw_fd(far))
    };
    let lobby = format!("http://{}", server.address);
    let mut watcher = Watcher::spawn(Watcher::command(&[&lobby]).stdout(far));
    let screen = Heard::from(near);
    eventually("it has drawn twice", || screen.text().matches("\x1b[H").count() > 1);
    assert_eq!(watcher.interrupt(), Some(0));
    screen.until("\x1b[?25h\x1b[?1049l");

    let text = screen.text();
    let picture = text.split("\x1b[H").nth(1).unwrap();
    assert!(text.starts_with("\x1b[?1049h") && picture.contains("\x1b[1;93m@"), "{text:?}");
    assert_eq!(picture.lines().count(), 12);
    assert!(picture.lines().all(|line| console::measure_text_width(line.trim_end()) <= 30));
}

#[test]
fn json_is_a_spectators_messages_and_ends_with_its_reader_though_the_room_is_quiet() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let link = server.new_room("base", "first-light");
    let mut ash = host(&server, &link);
    if !ash.snapshot["proving"].is_null() {
        ash.expect("verdict");
    }
    let play = url(&server, "play", &link);
    let mut watcher = Watcher::spawn(&mut Watcher::command(&[&play, "--json"]));
    let mut lines = BufReader::new(watcher.process.stdout.take().unwrap()).lines();
    let mut next = move || {
        let line = lines.next().unwrap().unwrap();
        assert!(!line.contains(&link.token));
        serde_json::from_str::<Value>(&line).unwrap()
    };
    assert_eq!([&next()["role"], &next()["level"]], ["spectator", "first-light"]);
    ash.until("people", |people| people["spectators"] == 1);
    ash.send(json!({ "type": "chat", "text": play }));
    let chat = std::iter::repeat_with(&mut next).find(|it| it["type"] == "chat").unwrap();
    assert!(chat["lines"][0]["text"].as_str().unwrap().ends_with(".[hidden]"));

    drop(next);
    assert_eq!((watcher.exit_status(), &*watcher.stderr.whole()), (Some(0), ""));
}

#[test]
fn it_says_what_is_wrong_with_a_link_and_stops_when_the_room_is_gone() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let link = server.new_room("base", "first-light");
    let fails = |url: &str, words: &[&str]| folder.runeloom(["watch", url]).fails_with(words);
    let wrong = |room: &str| Link { room: room.into(), token: "wrong".into() };
    fails("meadow", &["not a link", "http://"]);
    fails(&format!("http://{}/watch", server.address), &["cut short"]);
    fails(&url(&server, "watch", &wrong(&link.room)), &["does not open this room"]);
    fails(&url(&server, "watch", &wrong("nowhere")), &["no such room"]);
    fails(&url(&server, "else/watch", &link), &["can't reach", "404"]);
    let rude = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/", rude.local_addr().unwrap());
    thread::spawn(move || drop(rude.accept()));
    fails(&format!("{address}watch#r.t"), &["can't reach", &address]);

    let (mut watcher, stdout) =
        Watcher::start(&mut Watcher::command(&[&url(&server, "play", &link)]));
    stdout.until("Murphy's Law: hopeless");
    host(&server, &link).send(json!({ "type": "delete-room" }));
    assert_eq!(watcher.exit_status(), Some(1));
    assert!(watcher.stderr.whole().contains("the host has deleted this room"));
}

#[test]
fn it_speaks_https_under_a_path_only_to_a_server_that_it_trusts() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let Link { room, token } = server.new_room("base", "first-light");
    let proxy = format!(
        "server {{ listen 80; location /game/ {{ proxy_pass http://{}/; proxy_http_version 1.1;
            proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection $http_connection;
        }} }}",
        server.address
    );
    let nginx = Nginx::start_with(&folder, true, &proxy);
    let address = format!("https://{}/game/watch#{room}.{token}", nginx.address);
    folder.runeloom(["watch", &address]).fails_with(&["can't reach", "certificate"]);
    let trusted = folder.path().join("nginx/cert.pem");
    let (_watcher, stdout) =
        Watcher::start(Watcher::command(&[&address]).env("SSL_CERT_FILE", trusted));
    stdout.until("@→");
}

#[test]
fn it_draws_a_level_that_the_room_is_making() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let link = server.new_room("base", "own-1");
    let mut ash = host(&server, &link);
    let address = url(&server, "watch", &link);
    let (_watcher, stdout) = Watcher::start(&mut Watcher::command(&[&address]));
    stdout.until("\n # . @→. . . . . X . #\n");

    let ops = json!([{ "op": "set-level", "to": { "key": "size", "value": [4, 4] } }]);
    let id = json!({ "stream": "s", "seq": 1 });
    ash.send(json!({ "type": "edit", "id": id, "level": "own-1", "design": "main", "ops": ops }));
    stdout.until("\n# # # #\n # . . .\n# . . .\n");
    assert!(stdout.text().contains("Untitled level · "));
}
