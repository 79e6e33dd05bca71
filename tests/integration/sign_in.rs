//! Signing in, against a provider that can be made to go wrong. The browser tests use a real one.

mod provider;

use openidconnect::url::Url;
use provider::{Provider, SECRET};
use serde_json::{Value, json};

use crate::{
    client::{Client, hello},
    progress::{PHONE, account, earn_gold, enter, feats},
    server::{HOST_KEY, Link, Reply, Server},
    support::Folder,
};

fn start(folder: &Folder, issuer: &str) -> Server {
    std::fs::write(folder.path().join("secret"), format!("{SECRET}\n")).unwrap();
    let flags = ["--oidc-client-id", "loom", "--oidc-secret-file", "secret", "--oidc-name", "Gate"];
    Server::start(folder, &[&["serve", "--oidc-issuer", issuer], &flags[..]].concat())
}

fn ask_to_begin(server: &Server, key: &str, back: &str) -> Reply {
    let origin = format!("Origin: http://{}", server.address);
    let body = json!({ "key": key, "back": back }).to_string();
    let headers = ["Content-Type: application/json", &origin];
    server.request("POST", "/api/account/sign-in", &headers, &body)
}

fn back(server: &Server) -> String {
    format!("http://{}/behind/a/proxy/sign-in", server.address)
}

fn begin(server: &Server, key: &str) -> Url {
    let begun = ask_to_begin(server, key, &back(server));
    begun.json()["url"].as_str().unwrap_or_else(|| panic!("{}", begun.text())).parse().unwrap()
}

fn parameter(url: &Url, name: &str) -> String {
    url.query_pairs().find(|(key, _)| key == name).unwrap().1.into()
}

fn change(server: &Server, key: &str, change: Value) -> Reply {
    server.post("/api/account/change", json!({ "key": key, "change": change }))
}

/// The mock takes a code to be the nonce that it should vouch for.
fn finish(server: &Server, key: &str, url: &Url, code: Option<&str>, name: &str) -> Reply {
    let (state, code) = (parameter(url, "state"), code.map_or(parameter(url, "nonce"), Into::into));
    change(server, key, json!({ "type": "sign-in", "state": state, "code": code, "name": name }))
}

#[test]
fn an_account_takes_what_a_key_owns_to_another_key_and_keeps_no_address() {
    let (folder, provider) = (Folder::empty(), Provider::start());
    let server = start(&folder, &provider.issuer);
    let link = server.new_room("base", "first-light");
    earn_gold(&mut enter(&server, &link, HOST_KEY));
    for (key, name) in [(HOST_KEY, " Ash\n"), (PHONE, "Misty Moth")] {
        let url = begin(&server, key);
        let asked =
            ["scope", "code_challenge_method", "redirect_uri"].map(|it| parameter(&url, it));
        assert_eq!(asked, ["openid", "S256", &back(&server)]);
        assert_eq!(finish(&server, key, &url, None, name).json()["name"], "Ash");
    }
    assert_eq!(feats(&server, PHONE)[0]["standing"]["gold"], true);
    change(&server, PHONE, json!({ "type": "rename", "name": "Birch" }));
    assert_eq!(account(&server, HOST_KEY)["name"], "Birch");

    let left = change(&server, HOST_KEY, json!({ "type": "sign-out", "everywhere": false }));
    assert_eq!(
        left.json(),
        json!({ "provider": "Gate", "name": null, "nickname": null, "rooms": [] })
    );
    assert_eq!(feats(&server, HOST_KEY), json!([]));
    let link = Link { token: "host".into(), ..link };
    assert_eq!(enter(&server, &link, PHONE).welcome["role"], "host");
    let (mut founder, mut hello) = (Client::connect(&server), hello(&link));
    hello["key"] = HOST_KEY.into();
    founder.send(hello);
    assert!(founder.closed().1.contains("does not open this room"));

    let log = server.last_words();
    let stored = std::fs::read_dir(folder.path().join("runeloom-data")).unwrap();
    let stored = stored.flat_map(|entry| std::fs::read(entry.unwrap().path()).unwrap_or_default());
    let stored = String::from_utf8_lossy(&stored.collect::<Vec<_>>()).into_owned();
    assert!(stored.contains("Birch"));
    for private in [SECRET, provider::SUBJECT] {
        assert!(!stored.contains(private) && !log.contains(private), "{private}");
    }
    // At `trace`, the HTTP client would write out its requests in pieces.
    assert!(!log.contains("POST /token"), "{log}");
}

