//! `runeloom serve`: its command line and its HTTP routes.

use serde_json::json;

use crate::{
    client::Client,
    server::{HOST_KEY, Server},
    support::{Folder, repository},
};

#[test]
fn with_no_arguments_it_hosts_the_built_in_world() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let lobby = server.get("/api/lobby").json();
    assert_eq!((&lobby["worlds"][0]["id"], &lobby["base"]), (&json!("base"), &json!(null)));
    let root = lobby["worlds"][0]["root"].as_str().unwrap();
    assert_eq!(server.get("/content/roots/base").text(), format!("{root}\n"));
    assert_eq!(server.get("/healthz").text(), "ok\n");
    assert!(folder.path().join("runeloom-data/rooms.sqlite").is_file());
}

#[test]
fn it_hosts_the_current_folder_or_each_one_named() {
    let folder = Folder::empty();
    for dir in [".", "fen", "dell"] {
        folder.runeloom(["init", dir]).succeeds();
    }
    let ids = |server: &Server| {
        let lobby = server.get("/api/lobby").json();
        lobby["worlds"]
            .as_array()
            .unwrap()
            .iter()
            .map(|world| world["id"].clone())
            .collect::<Vec<_>>()
    };
    let here = ids(&Server::start(&folder, &["serve"]));
    assert!(here.len() == 1 && folder.read("world/world.toml").contains(&here[0].to_string()));

    let server = Server::start(&folder, &["serve", "fen", "dell"]);
    assert_eq!(ids(&server), ["fen", "dell"]);
    assert_eq!(
        Client::join(&server, &server.new_room("dell", "crossing")).welcome["world"],
        "dell"
    );
}

#[test]
fn inside_a_world_it_hosts_that_world_and_keeps_its_saves_out_of_what_is_published() {
    let folder = Folder::empty();
    folder.runeloom(["init", "fen"]).succeeds();
    let inside = folder.path().join("fen/world/levels");
    let serve = |args: &[&str]| {
        Server::try_start_in(&inside, &[&["serve", "--bind", "127.0.0.1:0"], args].concat())
    };
    let server = serve(&[]).unwrap();
    assert_eq!(server.get("/api/lobby").json()["worlds"][0]["id"], "fen");
    assert!(folder.path().join("fen/runeloom-data/rooms.sqlite").is_file());
    for args in [&["../.."][..], &["--data", "../../assets/new/saves"]] {
        serve(args).err().expect("it started").fails_with(&["players can download", "--data"]);
    }
    assert!(!inside.join("runeloom-data").exists());
}

#[test]
fn what_keeps_it_from_starting_is_named() {
    let folder = Folder::empty();
    folder.runeloom(["init", "fen"]).succeeds();
    let refused = |args: &[&str]| Server::try_start(&folder, args).err().expect("it started");
    let serve = |args: &[&str]| refused(&[&["serve", "--bind", "127.0.0.1:0"], args].concat());
    serve(&["nowhere"]).fails_with(&["nowhere", "runeloom init"]);
    serve(&["fen", "fen"]).fails_with(&["two worlds have the id `fen`"]);
    serve(&["--data", "fen/world/world.toml"]).fails_with(&["can't use the data folder"]);
    folder.write("fen/world/rules/runes/broken.luau", "\nreturn {{");
    serve(&["fen", "--data", "unused"]).fails_with(&["world/rules/runes/broken.luau:2"]);

    let server = Server::start(&folder, &[]);
    serve(&[]).fails_with(&["another server is using it"]);
    let taken = server.address.to_string();
    refused(&["--data", "other", "--bind", &taken]).fails_with(&[&taken, "--bind"]);
}

#[test]
fn pages_have_a_strict_policy_and_scripts_are_immutable_and_compressed() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    for (path, may_be_framed) in [("/", false), ("/play", false), ("/watch", true)] {
        let page = server.get(path);
        assert_eq!((page.status, page.header("cache-control")), (200, "no-cache"));
        let policy = page.header("content-security-policy");
        assert!(policy.starts_with("default-src 'none'; script-src 'self';"));
        assert!(!policy.contains("unsafe") && !policy.contains('*') && !policy.contains("http"));
        assert_eq!(page.header("referrer-policy"), "same-origin");
        assert_eq!(!policy.contains("frame-ancestors 'none'"), may_be_framed);
    }
    let page = server.get("/");
    let script = page.text().split('"').find(|part| part.ends_with(".js")).unwrap();
    let script = script.trim_start_matches('.');
    let (plain, packed) =
        (server.get(script), server.request("GET", script, &["Accept-Encoding: gzip"], ""));
    assert!(plain.header("content-type").starts_with("text/javascript"));
    assert!(plain.header("cache-control").contains("immutable"));
    assert!(packed.header("content-encoding") == "gzip" && packed.body.len() < plain.body.len());
    for path in ["/static/none.js", "/static/../index.html", "/elsewhere"] {
        let missing = server.get(path);
        assert_eq!((missing.status, missing.header("cache-control")), (404, "no-store"));
    }
}

#[test]
fn only_published_objects_are_served_and_none_can_run_script() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let root = server.get("/content/roots/base").text().trim().to_owned();
    let hash = server.find(&root, "assets/creatures/shade.svg").unwrap();
    let sprite = server.object(&hash);
    assert_eq!(blake3::hash(&sprite.body).to_hex().as_str(), hash);
    assert!(sprite.header("cache-control").contains("immutable"));
    assert_eq!(sprite.header("content-type"), "application/octet-stream");
    assert_eq!(sprite.header("x-content-type-options"), "nosniff");
    assert_eq!(
        sprite.header("content-security-policy"),
        "default-src 'none'; frame-ancestors 'none'; sandbox"
    );

    assert_eq!(server.find(&root, "world/solutions/"), None);
    let solution = std::fs::read(repository().join("world/solutions/first-light.toml")).unwrap();
    assert_eq!(server.object(&blake3::hash(&solution).to_hex()).status, 404);
    for path in
        [format!("objects/{}/{}", &hash[..3], &hash[3..]), "objects/../x".into(), "roots/x".into()]
    {
        assert_eq!(server.get(&format!("/content/{path}")).status, 404);
    }
}

#[test]
fn a_bad_request_for_a_room_gets_its_cause() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    for (body, status, cause) in [
        (json!({ "world": "base", "key": "short" }), 422, "hex digits"),
        (json!({ "world": "other", "key": HOST_KEY }), 404, "world `other`"),
        (json!({ "world": "base", "level": "x", "key": HOST_KEY }), 404, "level `x`"),
        (json!({ "key": HOST_KEY }), 422, "missing field `world`"),
    ] {
        let reply = server.post("/api/rooms", body);
        assert_eq!(reply.status, status);
        assert!(reply.json()["error"].as_str().unwrap().contains(cause), "{}", reply.text());
    }
}
