//! Saving a world's files while a room plays in it.

use std::fs;

use serde_json::{Value, json};

use crate::{
    client::Client,
    server::{Server, eventually},
    support::Folder,
};

pub const RULE: &str = "fen/world/rules/creatures/shade.luau";
pub const LEVEL: &str = "fen/world/levels/first-light.toml";

/// With nothing on the loom, the run goes on for ever.
pub fn playing() -> (Folder, Server, Client) {
    let folder = Folder::empty();
    folder.runeloom(["init", "fen"]).succeeds();
    let server = Server::start(&folder, &["serve", "fen"]);
    let mut client = Client::join(&server, &server.new_room("fen", "first-light"));
    client.send(json!({ "type": "speed", "speed": 20 }));
    client.send(json!({ "type": "play" }));
    client.until("frame", |frame| frame["steps"][0]["step"].as_u64() > Some(1));
    (folder, server, client)
}

/// The first root other than `old`. The run must not start again on the way.
pub fn next_root(client: &mut Client, old: &Value) -> Value {
    let frame = client.until("frame", |frame| {
        assert!(frame["steps"][0]["step"].as_u64() > Some(1), "{frame}");
        frame["root"] != *old
    });
    frame["root"].clone()
}

#[test]
fn a_saved_rule_level_or_sprite_is_one_new_root_and_the_run_goes_on() {
    let (folder, server, mut client) = playing();
    let mut root = client.snapshot["root"].clone();
    let sprite = "fen/assets/creatures/shade.svg";
    for (path, addition) in [(RULE, "-- new\n"), (LEVEL, "# new\n"), (sprite, "<!-- new -->\n")] {
        let text = folder.read(path) + addition;
        folder.write(path, &text);
        root = next_root(&mut client, &root);
        let hash = server.find(root.as_str().unwrap(), &path["fen/".len()..]).unwrap();
        assert_eq!(server.object(&hash).text(), text);
        assert_eq!(server.get("/api/lobby").json()["worlds"][0]["root"], root);
    }
}

#[test]
fn a_typo_is_reported_everywhere_and_the_last_good_world_runs_on() {
    let (folder, server, mut client) = playing();
    let (root, good) = (client.snapshot["root"].clone(), folder.read(RULE));
    let bad = format!("local x = = 1\n{good}");
    folder.write(RULE, &bad);
    let problem = client.expect("problems")["problems"][0].clone();
    assert_eq!(
        (&problem["file"], &problem["place"]["line"]),
        (&json!(RULE["fen/".len()..]), &json!(1))
    );
    eventually("the terminal shows it", || server.log().contains("creatures/shade.luau:1"));
    assert_eq!(client.expect("frame")["root"], root);
    assert_eq!(server.object(&blake3::hash(bad.as_bytes()).to_hex()).status, 404);
    assert_eq!(Client::join(&server, &client.watch_link()).snapshot["problems"][0], problem);

    folder.write(RULE, good);
    assert_eq!(client.expect("problems")["problems"], json!([]));
    assert_eq!(client.expect("frame")["root"], root);
}

#[test]
fn a_world_can_not_change_its_id_while_it_is_hosted() {
    let (folder, _server, mut client) = playing();
    folder.write(
        "fen/world/world.toml",
        folder.read("fen/world/world.toml").replacen("fen", "dell", 1),
    );
    let problem = &client.expect("problems")["problems"][0];
    assert_eq!(problem["message"], "the id changed from `fen` to `dell`");
}

#[test]
fn a_room_whose_level_is_deleted_plays_on_and_can_still_be_joined() {
    let (folder, server, mut client) = playing();
    let (root, level) = (client.snapshot["root"].clone(), folder.read(LEVEL));
    fs::remove_file(folder.path().join(LEVEL)).unwrap();
    let is_about_it = |problem: &Value| problem["file"] == LEVEL["fen/".len()..];
    client.until("problems", |message| {
        message["problems"].as_array().unwrap().iter().any(is_about_it)
    });
    for save in 0..=runeloom::content::RECENT_ROOTS {
        let before = server.get("/content/roots/fen").body;
        folder.write("fen/assets/note.txt", save.to_string());
        eventually("it is published", || server.get("/content/roots/fen").body != before);
    }
    assert_eq!(client.expect("frame")["root"], root);
    assert_eq!(Client::join(&server, &client.watch_link()).snapshot["root"], root);
    assert!(server.find(root.as_str().unwrap(), "derived/levels/first-light.json").is_some());

    folder.write(LEVEL, level + "# back\n");
    next_root(&mut client, &root);
}

