//! The gallery through its API and the command line.

mod authors;
mod rescoring;

use serde_json::{Value, json};

use crate::{
    client::Client,
    server::{Link, Reply, Server},
    support::Folder,
};

/// A key and a name.
type Player = (&'static str, &'static str);

const ASH: Player = ("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "Ash");
const BRYN: Player = ("bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb", "Bryn");
const WALK: &[&str] = &["spark", "move"];
/// It moves on every other step.
const DAWDLE: &[&str] = &["spark", "toggle", "move"];
const STUMBLE: &[&str] = &["chance", "move"];

/// Runes of these kinds, each tied to the next.
fn chain(kinds: &[&str]) -> Value {
    let runes =
        kinds.iter().map(|kind| (format!("my-{kind}"), json!({ "kind": kind, "at": [0, 0] })));
    let threads = kinds.windows(2).map(|pair| {
        let [from, to] = [0, 1].map(|end| format!("my-{}", pair[end]));
        json!({ "from": from, "output": "out", "to": to, "input": "in" })
    });
    json!({ "runes": Value::from_iter(runes), "threads": Value::from_iter(threads) })
}

/// One row, with the exit `length` steps from the wisp.
fn corridor(name: &str, length: u16) -> Value {
    let wisp = json!({
        "kind": "wisp", "at": [[0, 0]], "facing": ["east"], "settings": {}, "rank": 0, "variant": null
    });
    json!({
        "tiles": [[[length, 0], { "kind": "exit" }]],
        "actors": {},
        "plan": { "name": name, "goal": "Get home.", "size": [length + 1, 1], "limit": 100 },
        "pieces": { "first": wisp },
    })
}

fn publication((key, name): Player, level: Value, design: &[&str]) -> Value {
    json!({ "key": key, "name": name, "world": "base", "overlay": level, "design": chain(design) })
}

#[track_caller]
fn done(reply: Reply) -> Value {
    assert!(reply.status < 300, "{} {}", reply.status, reply.text());
    reply.json()
}

#[track_caller]
fn refused(reply: Reply, status: u16, words: &str) {
    assert_eq!(reply.status, status, "{}", reply.text());
    assert!(reply.text().contains(words), "{words:?} is missing from {}", reply.text());
}

impl Server {
    fn publish(&self, body: Value) -> Reply {
        self.post("/api/gallery/levels", body)
    }

    fn on_level(&self, id: u32, verb: &str, body: Value) -> Reply {
        self.post(&format!("/api/gallery/levels/{id}/{verb}"), body)
    }

    fn submit(&self, id: u32, (key, name): Player, design: &[&str]) -> Reply {
        self.on_level(id, "scores", json!({ "key": key, "name": name, "design": chain(design) }))
    }

    fn view(&self, id: u32) -> Reply {
        self.on_level(id, "view", json!({ "key": BRYN.0 }))
    }

    fn names_found(&self, search: Value) -> Vec<String> {
        let found = done(self.post("/api/gallery/search", search));
        let cards = found["levels"].as_array().unwrap().iter();
        cards.map(|card| card["name"].as_str().unwrap().into()).collect()
    }
}

/// Steps, runes and slowest, each as its ranks, names and scores.
fn boards(level: &Value) -> Vec<String> {
    let place = |it: &Value| {
        format!("{} {} {}", it["rank"], it["name"].as_str().unwrap(), it["score"].as_f64().unwrap())
    };
    let board = |it: &Value| Vec::from_iter(it["places"].as_array().unwrap().iter().map(place));
    level["boards"].as_array().unwrap().iter().map(|it| board(it).join(", ")).collect()
}

#[test]
fn a_level_is_published_played_and_scored_and_no_design_is_given_out() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let published = done(server.publish(publication(ASH, corridor("Hall", 4), DAWDLE)));
    assert_eq!(boards(&published), ["1 Ash 8", "1 Ash 3", "1 Ash 8"]);

    let mut said = vec![published];
    for (remix, id) in [(false, "gallery-1-1"), (true, "own-remix-1")] {
        let made = done(server.on_level(1, "rooms", json!({ "key": BRYN.0, "remix": remix })));
        let [room, token] = ["room", "token"].map(|field| made[field].as_str().unwrap().into());
        let snapshot = Client::join(&server, &Link { room, token }).snapshot;
        assert_eq!(snapshot["level"], id);
        assert_eq!(snapshot["overlay"]["plan"]["name"], "Hall");
        said.push(snapshot);
    }
    let scored = done(server.submit(1, BRYN, WALK));
    assert_eq!(boards(&scored), ["1 Bryn 4, 2 Ash 8", "1 Bryn 2, 2 Ash 3", "1 Ash 8, 2 Bryn 4"]);
    assert_eq!(scored["boards"][0]["histogram"]["counts"], json!([1, 0, 0, 0, 1]));
    assert_eq!((&scored["card"]["plays"], &scored["card"]["solvers"]), (&json!(1), &json!(2)));

    // A worse design costs no place, and may win another.
    let again = done(server.submit(1, BRYN, DAWDLE));
    assert_eq!(boards(&again), ["1 Bryn 4, 2 Ash 8", "1 Bryn 2, 2 Ash 3", "1 Ash 8, 1 Bryn 8"]);
    said.extend([again, done(server.post("/api/gallery/search", json!({})))]);
    for secret in ["my-toggle", ASH.0] {
        assert!(!json!(said).to_string().contains(secret), "{secret}");
    }
}

