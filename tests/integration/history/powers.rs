use super::*;

const FRIEND: &str = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";
const VANDAL: &str = "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb";

fn listed(server: &Server) -> Value {
    server.get("/api/lobby").json()["rooms"].clone()
}

fn link_of(details: &Value, kind: &str, old: &Link) -> Link {
    Link { room: old.room.clone(), token: details["links"][kind].as_str().unwrap().into() }
}

/// All the bytes that the client is sent from now until it is closed with `code`.
fn last_heard(client: &mut Client, code: u16) -> String {
    let mut heard = String::new();
    loop {
        match client.socket.read().unwrap() {
            tokio_tungstenite::tungstenite::Message::Close(frame) => {
                assert_eq!(u16::from(frame.unwrap().code), code);
                return heard;
            }
            message => heard += &String::from_utf8_lossy(&message.into_data()),
        }
    }
}

#[test]
fn the_lobby_lists_a_room_without_loading_it_until_it_is_unlisted() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let link = server.new_room("base", "first-light");
    let mut ash = enter(&server, &link, HOST_KEY);
    let mut fern = Client::join(&server, &ash.watch_link());
    assert_eq!(listed(&server), json!([]));
    ash.send(json!({ "type": "list-room", "listed": true }));
    ash.send(json!({ "type": "visit", "level": "crossing" }));
    ash.send(json!({ "type": "rename-room", "name": "\u{1b}[2J<b>Glade\n" }));
    let told = fern.until("room", |room| room["name"] == "[2J<b>Glade");
    assert_eq!(told["links"]["edit"], Value::Null);
    let card = |editors: u32, spectators: u32| {
        json!([{
            "room": link.room, "token": told["links"]["watch"], "name": "[2J<b>Glade",
            "world": "base", "level": "crossing", "editors": editors, "spectators": spectators,
        }])
    };
    assert_eq!(listed(&server), card(1, 1));
    drop(fern);
    eventually("the spectator is not counted", || listed(&server) == card(1, 0));

    let server = restart(server, &folder);
    assert_eq!((listed(&server), server.metric("rooms")), (card(0, 0), 0.0));
    let mut ash = enter(&server, &link, HOST_KEY);
    ash.send(json!({ "type": "renew-link", "link": "watch" }));
    assert_eq!(ash.expect("room")["links"]["watch"], listed(&server)[0]["token"]);
    ash.send(json!({ "type": "list-room", "listed": false }));
    ash.expect("room");
    assert_eq!(listed(&server), json!([]));
    assert_eq!(listed(&restart(server, &folder)), json!([]));
}

#[test]
fn renewed_links_and_bars_hold_after_a_restart_and_no_secret_reaches_the_wrong_ears() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let first = server.new_room("base", "first-light");
    let [mut ash, mut birch, mut vandal] =
        [HOST_KEY, FRIEND, VANDAL].map(|key| enter(&server, &first, key));
    let watch = ash.watch_link();
    let [mut fern, mut lurker] = [FRIEND, VANDAL].map(|key| enter(&server, &watch, key));

    ash.send(json!({ "type": "remove-person", "person": ash.welcome["you"] }));
    assert_eq!(ash.expect("refused")["reason"], "the host can't be removed");
    ash.send(json!({ "type": "remove-person", "person": vandal.welcome["you"], "renew": true }));
    let second = link_of(&birch.expect("room"), "edit", &first);
    assert_ne!(second.token, first.token);
    for removed in [&mut vandal, &mut lurker] {
        assert!(!last_heard(removed, 4003).contains(&second.token));
    }
    ash.send(json!({ "type": "renew-link", "link": "edit" }));
    let third = link_of(&birch.expect("room"), "edit", &first);
    ash.send(json!({ "type": "rename-room", "name": "Glade" }));
    birch.expect("room");
    ash.send(json!({ "type": "renew-link", "link": "watch" }));
    let new_watch = link_of(&birch.expect("room"), "watch", &first);
    let heard = last_heard(&mut fern, 4001);
    assert!(heard.contains("Glade"));
    assert!([&first, &second, &third, &new_watch].iter().all(|link| !heard.contains(&link.token)));
    birch.edit("b", 1, json!([add_rune("on", "spark")]));
    birch.expect("edits");
    drop((ash, birch, vandal, fern, lurker));

    let mut log = server.last_words();
    let server = Server::start(&folder, &[]);
    assert_eq!([&first, &second, &watch].map(|old| turned_away(&server, old, FRIEND)), [4001; 3]);
    assert_eq!([&third, &new_watch].map(|new| turned_away(&server, new, VANDAL)), [4003; 2]);
    let fork = |key| {
        server.post("/api/forks", json!({ "key": key, "room": first.room, "token": third.token }))
    };
    let forked = fork(FRIEND).json()["token"].as_str().unwrap().to_owned();
    assert_eq!(fork(VANDAL).status, 403);
    assert_eq!(enter(&server, &third, FRIEND).welcome["role"], "editor");
    assert_eq!(enter(&server, &new_watch, HOST_KEY).welcome["role"], "spectator");
    let welcome = enter(&server, &first, HOST_KEY).welcome;
    assert_eq!([&welcome["role"], &welcome["links"]["edit"]], ["host", &third.token]);

    log += &server.last_words();
    let tokens = [&first, &second, &third, &watch, &new_watch].map(|link| link.token.as_str());
    for secret in tokens.into_iter().chain([&forked, HOST_KEY, FRIEND, VANDAL]) {
        let as_hex: String = secret.bytes().map(|byte| format!("{byte:02x}")).collect();
        assert!(!log.contains(secret) && !log.contains(&as_hex));
    }
}

