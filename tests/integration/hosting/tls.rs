use std::{
    io::{Read, Write},
    net::TcpStream,
    sync::Arc,
};

use rustls::{
    ClientConfig, ClientConnection, RootCertStore, StreamOwned,
    pki_types::{CertificateDer, pem::PemObject},
};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message};

use super::{refusal, start};
use crate::{
    client::hello,
    server::{Server, eventually},
    support::{Folder, shell},
};

const FLAGS: &str = "--public-url https://games.test/ --tls-cert cert.pem --tls-key key.pem";

/// Writes `NAME.crt` and `NAME.key`.
fn certify(folder: &Folder, name: &str) {
    let make = format!(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} \
         -keyout {name}.key -out {name}.crt -addext subjectAltName=DNS:games.test \
         -addext basicConstraints=critical,CA:FALSE"
    );
    shell(folder.path(), &make);
}

fn installed() -> Folder {
    let folder = Folder::empty();
    certify(&folder, "old");
    certify(&folder, "new");
    shell(folder.path(), "cp old.crt cert.pem; cp old.key key.pem");
    folder
}

/// As a client that trusts the certificate `name` alone.
fn connect(
    server: &Server,
    folder: &Folder,
    name: &str,
) -> StreamOwned<ClientConnection, TcpStream> {
    let mut roots = RootCertStore::empty();
    let pem = folder.read(&format!("{name}.crt"));
    roots.add(CertificateDer::from_pem_slice(pem.as_bytes()).unwrap()).unwrap();
    #[allow(deprecated)]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    let config = ClientConfig::builder_with_provider(ring).with_safe_default_protocol_versions();
    let config = Arc::new(config.unwrap().with_root_certificates(roots).with_no_client_auth());
    let connection = ClientConnection::new(config, "games.test".try_into().unwrap()).unwrap();
    StreamOwned::new(connection, server.connect())
}

fn is_healthy(mut stream: impl Read + Write) -> bool {
    let mut answer = String::new();
    let asked = stream.write_all(b"GET /healthz HTTP/1.0\r\nHost: games.test\r\n\r\n");
    asked.is_ok() && stream.read_to_string(&mut answer).is_ok() && answer.ends_with("\r\nok\n")
}

#[test]
fn a_socket_carries_large_messages_both_ways_and_lasts_through_a_renewal() {
    let folder = installed();
    let link = start(&folder, "").new_room("base", "meadow");
    let server = start(&folder, FLAGS);
    let (mut socket, _) =
        tungstenite::client("wss://games.test/ws", connect(&server, &folder, "old")).unwrap();
    let mut exchange = |message: Value, answer: &str| {
        socket.send(rmp_serde::to_vec_named(&message).unwrap().into()).unwrap();
        loop {
            let Message::Binary(bytes) = socket.read().unwrap() else { continue };
            let heard: Value = rmp_serde::from_slice(&bytes).unwrap();
            if heard["type"] == answer {
                return heard;
            }
        }
    };
    assert_eq!(exchange(hello(&link), "welcome")["links"]["base"], "https://games.test/");

    shell(folder.path(), "cp new.crt cert.pem");
    eventually("half a renewal is noticed", || {
        assert!(is_healthy(connect(&server, &folder, "old")));
        server.log().contains("keeping the last good certificate: `key.pem` is not the key")
    });
    shell(folder.path(), "cp new.key key.pem");
    eventually("the new one is used", || is_healthy(connect(&server, &folder, "new")));
    assert!(!is_healthy(connect(&server, &folder, "old")));

    let note = json!({ "at": [0, 0], "text": "long ".repeat(200) });
    let ops = (0..400).map(|id| json!({ "op": "add-note", "id": format!("n{id}"), "note": note }));
    let (id, ops) = (json!({ "stream": "s", "seq": 1 }), Value::from_iter(ops));
    let edit = json!({ "type": "edit", "id": id, "level": "meadow", "design": "main", "ops": ops });
    assert_eq!(exchange(edit, "edits")["edits"][0]["ops"], ops);
}

#[test]
fn plain_http_is_sent_on_and_a_silent_client_is_dropped() {
    let folder = installed();
    let server = start(&folder, &format!("{FLAGS} --handshake-seconds 1"));
    let sent_on = server.get("/api/lobby");
    assert_eq!((sent_on.status, sent_on.header("location")), (307, "https://games.test/"));
    let mut silent = server.connect();
    silent.write_all(&[22, 3, 1]).unwrap();
    assert_eq!(silent.read(&mut [0]).unwrap(), 0);
}

#[test]
fn files_that_will_not_do_are_named() {
    let folder = installed();
    folder.runeloom(["init", "fen"]).succeeds();
    shell(folder.path(), "cp key.pem fen/assets/key.pem");
    for (from, to, words) in [
        ("cert.pem", "none.pem", "can't read `none.pem`"),
        ("cert.pem", "fen", "a plain file"),
        ("cert.pem", "key.pem", "`key.pem` holds no whole certificate"),
        ("key.pem", "cert.pem", "`cert.pem` holds no private key"),
        ("key.pem", "new.key", "`new.key` is not the key of the first certificate"),
        ("key.pem", "fen/assets/key.pem fen", "players can download"),
        ("https:", "http:", "must start with https://"),
    ] {
        refusal(&folder, &FLAGS.replace(from, to)).fails_with(&[words]);
    }
    let alone = refusal(&folder, "--tls-cert cert.pem --tls-key key.pem");
    assert!(alone.status == Some(2) && alone.stderr.contains("--public-url"));
    let misnamed = start(&folder, &FLAGS.replace("games.test", "other.test")).last_words();
    assert!(misnamed.contains("`cert.pem` is not for other.test"), "{misnamed}");

    shell(folder.path(), "openssl x509 -in old.crt -signkey old.key -days 0 -out cert.pem");
    folder.write("cert.pem", format!("\u{feff}{}", folder.read("cert.pem").replace('\n', "\r\n")));
    eventually("it expires", || {
        start(&folder, FLAGS).last_words().contains("`cert.pem` has expired")
    });
}