#[test]
fn a_room_keeps_its_deleted_level_when_it_is_loaded_again_and_follows_it_when_it_returns() {
    let (folder, server, client) = playing();
    let (root, level) = (client.snapshot["root"].clone(), folder.read(LEVEL));
    let (link, unloaded) = (client.watch_link(), server.new_room("fen", "first-light"));
    fs::remove_file(folder.path().join(LEVEL)).unwrap();
    eventually("it is published", || server.get("/api/lobby").json()["worlds"][0]["root"] != root);
    let rejoin = |server: &Server, link| {
        let client = Client::join(server, link);
        let seen = &client.snapshot;
        assert_eq!((&seen["level"], &seen["root"]), (&json!("first-light"), &root));
        assert!(seen["problems"][0].to_string().contains("this level is gone"), "{seen}");
        let file = server.find(root.as_str().unwrap(), &LEVEL["fen/".len()..]).unwrap();
        assert_eq!(server.object(&file).text(), level);
        client
    };
    rejoin(&server, &unloaded);
    assert_eq!(server.stop("TERM"), Some(0));

    let server = Server::start(&folder, &["serve", "fen"]);
    let mut client = rejoin(&server, &link);
    folder.write(LEVEL, level.clone() + "# back\n");
    assert_eq!(client.expect("problems")["problems"], json!([]));
    assert_eq!(client.expect("frame")["root"], server.get("/content/roots/fen").text().trim());
}

#[test]
fn a_change_that_breaks_a_solution_is_named_until_it_is_undone() {
    let (folder, server, mut client) = playing();
    client.send(json!({ "type": "visit", "level": "meadow" }));
    client.expect("snapshot");
    let path = "fen/world/levels/the-bend.toml";
    let good = folder.read(path);
    folder.write(path, good.replacen("@ . .", "@ . ~", 1));
    let problems = client.expect("problems")["problems"].clone();
    let [problem] = &problems.as_array().unwrap()[..] else { panic!("{problems}") };
    let message = "the solution of `the-bend` is broken. Never wins: every run is lost.";
    assert_eq!((&problem["severity"], &problem["message"]), (&json!("warning"), &json!(message)));
    eventually("the terminal shows it", || server.log().contains("of `the-bend` is broken"));
    let elsewhere = Client::join(&server, &server.new_room("fen", "meadow"));
    assert_eq!(elsewhere.snapshot["problems"], problems);

    let before = server.metric("proofs_total");
    folder.write(path, good);
    assert_eq!(client.expect("problems")["problems"], json!([]));
    assert_eq!(server.metric("proofs_total"), before + 1.0, "no other solution is proved");
}

#[test]
fn a_rule_prints_in_a_run_and_not_in_a_proof() {
    let folder = Folder::empty();
    folder.runeloom(["init", "fen"]).succeeds();
    let rule = r#"return require("../api").mechanic({
        name = "Echo", help = "Speaks.", settle = function(self) print("hello from Echo") end,
    })"#;
    folder.write("fen/world/rules/mechanics/echo.luau", rule);
    let server = Server::start(&folder, &["serve", "fen"]);
    let mut client = Client::join(&server, &server.new_room("fen", "first-light"));
    assert_eq!(client.expect("verdict")["report"]["verdict"], "hopeless");
    client.send(json!({ "type": "step" }));
    client.expect("frame");
    folder.write("fen/assets/note.txt", "new");
    eventually("the log has caught up", || server.log().contains("the root is now"));
    assert_eq!(server.log().matches("hello from Echo").count(), 1);
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_named_before_the_files_that_it_leaves_missing() {
    let (folder, _server, mut client) = playing();
    let (assets, shared) = (folder.path().join("fen/assets"), folder.path().join("shared"));
    fs::rename(&assets, &shared).unwrap();
    std::os::unix::fs::symlink(shared, assets).unwrap();
    let told = client.until("problems", |told| told["problems"][0]["file"] == "assets");
    let problems = told["problems"].as_array().unwrap();
    assert!(problems[0]["message"].as_str().unwrap().contains("symbolic link"), "{told}");
    assert!(problems.last().unwrap().to_string().contains("more problems are not shown"), "{told}");
}
