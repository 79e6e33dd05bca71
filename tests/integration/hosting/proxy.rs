use std::{
    io::{Read, Write},
    net::TcpStream,
};

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, client::IntoClientRequest};

use super::start;
use crate::{
    client::{Client, hello},
    server::{HOST_KEY, Link, Server, eventually},
    support::Folder,
};

fn make_room(server: &Server, forwarded_for: &str) -> u16 {
    let headers = ["Content-Type: application/json", &format!("X-Forwarded-For: {forwarded_for}")];
    let body = json!({ "world": "base", "key": HOST_KEY }).to_string();
    server.request("POST", "/api/rooms", &headers, &body).status
}

fn knock(server: &Server, link: &Link, path: &str, header: (&'static str, &str)) -> Client {
    let mut request = format!("ws://{}{path}", server.address).into_client_request().unwrap();
    request.headers_mut().insert(header.0, header.1.parse().unwrap());
    let (socket, _) = tungstenite::client(request, server.connect()).unwrap();
    let mut client = Client { socket, welcome: Value::Null, snapshot: Value::Null };
    client.send(hello(link));
    client
}

#[test]
fn each_client_of_a_trusted_proxy_has_limits_of_its_own() {
    let folder = Folder::empty();
    let limits = "--max-rooms-per-hour 1 --max-connections-per-address 1 --limit-loopback";
    let server = start(&folder, &format!("--trust-proxy 127.0.0.0/24 {limits}"));
    let made = ["192.0.2.1", "192.0.2.1", "192.0.2.9, 192.0.2.1", "192.0.2.1, 192.0.2.2"];
    assert_eq!(made.map(|client| make_room(&server, client)), [201, 429, 429, 201]);

    let link = server.new_room("base", "first-light");
    let from = |client| knock(&server, &link, "/ws", ("x-forwarded-for", client));
    let (mut first, mut other) = (from("192.0.2.1"), from("192.0.2.2"));
    assert_eq!([&first.next()["type"], &other.next()["type"]], ["welcome"; 2]);
    let (code, reason) = from("192.0.2.1").closed();
    assert!(code == 1013 && reason.contains("your address"), "{reason}");
    drop(first);
    eventually("its place is free", || from("192.0.2.1").socket.read().unwrap().is_binary());
}

#[test]
fn nobody_else_is_believed_about_who_they_are() {
    let folder = Folder::empty();
    let server = start(&folder, "--trust-proxy 10.0.0.1 --max-rooms-per-hour 1 --limit-loopback");
    assert_eq!(["192.0.2.1", "192.0.2.2"].map(|client| make_room(&server, client)), [201, 429]);
    assert_eq!(server.request("GET", "/ws", &["Sec-WebSocket-Key: AAAA"], "").status, 400);
    let log = server.last_words();
    assert_eq!(["--trust-proxy 127.0.0.1", "`Upgrade`"].map(|it| log.matches(it).count()), [1, 1]);
}

#[test]
fn under_a_public_url_links_lead_there_whether_or_not_the_proxy_takes_the_prefix_off() {
    let folder = Folder::empty();
    let server = start(&folder, "--public-url https://Games.test:8443/a/play");
    let (base, link) = ("https://games.test:8443/a/play/", server.new_room("base", "first-light"));
    for prefix in ["/", "/a/play/"] {
        assert_eq!(server.get(&format!("{prefix}api/lobby")).json()["base"], base);
        assert_eq!(server.get(&format!("{prefix}play")).status, 200);
        let origin = ("origin", "https://games.test:8443");
        assert_eq!(
            knock(&server, &link, &format!("{prefix}ws"), origin).next()["links"]["base"],
            base
        );
    }
    let lobby = format!("http://{}/a/play/", server.address);
    folder.runeloom(["sync", "pull", &lobby, "copy", "--name", "base"]).succeeds();
    assert_eq!(server.get("/a/play").header("location"), "/a/play/");
    let ask = |headers| server.raw(&format!("GET /a/play/ HTTP/1.0\r\n{headers}\r\n\r\n")).status;
    let asked =
        ["Host: games.test", "Host: other.test", "Host: games.test\r\nOrigin: https://other.test"];
    assert_eq!(asked.map(ask), [200, 403, 403]);
}

#[test]
fn metrics_go_through_no_proxy_and_can_have_an_address_of_their_own() {
    let folder = Folder::empty();
    let server = start(&folder, "--lan");
    assert_eq!(server.get("/metrics").status, 200);
    for header in ["X-Forwarded-For: 127.0.0.1", "X-Forwarded-Proto: https", "X-Real-IP: ::1"] {
        assert_eq!(server.request("GET", "/metrics", &[header], "").status, 403);
    }
    drop(server);
    for flags in ["--trust-proxy 10.0.0.1", "--public-url https://games.test/", "--metrics-bind 0"]
    {
        let refused = start(&folder, flags).get("/metrics");
        assert!(refused.status == 403 && refused.text().contains("--metrics-bind"), "{flags}");
    }

    let server = start(&folder, "--public-url https://games.test/ --metrics-bind 0");
    let _client = Client::join(&server, &server.new_room("base", "first-light"));
    eventually("it says where they are", || server.log().contains("/metrics"));
    let log = server.log();
    let address = log.split("Metrics are at http://").nth(1).unwrap().split('/').next().unwrap();
    let get = |path| {
        let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {address}\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    };
    assert!(get("/metrics").contains("\nruneloom_connections 1\n"));
    assert!(get("/healthz").ends_with("ok\n") && get("/api/lobby").starts_with("HTTP/1.1 404"));
}