#[test]
fn a_level_needs_gold_or_a_run_that_is_won_when_it_is_replayed() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let mut level = corridor("Dash", 4);
    level["plan"]["limit"] = json!(5);
    let with_seed = |design| {
        let mut body = publication(ASH, level.clone(), design);
        body["seed"] = json!(7);
        server.publish(body)
    };
    refused(server.publish(publication(ASH, level.clone(), STUMBLE)), 422, "or a run that is won");
    refused(with_seed(&["spark"]), 422, "seed 7 is still going");
    assert_eq!(server.names_found(json!({})), [""; 0]);
    assert_eq!(boards(&done(with_seed(STUMBLE))), ["", "", ""]);

    let with = |key: &str, value| {
        let mut level = corridor("Odd", 4);
        level["plan"][key] = value;
        server.publish(publication(ASH, level, WALK))
    };
    refused(with("sandbox", json!(true)), 422, "a sandbox can't be won");
    refused(with("allow", json!(["move"])), 422, "does not allow the rune `spark`");
    refused(with("name", json!(" ")), 422, "give the level a name");
    refused(with("size", json!([9_999, 1])), 422, "a map's side");
    refused(with("name", json!("a\u{1b}[2J")), 422, "control characters");
    refused(server.publish(publication((ASH.0, " "), corridor("Odd", 4), WALK)), 422, "a name");
    refused(server.publish(publication(("z", "Z"), corridor("Odd", 4), WALK)), 422, "a key is");
}

#[test]
fn a_forged_score_is_refused() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let mut level = corridor("Hall", 4);
    level["plan"]["max_runes"] = json!(3);
    let before = boards(&done(server.publish(publication(ASH, level, DAWDLE))));
    for (field, claim) in [
        ("score", json!(1)),
        ("report", json!({ "gold": true, "mean_steps": 1 })),
        ("level", corridor("Shorter", 1)),
        ("seed", json!(7)),
    ] {
        let body = json!({ "key": BRYN.0, "name": "Bryn", "design": chain(WALK), field: claim });
        refused(server.on_level(1, "scores", body), 422, &format!("unknown field `{field}`"));
    }
    refused(server.submit(1, BRYN, &["move"]), 422, "earns no place");
    refused(server.submit(1, BRYN, &["spark", "echo", "toggle", "move"]), 422, "allows 3");
    refused(server.submit(2, BRYN, WALK), 404, "no level 2");
    assert_eq!(boards(&done(server.view(1))), before);

    // A name is not an identity.
    let namesake = done(server.submit(1, (BRYN.0, "Ash"), WALK));
    assert_eq!(boards(&namesake)[0], "1 Ash 4, 2 Ash 8");
}

#[test]
fn only_its_author_edits_or_withdraws_a_level() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    done(server.publish(publication(ASH, corridor("Hall", 4), WALK)));
    let edit = |player| server.on_level(1, "edit", publication(player, corridor("Mine", 4), WALK));
    let withdraw = |(key, _): Player| server.on_level(1, "withdraw", json!({ "key": key }));
    refused(edit((BRYN.0, "Ash")), 403, "only its author");
    refused(withdraw(BRYN), 403, "only its author");
    assert_eq!(server.names_found(json!({})), ["Hall"]);

    let card = &done(edit(ASH))["card"];
    assert_eq!([&card["name"], &card["revision"]], [&json!("Mine"), &json!(1)]);
    done(withdraw(ASH));
    refused(server.view(1), 404, "withdrawn");
    refused(edit(ASH), 404, "withdrawn");
    let next = done(server.publish(publication(BRYN, corridor("Next", 2), WALK)));
    assert_eq!((&next["card"]["id"], &boards(&next)[0][..]), (&json!(2), "1 Bryn 2"));
}

