//! Progress, and what a key owns, over real sockets and across a crash.

use serde_json::{Value, json};

use crate::{
    client::{Client, add_rune, hello},
    server::{HOST_KEY, Link, Server, eventually},
    support::Folder,
};

pub const PHONE: &str = "1111111111111111aaaaaaaaaaaaaaaa";
const WATCHER: &str = "2222222222222222bbbbbbbbbbbbbbbb";

pub fn enter(server: &Server, link: &Link, key: &str) -> Client {
    let mut hello = hello(link);
    hello["key"] = key.into();
    Client::join_with(server, hello)
}

/// Builds the design that wins the first level, and waits for its star.
pub fn earn_gold(client: &mut Client) -> Value {
    let thread = json!({ "from": "on", "output": "out", "to": "go", "input": "in" });
    let tie = json!({ "op": "add-thread", "thread": thread });
    client.edit("gold", 1, json!([add_rune("on", "spark"), add_rune("go", "move"), tie]));
    client.expect("feat")
}

pub fn feats(server: &Server, key: &str) -> Value {
    server.post("/api/progress", json!({ "key": key })).json()["feats"].take()
}

pub fn account(server: &Server, key: &str) -> Value {
    server.post("/api/account", json!({ "key": key })).json()
}

#[test]
fn a_star_that_has_been_told_of_outlasts_a_crash_for_every_editor_and_no_spectator() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let link = server.new_room("base", "first-light");
    let (mut ash, _birch) = (enter(&server, &link, HOST_KEY), enter(&server, &link, PHONE));
    let _watcher = enter(&server, &ash.watch_link(), WATCHER);
    let standing = earn_gold(&mut ash)["standing"].take();
    assert_eq!([&standing["gold"], &standing["runes"]], [&json!(true), &json!(2)]);

    drop(server);
    let server = Server::start(&folder, &[]);
    let earned = json!([{ "world": "base", "level": "first-light", "standing": standing }]);
    let all = [HOST_KEY, PHONE, WATCHER].map(|key| feats(&server, key));
    assert_eq!(all, [earned.clone(), earned, json!([])]);
}

#[test]
fn a_store_that_is_locked_stops_neither_a_run_nor_a_newcomer() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let link = server.new_room("base", "first-light");
    let file = folder.path().join("runeloom-data/gallery.sqlite");
    let lock = rusqlite::Connection::open(file).unwrap();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    let mut ash = enter(&server, &link, HOST_KEY);
    let thread = json!({ "from": "on", "output": "out", "to": "go", "input": "in" });
    let tie = json!({ "op": "add-thread", "thread": thread });
    ash.edit("a", 1, json!([add_rune("on", "spark"), add_rune("go", "move"), tie]));
    ash.until("verdict", |it| it["report"]["gold"] == true);
    ash.send(json!({ "type": "play" }));
    ash.until("frame", |it| it["steps"][0]["step"].as_u64() > Some(0));
    assert_eq!(enter(&server, &link, PHONE).welcome["role"], "editor");
}

#[test]
fn a_linked_key_has_the_progress_and_hosts_the_rooms() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let link = server.new_room("base", "first-light");
    let mut ash = enter(&server, &link, HOST_KEY);
    earn_gold(&mut ash);
    ash.send(json!({ "type": "rename-room", "name": "Dell" }));
    eventually("the name is noted", || account(&server, HOST_KEY)["rooms"][0]["name"] == "Dell");

    let link_to = |other| {
        let change = json!({ "type": "link", "other": other });
        server.post("/api/account/change", json!({ "key": PHONE, "change": change }))
    };
    for (other, status, words) in [("12", 422, "hex digits"), (WATCHER, 409, "knows nothing")] {
        let refusal = link_to(other);
        assert!(refusal.status == status && refusal.text().contains(words), "{}", refusal.text());
    }
    assert_eq!(feats(&server, PHONE), json!([]));
    let rename = |key, name| {
        let change = json!({ "type": "rename", "name": name });
        server.post("/api/account/change", json!({ "key": key, "change": change })).json()
    };
    assert_eq!(rename(PHONE, "Nobody")["nickname"], Value::Null, "it owns nothing");
    rename(HOST_KEY, "Ash");
    let linked = link_to(HOST_KEY).json();
    assert_eq!(linked["rooms"][0]["room"], link.room);
    assert_eq!([&linked["nickname"], &linked["name"]], [&json!("Ash"), &Value::Null]);
    assert_eq!(feats(&server, PHONE)[0]["level"], "first-light");

    let mut phone = enter(&server, &Link { token: "host".into(), ..link }, PHONE);
    assert_eq!(phone.welcome["role"], "host");
    phone.send(json!({ "type": "delete-room" }));
    eventually("the room is off the list", || account(&server, HOST_KEY)["rooms"] == json!([]));
    let log = server.last_words();
    assert!(!log.contains(HOST_KEY) && !log.contains(PHONE));
}

#[test]
fn a_campaign_goes_on_in_the_hosts_own_room_unless_a_friend_is_at_work_there() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let resume = |key, level| {
        let wanted = json!({ "key": key, "world": "base", "level": level });
        server.post("/api/account/resume", wanted).json()
    };
    let (link, sandbox) =
        (server.new_room("base", "first-light"), server.new_room("base", "meadow"));
    let (mut ash, _elsewhere) =
        (enter(&server, &link, HOST_KEY), enter(&server, &sandbox, HOST_KEY));
    eventually("both are listed", || account(&server, HOST_KEY)["rooms"][1].is_object());

    let own = json!({ "room": link.room, "token": link.token });
    assert_eq!(resume(HOST_KEY, "the-bend"), own);
    ash.until("snapshot", |it| it["level"] == "the-bend");
    assert_eq!(resume(HOST_KEY, "nowhere"), Value::Null);

    let _birch = enter(&server, &link, PHONE);
    assert_eq!(resume(PHONE, "the-bend"), Value::Null, "it is not theirs");
    assert_eq!(resume(HOST_KEY, "causeway"), Value::Null);
    assert_eq!(resume(HOST_KEY, "the-bend"), own);
}
