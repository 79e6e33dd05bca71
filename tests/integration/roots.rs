//! The roots that a served world goes through, and what its store keeps of them.

use std::{
    fs::{self, File},
    time::{Instant, SystemTime},
};

use serde_json::{Value, json};

use crate::{
    reload::{LEVEL, RULE, next_root, playing},
    server::{Server, eventually},
    support::{Folder, shell},
};

fn recent(server: &Server) -> Vec<Value> {
    server.get("/api/roots/fen").json()["roots"].as_array().unwrap().clone()
}

#[test]
fn recent_roots_list_their_files_within_bounds_and_never_a_solution() {
    let (folder, server, mut client) = playing();
    let mut root = client.snapshot["root"].clone();
    assert_eq!((&recent(&server)[0]["root"], &recent(&server)[0]["files"]), (&root, &json!([])));
    let mut announced = |files: Value| {
        root = next_root(&mut client, &root);
        let latest = &recent(&server)[0];
        assert_eq!((&latest["root"], &latest["files"]), (&root, &files));
    };
    folder.write("fen/world/solutions/first-light.other.toml", "");
    folder.write(LEVEL, folder.read(LEVEL).replace("First Light", "Dawn"));
    announced(json!([{ "path": "world/levels/first-light.toml", "change": "changed" }]));
    let note = folder.write("fen/assets/note.txt", "new");
    announced(json!([{ "path": "assets/note.txt", "change": "added" }]));
    fs::remove_file(note).unwrap();
    announced(json!([{ "path": "assets/note.txt", "change": "removed" }]));
    for save in 0..20 {
        folder.write(RULE, format!("{}-- {save}\n", folder.read(RULE)));
        announced(json!([{ "path": "world/rules/creatures/shade.luau", "change": "changed" }]));
    }
    (0..30).for_each(|n| drop(folder.write(&format!("notes/{n}.txt"), "new")));
    fs::rename(folder.path().join("notes"), folder.path().join("fen/assets/notes")).unwrap();
    next_root(&mut client, &root);
    let all = recent(&server);
    assert_eq!((all.len(), all[0]["files"].as_array().unwrap().len()), (20, 12));
    assert_eq!(all[0]["more"], 18);
    assert_eq!(server.get("/api/roots/other").status, 404);
}

/// The rule names a sprite that only its own commit has, so most halves of a checkout are invalid.
#[test]
fn a_checkout_of_a_thousand_files_is_a_handful_of_roots_and_each_is_valid() {
    let folder = Folder::empty();
    folder.runeloom(["init", "fen"]).succeeds();
    let (fen, rule) = (folder.path().join("fen"), folder.read(RULE));
    shell(&fen, "git init -q; git config user.name test; git config user.email test@example.com");
    let versions = ["old", "new"];
    for name in versions {
        let svg = |n| format!("<svg xmlns='http://www.w3.org/2000/svg' id='{name}{n}'/>");
        shell(&fen, "rm -rf assets/art");
        (0..1000).for_each(|n| drop(folder.write(&format!("fen/assets/art/{n}.svg"), svg(n))));
        folder.write(&format!("fen/assets/art/{name}.svg"), svg(0));
        folder.write(RULE, rule.replace("creatures/shade.svg", &format!("art/{name}.svg")));
        shell(&fen, &format!("git add .; git commit -qm {name}"));
    }
    let server = Server::start(&folder, &["serve", "fen"]);
    let start = Instant::now();
    shell(&fen, "git checkout -q HEAD~");
    // Only a checkout that stalls can be taken for two.
    let stalls = start.elapsed().as_millis() as usize / 400;
    let hash_of = |dir| folder.runeloom(["sync", "hash", dir]).succeeds().trim().to_owned();
    let on_disk = ["fen/assets", "fen/world/rules"].map(hash_of).map(Some);
    eventually("the root is the disk's", || {
        let root = server.get("/content/roots/fen");
        ["assets/", "world/rules/"].map(|path| server.find(root.text().trim(), path)) == on_disk
    });
    let roots = recent(&server);
    assert!(roots.len() - 1 <= 3 + stalls, "{roots:?}");
    for root in roots.iter().map(|recent| recent["root"].as_str().unwrap()) {
        let rule = server.object(&server.find(root, &RULE["fen/".len()..]).unwrap());
        let name = versions.iter().find(|name| rule.text().contains(&format!("art/{name}.svg")));
        assert!(server.find(root, &format!("assets/art/{}.svg", name.unwrap())).is_some());
    }
}

#[test]
fn the_server_prunes_its_store_of_what_nobody_has_used_for_a_while() {
    let folder = Folder::empty();
    let [old, young] = ["old", "young"].map(|text| {
        let hash = blake3::hash(text.as_bytes()).to_hex();
        folder.write(&format!("runeloom-data/content/objects/{}/{}", &hash[..2], &hash[2..]), text)
    });
    File::options().write(true).open(&old).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    let server = Server::start(&folder, &[]);
    eventually("it has pruned", || server.log().contains("pruned 1 objects"));
    assert!(!old.exists() && young.exists());
}
