//! The example bot, in Python, against the real server.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, SocketAddr, TcpListener, TcpStream},
    path::PathBuf,
    process::Command,
    thread,
};

use crate::{
    client::Client,
    server::{Link, Server},
    support::{Folder, Ran, repository},
};

const REPORT: &str = "saved edit 1\nsaved edit 2\nsaved edit 3\nverdict: certain\nwon in 5 steps\n";

fn run_bot(address: SocketAddr) -> Ran {
    let target = std::env::var_os("CARGO_TARGET_DIR").map_or("target".into(), PathBuf::from);
    let python = repository().join(target).join("python/bin/python");
    let ready = Command::new(&python).args(["-c", "import msgpack, websockets"]).status();
    assert!(ready.is_ok_and(|it| it.success()), "the bot's needs are missing; run tests/prepare");
    let output = Command::new(python)
        .arg(repository().join("examples/bot/bot.py"))
        .arg(format!("http://{address}/"))
        .env("no_proxy", "*")
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Passes the bot's four connections on. The first is HTTP. The second is cut just after the
/// snapshot, so that its edits are lost, and the third just before their acknowledgement.
fn flaky_proxy(server: SocketAddr) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        for (number, near) in listener.incoming().take(4).enumerate() {
            let (near, far) = (near.unwrap(), TcpStream::connect(server).unwrap());
            let (near_too, far_too) = (near.try_clone().unwrap(), far.try_clone().unwrap());
            // A client's frames are masked, so they are told by their turn: request, hello, edits.
            thread::spawn(move || pipe(near_too, far_too, |turn, _| (number, turn) == (1, 2)));
            let is_edits = |bytes: &[u8]| bytes.windows(11).any(|it| it == b"\xa4type\xa5edits");
            thread::spawn(move || pipe(far, near, |_, bytes| number == 2 && is_edits(bytes)));
        }
    });
    address
}

fn pipe(
    mut from: TcpStream,
    mut to: TcpStream,
    cuts: impl Fn(u32, &[u8]) -> bool,
) -> io::Result<()> {
    let mut buffer = [0; 1 << 16];
    for turn in 0.. {
        let length = from.read(&mut buffer).unwrap_or(0);
        if length == 0 || cuts(turn, &buffer[..length]) {
            break;
        }
        to.write_all(&buffer[..length])?;
    }
    to.shutdown(Shutdown::Both).and(from.shutdown(Shutdown::Both))
}

#[test]
fn the_bot_wins_and_edits_once_though_its_connection_drops() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    for (address, drops) in [(server.address, 0), (flaky_proxy(server.address), 2)] {
        let ran = run_bot(address);
        assert_eq!(ran.stderr.matches("reconnecting").count(), drops, "{ran:?}");
        let said = ran.succeeds();
        let (link, report) = said.split_once('\n').unwrap();
        assert_eq!(report, REPORT);
        let (room, token) = link.split_once('#').unwrap().1.split_once('.').unwrap();
        let link = Link { room: room.into(), token: token.into() };
        assert_eq!(Client::join(&server, &link).snapshot["revision"], 3);
    }
}

#[test]
fn the_bot_gives_the_reason_for_a_refusal() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &["--max-runes", "1"]);
    run_bot(server.address).fails_with(&["error: ", "1 rune"]);
}