#[test]
fn levels_are_searched_sorted_and_paged() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    for number in 1..=13 {
        done(server.publish(publication(ASH, corridor(&format!("Hall {number:02}"), 2), WALK)));
    }
    done(server.publish(publication(BRYN, corridor("Éclair 100%", 3), WALK)));
    done(server.submit(5, BRYN, WALK));
    done(server.on_level(3, "rooms", json!({ "key": BRYN.0 })));
    let found = |search| server.names_found(search);

    assert_eq!(found(json!({})).len(), 12);
    for page in [1, u32::MAX] {
        assert_eq!(found(json!({ "page": page })), ["Hall 02", "Hall 01"]);
    }
    for (order, first) in [
        ("newest", "Éclair 100%"),
        ("most-played", "Hall 03"),
        ("most-solved", "Hall 05"),
        ("name", "Hall 01"),
    ] {
        assert_eq!(found(json!({ "order": order }))[0], first);
    }
    assert_eq!(found(json!({ "order": "least-solved", "page": 1 }))[1], "Hall 05");
    for text in ["éCLAIR", "%", "home bryn"] {
        assert_eq!(found(json!({ "text": text })), ["Éclair 100%"]);
    }
    assert_eq!(found(json!({ "text": "' OR 1 --" })), [""; 0]);
    assert_eq!(found(json!({ "only_mine": true, "key": BRYN.0 })), ["Éclair 100%"]);
    assert_eq!(found(json!({ "only_mine": true })), [""; 0]);
}

#[test]
fn the_operator_lists_removes_and_backs_up_while_the_server_runs() {
    let folder = Folder::empty();
    folder.runeloom(["gallery", "list"]).fails_with(&["holds no gallery"]);
    let server = Server::start(&folder, &[]);
    done(server.publish(publication(ASH, corridor("Hall", 4), WALK)));
    done(server.publish(publication(BRYN, corridor("Rude", 5), WALK)));
    done(server.submit(1, BRYN, WALK));
    let listed = folder.runeloom(["gallery", "list"]).succeeds();
    let heading = "number\tworld\tplays\tsolvers\tauthor\tname\n";
    assert_eq!(listed, format!("{heading}2\tbase\t0\t1\tBryn\tRude\n1\tbase\t0\t2\tAsh\tHall\n"));
    assert_eq!(folder.runeloom(["gallery", "list", "rude"]).succeeds().lines().count(), 2);
    folder.runeloom(["backup", "copy"]).succeeds();

    folder.runeloom(["gallery", "remove", "2"]).succeeds();
    folder.runeloom(["gallery", "remove", "2"]).fails_with(&["no level 2"]);
    assert_eq!(
        folder.runeloom(["gallery", "remove-scores", "Bryn"]).succeeds(),
        "Removed 1 design.\n"
    );
    assert_eq!(server.names_found(json!({})), ["Hall"]);
    assert_eq!(boards(&done(server.view(1)))[0], "1 Ash 4");

    let restored = Server::start(&folder, &["--data", "copy"]);
    assert_eq!(restored.names_found(json!({})), ["Rude", "Hall"]);
    assert_eq!(boards(&done(restored.view(1)))[0], "1 Ash 4, 1 Bryn 4");
}

#[test]
fn a_player_keeps_only_the_designs_that_hold_a_place() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    done(server.publish(publication(ASH, corridor("Hall", 4), WALK)));
    for design in [WALK, DAWDLE, STUMBLE, DAWDLE, WALK] {
        done(server.submit(1, BRYN, design));
    }
    let removed = folder.runeloom(["gallery", "remove-scores", "Bryn"]).succeeds();
    assert_eq!(removed, "Removed 2 designs.\n");
}

#[test]
fn an_author_has_a_hundred_levels_and_may_still_edit_them() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let hall = |player| publication(player, corridor("Hall", 1), WALK);
    (0..100).for_each(|_| drop(done(server.publish(hall(ASH)))));
    refused(server.publish(hall(ASH)), 409, "at most 100 levels by one author");
    done(server.on_level(100, "edit", hall(ASH)));
    done(server.publish(publication(BRYN, corridor("Hall", 2), WALK)));
}

#[test]
fn a_newer_gallery_is_left_alone() {
    let folder = Folder::empty();
    let path = folder.write("runeloom-data/gallery.sqlite", "");
    rusqlite::Connection::open(path).unwrap().execute_batch("PRAGMA user_version = 99").unwrap();
    folder.runeloom(["gallery", "list"]).fails_with(&["a newer Runeloom"]);
    let started = Server::try_start(&folder, &["--bind", "127.0.0.1:0"]);
    started.err().expect("it must not start").fails_with(&["a newer Runeloom"]);
}

#[test]
fn refused_entries_count_against_an_address() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &["--limit-loopback"]);
    let tries = (0..700).take_while(|_| server.publish(json!({})).status == 422).count();
    assert!((600..700).contains(&tries), "{tries}");
    assert_eq!(server.names_found(json!({})), [""; 0]);
}
