//! Designs as files, codes and links, through the API and the command line.

use std::fs;

use serde_json::{Value, json};

use crate::{
    client::Client,
    server::{HOST_KEY, Link, Server},
    support::{Folder, repository},
};

/// A code whose design has a rune of this kind, from those that the client's tests read too.
fn code_with(kind: &str) -> String {
    let vectors = fs::read_to_string(repository().join("client/tests/code-vectors.jsonl")).unwrap();
    let line = vectors.lines().find(|line| line.contains(&format!(r#""kind":"{kind}""#))).unwrap();
    let text = serde_json::from_str::<Value>(line).unwrap()["text"].take();
    text.as_str().unwrap().trim().trim_end_matches('=').into()
}

#[test]
fn run_and_prove_take_a_code_a_link_or_a_file_that_holds_one() {
    let (folder, code) = (Folder::empty(), code_with("scent"));
    folder.write("from chat.txt", format!("Mine:\n> {}\n> {}\n", &code[..40], &code[40..]));
    let link = format!("http://a.example/design#base/crossing/{code}");
    for design in [&code, &link, "from chat.txt"] {
        for (command, field, expected) in
            [("run", "outcome", "won"), ("prove", "verdict", "certain")]
        {
            let said = folder.runeloom([command, "first-light", design, "--json"]).succeeds();
            assert_eq!(serde_json::from_str::<Value>(&said).unwrap()[field], expected);
        }
    }
    let run = |design: &str| folder.runeloom(["run", "first-light", design]);
    run(&code[..code.len() - 3]).fails_with(&["cut short"]);
    run(&code_with("sentry")).fails_with(&["can't work: there is no rune"]);
    folder.write("slip.toml", format!("# {code}\n[runes]\na = {{ kind = spark }}"));
    run("slip.toml").fails_with(&["slip.toml:3"]);
}

#[test]
fn a_file_is_read_and_written_for_a_page_and_its_mistakes_are_placed() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let import = |text: &str| server.request("POST", "/api/designs/import/base", &[], text).json();
    // Larger than any other request may be.
    let many: String =
        (0..1_000).map(|n| format!("n{n} = {{ kind = 'not', in = 'on' }}\n")).collect();
    let read = import(&format!("[runes]\non = {{ kind = 'spark', label = 'On' }}\n{many}"));
    assert_eq!(read["design"]["threads"].as_array().unwrap().len(), 1_000);
    let written = server.post("/api/designs/export/base", read["design"].clone()).json();
    assert_eq!(import(written["toml"].as_str().unwrap()), read);

    let problem = &import("[runes]\n\na = { kind = 'sprak' }")["problem"];
    assert_eq!(problem["place"]["line"], 3);
    assert_eq!(problem["help"], "did you mean `spark`?");
    assert_eq!(server.post("/api/designs/export/base", json!({ "runes": 1 })).status, 422);
    assert_eq!(server.post("/api/designs/import/other", json!({})).status, 404);
    let head = format!("POST /api/designs/import/base HTTP/1.0\r\nHost: {}", server.address);
    assert_eq!(server.raw(&format!("{head}\r\nContent-Length: 9000000\r\n\r\n")).status, 413);
}

#[test]
fn a_code_opens_as_a_new_room_within_the_servers_limits() {
    let (folder, code) = (Folder::empty(), code_with("scent"));
    let open = |server: &Server, code: &str| {
        let body = json!({ "key": HOST_KEY, "world": "base", "level": "crossing", "code": code });
        server.post("/api/designs/open", body).json()
    };
    let server = Server::start(&folder, &[]);
    let made = open(&server, &code);
    let [room, token] = ["room", "token"].map(|field| made[field].as_str().unwrap().to_owned());
    let snapshot = Client::join(&server, &Link { room, token }).snapshot;
    assert_eq!(snapshot["level"], "crossing");
    assert_eq!(snapshot["design"]["runes"]["3-too-near"]["settings"]["range"], 4);
    assert!(open(&server, &code[..30])["error"].as_str().unwrap().contains("cut short"));

    let elsewhere = Folder::empty();
    let strict = Server::start(&elsewhere, &["--max-runes", "3"]);
    assert_eq!(open(&strict, &code)["error"], "that would make more than 3 runes");
}

#[test]
fn uploads_that_promise_much_and_send_nothing_keep_nobody_out() {
    use std::io::{Read, Write};
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let head = "POST /api/designs/import/base HTTP/1.1\r\nHost: localhost\r\n\
        Expect: 100-continue\r\nContent-Length: 8388608\r\n\r\n";
    let stall = |_| {
        let (mut stream, mut status) = (server.connect(), [0; 12]);
        stream.write_all(head.as_bytes()).unwrap();
        stream.read_exact(&mut status).unwrap();
        assert_eq!(&status, b"HTTP/1.1 100");
        stream
    };
    let _stalled: Vec<_> = (0..10).map(stall).collect();
    assert_eq!(server.request("POST", "/api/designs/import/base", &[], "[runes]").status, 200);
}