#[test]
fn a_founder_who_has_signed_out_is_a_stranger_whose_removal_locks_nobody_else_out() {
    let (folder, provider) = (Folder::empty(), Provider::start());
    let server = start(&folder, &provider.issuer);
    let link = server.new_room("base", "first-light");
    earn_gold(&mut enter(&server, &link, HOST_KEY));
    for key in [HOST_KEY, PHONE] {
        assert_eq!(finish(&server, key, &begin(&server, key), None, "Ash").status, 200);
    }
    change(&server, HOST_KEY, json!({ "type": "sign-out", "everywhere": false }));

    let fork =
        |key| server.post("/api/forks", json!({ "key": key, "room": link.room, "token": "x" }));
    assert_eq!([HOST_KEY, PHONE].map(|key| fork(key).status), [403, 201]);
    let turned_away = |token: &str, spectate: bool| {
        let (mut founder, mut hello) = (Client::connect(&server), hello(&link));
        (hello["key"], hello["token"], hello["spectate"]) =
            (HOST_KEY.into(), token.into(), spectate.into());
        founder.send(hello);
        founder.closed().0
    };
    assert_eq!(turned_away("x", true), 4001);

    let (mut owner, mut founder) = (enter(&server, &link, PHONE), enter(&server, &link, HOST_KEY));
    assert_eq!(founder.welcome["role"], "editor");
    owner.send(json!({ "type": "remove-person", "person": founder.welcome["you"] }));
    assert_eq!([founder.closed().0, turned_away(&link.token, false)], [4003; 2]);
    assert_eq!(enter(&server, &link, PHONE).welcome["role"], "host");
}

#[test]
fn a_sign_in_ends_once_for_the_key_that_began_it_and_only_if_the_provider_vouches_for_it() {
    let (folder, provider) = (Folder::empty(), Provider::start());
    let server = start(&folder, &provider.issuer);
    let refused = |reply: Reply, words: &str| {
        assert!(reply.status == 403 && reply.text().contains(words), "{}", reply.text());
    };
    for code in ["another-nonce", provider::UNKNOWN_CODE] {
        let url = begin(&server, HOST_KEY);
        refused(finish(&server, HOST_KEY, &url, Some(code), "Ash"), "Gate did not confirm");
    }
    let url = begin(&server, HOST_KEY);
    refused(finish(&server, PHONE, &url, None, "Ash"), "another browser");
    assert_eq!([PHONE, HOST_KEY].map(|key| account(&server, key)["name"].is_null()), [true; 2]);
    assert_eq!(finish(&server, HOST_KEY, &url, None, "Ash").status, 200);
    refused(finish(&server, HOST_KEY, &url, None, "Ash"), "expired");
    assert_eq!(ask_to_begin(&server, PHONE, &format!("{}/sign-in", provider.issuer)).status, 422);

    let log = server.last_words();
    assert!(log.contains("invalid_grant") && !log.contains(SECRET), "{log}");
}

#[test]
fn a_provider_that_is_down_stops_nothing_but_signing_in() {
    let (folder, provider) = (Folder::empty(), Provider::start());
    provider.set_down(true);
    let server = start(&folder, &provider.issuer);
    let refusal = ask_to_begin(&server, HOST_KEY, &back(&server));
    assert!(refusal.status == 502 && refusal.text().contains("Gate can't be reached"));
    earn_gold(&mut enter(&server, &server.new_room("base", "first-light"), HOST_KEY));
    provider.set_down(false);
    assert_eq!(finish(&server, HOST_KEY, &begin(&server, HOST_KEY), None, "Ash").status, 200);
}

#[test]
fn flags_that_could_not_work_are_refused_before_the_server_starts() {
    let folder = Folder::empty();
    let whole = "--oidc-issuer https://gate.invalid --oidc-client-id loom";
    for (flags, status, words) in [
        ("--oidc-issuer https://gate.invalid", 2, "--oidc-client-id"),
        ("--oidc-issuer http://gate.invalid --oidc-client-id loom", 2, "https://"),
        (&format!("{whole} --oidc-secret-file missing"), 1, "client secret from `missing`"),
    ] {
        let args: Vec<_> = ["serve", "--bind", "0"].into_iter().chain(flags.split(' ')).collect();
        let ran = Server::try_start(&folder, &args).err().unwrap();
        assert!(ran.status == Some(status) && ran.stderr.contains(words), "{}", ran.stderr);
    }
    let server = Server::start(&folder, &[]);
    assert_eq!(ask_to_begin(&server, HOST_KEY, &back(&server)).status, 404);
}