#[test]
fn a_deleted_room_leaves_nothing_though_edits_and_joins_race_it() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let link = server.new_room("base", "first-light");
    let [mut ash, mut birch] = [HOST_KEY, FRIEND].map(|key| enter(&server, &link, key));
    ash.send(json!({ "type": "checkpoint", "name": "Kept" }));
    ash.send(json!({ "type": "list-room", "listed": true }));
    ash.expect("room");
    let mut racers: Vec<_> = (0..8).map(|_| Client::connect(&server)).collect();
    for seq in 1..=200 {
        birch.edit("b", seq, json!([add_rune(&format!("r{seq}"), "spark")]));
    }
    ash.send(json!({ "type": "delete-room" }));
    racers.iter_mut().for_each(|racer| racer.send(hello(&link)));
    assert_eq!(ash.closed(), (4006, "the host has deleted this room".into()));
    assert_eq!(birch.closed().0, 4006);
    drop(birch);
    for mut client in racers {
        assert!(matches!(client.closed().0, 4004 | 4006));
    }
    drop(ash);
    assert_eq!((listed(&server), turned_away(&server, &link, HOST_KEY)), (json!([]), 4004));
    assert_eq!(server.stop("TERM"), Some(0));

    let database =
        rusqlite::Connection::open(folder.path().join("runeloom-data/rooms.sqlite")).unwrap();
    let mut tables =
        database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").unwrap();
    let tables: Vec<String> = tables.query_map([], |row| row.get(0)).unwrap().flatten().collect();
    assert!(!tables.is_empty());
    for table in tables {
        let count = format!("SELECT count(*) FROM {table}");
        assert_eq!(database.query_row(&count, [], |row| row.get(0)), Ok(0), "in {table}");
    }
}

#[test]
fn the_lobby_has_a_listed_rooms_paint_or_a_sample_of_it_while_the_room_sleeps() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let lobby = server.get("/api/lobby").json();
    let link = server.new_room("base", lobby["worlds"][0]["sandbox"]["level"].as_str().unwrap());
    let mut ash = enter(&server, &link, HOST_KEY);
    let paint = |at: [u16; 2]| json!({ "op": "paint", "at": at, "tile": { "kind": "ice" } });
    ash.send(json!({ "type": "list-room", "listed": true }));
    ash.edit("s", 1, json!([paint([2, 1])]));
    ash.expect("edits");
    assert_eq!(listed(&server)[0]["paint"], json!({ "ice": [[2, 1]] }));
    ash.edit("s", 2, (0..1_200).map(|cell| paint([cell % 40, cell / 40])).collect());
    ash.expect("edits");
    let server = restart(server, &folder);
    assert_eq!(listed(&server)[0]["paint"]["ice"].as_array().unwrap().len(), 600);
}
